"""Control that adds no energy: steering, braking and hovering."""

from collections.abc import Iterator

import numpy as np

from ...motion.signals import directions, lengths, runs, windows
from .cue import FAIR, HINT, STRONG, TRACE, Cue, figure, ramp
from .drive import LAUNCH_SECONDS
from .mover import Mover

LEVEL = 0.006  # rise over run: ground this flat turns nothing
TURNS = (10.0, 45.0)  # degrees of steering that start to count, and that count in full
SLOWEST_TURN = 2.0  # degrees a second
BRAKING_SHARES = (0.15, 0.6)  # of the speed, lost
STEEP = 0.14  # sine of 8 degrees: down this, whatever rolls freely speeds up
HELD_SECONDS = 0.5  # a speed or a height that is kept this long is held
STEADY_SHARE = 0.02  # of the speed, each second

LONGEST_LEAD = 6.0  # s in which drag brings a fall to its steady speed
PROBES = 3  # points of a stretch at which the scenery is asked


def steering(mover: Mover) -> Iterator[Cue]:
    """A curve on level ground. Skids curve too, and so do paths along a wall."""
    track = mover.track
    flat, pull = track.velocity[:, :2], track.acceleration[:, :2]
    turning = (
        np.degrees(flat[:, 0] * pull[:, 1] - flat[:, 1] * pull[:, 0]) / np.maximum(lengths(flat), 1e-9) ** 2
    )
    free = mover.smooth & (lengths(flat) > 2 * track.rest_speed) & (mover.slip == 0)
    free &= np.radians(np.abs(turning)) * track.speed > -mover.speeding  # friction drags a spinning box askew
    for side in (1, -1):
        for start, stop in runs(free & (side * turning > SLOWEST_TURN)):
            if stop - start <= track.blur + 1:
                continue
            angle = side * float(turning[start:stop].sum()) / track.rate
            speed = float(track.speed[start:stop].mean())
            share = ramp(angle - np.degrees(6 * track.noise / speed), *TURNS)
            drop = np.ptp(mover.height[start:stop]) - track.wobble
            sideways = speed * np.radians(min(angle, 60.0))
            if (
                not share
                or drop > LEVEL * speed * (stop - start) / track.rate
                or drop * mover.gravities[1] > sideways**2 / 4
            ):
                continue
            if not _along_a_wall(mover, start, stop):
                reason = f"Steers through {angle:.0f}° at {figure(speed)} m/s, with nothing to turn it"
                yield Cue(start, stop, "steering", STRONG * share, reason)


def _probes(start: int, stop: int) -> np.ndarray:
    return np.linspace(start, stop - 1, PROBES + 2)[1:-1].astype(int)


def _along_a_wall(mover: Mover, start: int, stop: int) -> bool:
    track = mover.track
    return (
        mover.body.shape is not None
        and sum(
            mover.scenery.pushes(track.positions[step], mover.reach, track.acceleration[step] * (1, 1, 0))
            for step in _probes(start, stop)
        )
        > PROBES / 2
    )


def corners(mover: Mover) -> Iterator[Cue]:
    """A sudden turn or stop on the level: a rebound, unless it costs nothing or there is nothing to hit."""
    track = mover.track
    for jolt in track.jolts:
        before, after, change = (float(lengths(v)) for v in (jolt.before, jolt.after, jolt.change))
        if after > 1.05 * before or change < 0.15 * before or before < 3 * track.rest_speed:
            continue
        span = (jolt.start, jolt.stop)
        angle = np.degrees(np.arccos(np.clip(directions(jolt.before) @ directions(jolt.after), -1, 1)))
        stops = after < max(0.05 * before, track.rest_speed)
        level = max(abs(jolt.before[2]), abs(jolt.after[2])) < 0.02 * before + 3 * track.noise
        rule, what = (
            ("braking", f"Stops dead from {figure(before)} m/s")
            if stops
            else ("steering", f"Turns {angle:.0f}° at {figure(after)} m/s")
        )
        if not stops and angle < TURNS[0]:
            rule, what = "braking", f"Slows at once from {figure(before)} to {figure(after)} m/s"
        approach = track.speed[max(jolt.start - track.steps_in(HELD_SECONDS), 0) : jolt.start]
        cruised = (
            np.ptp(approach[: max(len(approach) - track.blur // 2, 1)])
            < STEADY_SHARE * before / 4 + 5 * track.noise
        )
        reach = mover.reach + before * track.blur / track.rate
        if (
            level
            and mover.is_in_a_set
            and not mover.scenery.pushes(track.positions[jolt.start], reach, jolt.change)
        ):
            if cruised or rule == "steering":
                yield Cue(*span, rule, FAIR, f"{what} with nothing in its way")
        elif (
            level
            and cruised
            and not mover.is_in_a_set
            and (rule == "braking" or after > 0.99 * before - 3 * track.noise)
        ):
            yield Cue(*span, rule, HINT / 2 if rule == "braking" else HINT, f"{what}, as no rebound would")
        elif after < 0.97 * before and not (level and rule == "braking"):
            lost = 1 - (after / before) ** 2
            reason = f"Hits something at {figure(before)} m/s and loses {lost:.0%} of its energy"
            sticks = abs(jolt.after[2]) < -0.05 * jolt.before[2]  # as a creature lands, and a sack too
            yield Cue(*span, "rebound", TRACE / 4 if sticks else 0.75 * TRACE, reason)


def braking(mover: Mover) -> Iterator[Cue]:
    """Friction and drag bite at once and then ease off. A brake comes on."""
    track = mover.track
    # On a jittery path only a longer average shows a brake.
    span = min((mover.acceleration_noise / (STEADY_SHARE * track.speed.max() + 1e-12)) ** 0.5, track.rate / 2)
    span = int(span) | 1
    slowing, climb = (windows(values, span).mean(axis=-1) for values in (-mover.speeding, mover.climb))
    # What holds the body back beside gravity, however that is timed, and allowing for its load in a bend.
    resistances = np.maximum(slowing - np.outer(mover.gravities, climb), 0)
    bending = np.sqrt(np.maximum(lengths(track.acceleration) ** 2 - mover.speeding**2, 0))
    load = 1 + bending / mover.scene_gravity
    doubt = mover.acceleration_noise + mover.gravities[0] * track.noise / (track.speed + track.rest_speed)
    doubt *= 2 * track.blur / span
    for first, last in runs(mover.smooth):
        for start, stop in runs(slowing[first:last] > STEADY_SHARE * track.pace[first:last]):
            start, stop = first + start, first + stop
            speed, end = float(track.speed[start]), float(track.speed[stop - 1])
            share = ramp((speed - end - 6 * track.noise) / track.pace[start], *BRAKING_SHARES)
            if not share or stop - start <= track.blur + 1 or speed < 4 * track.rest_speed:
                continue
            steps = slice(min(_lead(mover, first, start), stop - 1), stop)
            eased = np.minimum.accumulate(resistances[:, steps], axis=1)
            harder = ((resistances[:, steps] / load[steps] - eased).min(axis=0) - doubt[steps]).max()
            rolls_freely = mover.is_ball and climb[start:stop].max() < -STEEP
            share *= 1 if rolls_freely else ramp(harder / slowing[start:stop].max(), 0.3, 0.6)
            if share and not mover.slip[max(start - track.blur - 1, first) : start + 1].any():
                downhill = np.median(climb[start:stop]) < -STEEP
                where = "on the way down" if downhill else "with nothing in its way"
                reason = f"Brakes from {figure(speed)} to {figure(end)} m/s {where}"
                yield Cue(start, stop, "braking", (STRONG if downhill else FAIR + 1) * share, reason)


def _lead(mover: Mover, first: int, start: int) -> int:
    """How far back to look for a time when less held the body back. `first` is its last jolt."""
    track = mover.track
    before, after = mover.climb.take([start - track.blur - 1, start + track.blur], mode="clip")
    new_ground = abs(after - before) > max(abs(before) / 2, LEVEL)
    if new_ground or start <= track.steps_in(LAUNCH_SECONDS[1]):
        return start + 2 * track.blur - 2
    settled = first + (first > 0) + track.blur - 2  # a blur rounds off a jolt
    return max(start - track.steps_in(HELD_SECONDS), settled)


def holding(mover: Mover) -> Iterator[Cue]:
    """A speed kept where gravity or friction would change it."""
    track = mover.track
    slack = STEADY_SHARE * track.speed + 2 * mover.acceleration_noise
    for start, stop in runs(mover.smooth & (np.abs(mover.speeding) < slack)):
        seconds, speed = (stop - start) / track.rate, float(track.speed[start:stop].mean())
        if (
            seconds < HELD_SECONDS
            or np.ptp(track.speed[start:stop]) > STEADY_SHARE * seconds * speed / 2 + 6 * track.noise
        ):
            continue
        kept = f"{figure(speed)} m/s for {figure(seconds)} s"
        descent = -float(mover.climb[start:stop].max())
        if descent > STEEP / 4 and _reached_terminal_speed(mover, start, stop):
            yield Cue(start, stop, "fall", HINT, f"Settles into sinking at {kept}, as drag would make it")
        elif descent > STEEP / 4 and not mover.slip[start]:
            reason = f"Holds {kept} down a slope of {np.degrees(np.arcsin(min(descent, 1))):.0f}°"
            yield Cue(
                start,
                stop,
                "braking",
                STRONG * ramp(seconds, 0, 2 * HELD_SECONDS) * ramp(descent, 0, STEEP),
                reason,
            )
        elif (
            abs(descent) < LEVEL + 3 * track.noise / speed
            and mover.spin_speed[start:stop].min() > 0.3 * speed
        ):
            yield Cue(start, stop, "rolling", TRACE, f"Rolls on freely at {kept}")
        elif mover.is_in_a_set and np.ptp(track.speed[start:stop]) < STEADY_SHARE * speed / 2:
            yield Cue(start, stop, "cruising", TRACE, f"Keeps {kept} against friction, without rolling")


def _reached_terminal_speed(mover: Mover, start: int, stop: int) -> bool:
    """Drag takes as long over each quarter of what is left. A key is reached, and that is that."""
    track = mover.track
    lead = slice(max(start - track.steps_in(LONGEST_LEAD), 0), stop)
    velocities = track.velocity[lead][np.flatnonzero(~mover.smooth[lead]).max(initial=0) :]
    final = track.velocity[(start + stop) // 2 : stop].mean(axis=0)
    far, near = -np.diff(
        (lengths(velocities - final)[:, None] > np.array([0.025, 0.1, 0.4]) * lengths(final)).sum(axis=0)
    )[::-1]
    return bool(near > max(0.65 * far, track.blur))


def hovering(mover: Mover) -> Iterator[Cue]:
    """Level in mid-air, well clear of the scenery below it."""
    track = mover.track
    if mover.body.shape is None or mover.in_place:
        return
    level = np.abs(track.velocity[:, 2]) < LEVEL * track.speed + 3 * track.noise
    for start, stop in runs(level & track.moving):
        points = track.positions[_probes(start, stop)]
        if stop - start > track.steps_in(HELD_SECONDS) and all(
            mover.scenery.is_below(point) and not mover.scenery.touches(point, 2 * mover.reach)
            for point in points
        ):
            reason = (
                f"Keeps its height for {figure((stop - start) / track.rate)} s with nothing to hold it up"
            )
            yield Cue(start, stop, "hovering", FAIR, reason)

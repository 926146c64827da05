"""Motion that gravity and friction explain."""

from collections.abc import Iterator

import numpy as np

from ...motion.signals import lengths, runs
from .cue import AT_A_BREAK, FAIR, HINT, Cue, figure, ramp
from .mover import Mover

SHORTEST = 0.15  # s
WEIGHT_PER_SECOND = 1.5  # the longer physics explains it all, the less likely that is chance
TOPPLED = 50.0  # degrees
FRICTION_LOSS = (0.01, 0.3)  # of the speed; Blender's default damping takes 4% a second


def falls_and_slopes(mover: Mover) -> Iterator[Cue]:
    """Height is traded for speed, or speed for height."""
    track = mover.track
    felt = -mover.speeding * np.sign(mover.climb)
    least = np.maximum(0.1 * mover.gravities[0] * np.abs(mover.climb), track.rest_speed / 2)
    trading = (felt > least) & (felt < 2 * mover.gravities[1] * np.abs(mover.climb))
    for start, stop in runs((trading | mover.flying) & ~track.jolted):
        seconds = (stop - start) / track.rate
        heights, speeds = track.positions[start : stop + 1, 2], track.speed[start:stop]
        if seconds < SHORTEST or np.ptp(speeds) < 2 * track.rest_speed:
            continue
        weight, drop = min(WEIGHT_PER_SECOND * seconds, 2 * FAIR), float(heights.max() - heights[-1])
        if mover.flying[start:stop].mean() > 0.7:
            gravity = -float(np.median(track.acceleration[start:stop, 2]))
            how = f"freely, at a gravity of {figure(gravity)} m/s²"
            earlier = track.velocity[max(start - track.blur - 1, 0) : start + 1, 2]
            rose = heights.argmax() > 1 or earlier.max() > 0.2 * np.ptp(track.velocity[start:stop, 2])
            if rose and (start > track.blur or heights[0] < heights[-1] + 0.2 * drop):
                yield Cue(start, stop, "fall", weight / 2, f"Flies {how}")
            else:
                what = f"Falls {figure(drop)} m" if drop > np.ptp(heights) / 2 else "Flies"
                weight += 0 if _steps_down(mover, stop) else HINT * ramp(seconds, SHORTEST, 0.4)
                yield Cue(start, stop, "fall", weight, f"{what} {how}", AT_A_BREAK)
        else:
            rise = float(heights[-1] - heights[0])
            if drop > np.ptp(heights) / 2:
                reason = f"Takes its speed of {figure(speeds.max())} m/s from a drop of {figure(drop)} m"
            else:
                reason = f"Coasts {figure(rise)} m uphill, and slows from {figure(speeds[0])} m/s as it must"
            yield Cue(start, stop, "slope", weight, reason)


def _steps_down(mover: Mover, landing: int) -> bool:
    """It lands without a bounce and goes on undimmed, as a creature does too."""
    track = mover.track
    after = track.velocity[landing + track.blur : landing + track.blur + track.steps_in(SHORTEST)]
    speeds = lengths(after[:, :2])
    if len(after) < 2 or (mover.flying[landing + track.blur] and after[0, 2] > 0):
        return False
    return bool(speeds.min() > track.rest_speed and speeds[-1] > 0.999 * speeds[0])


def friction(mover: Mover) -> Iterator[Cue]:
    """A steady loss of speed, other than by climbing."""
    track = mover.track
    slowing = mover.speeding < -0.004 * track.speed + mover.acceleration_noise
    for start, stop in runs(
        mover.smooth & slowing & (mover.climb < 0.02 + 3 * track.noise / np.maximum(track.speed, 1e-9))
    ):
        seconds = (stop - start) / track.rate
        first, last = float(track.speed[start]), float(track.speed[stop - 1])
        share = ramp((first - last - 4 * track.noise) / first, *FRICTION_LOSS) ** 0.5
        # Friction takes at least half of the speed in the first half of the time.
        share *= ramp((first - track.speed[(start + stop) // 2]) / max(first - last, 1e-12), 0.3, 0.42)
        if seconds >= SHORTEST and share:
            reason = f"Slows evenly from {figure(first)} to {figure(last)} m/s in {figure(seconds)} s"
            yield Cue(start, stop, "friction", share * min(2 * WEIGHT_PER_SECOND * seconds, FAIR), reason)


def topples(mover: Mover) -> Iterator[Cue]:
    """It tips over, faster and faster until it lands. Keyed by eye, that seldom obeys any one gravity."""
    body, track = mover.body, mover.track
    if body.rotations is None or body.shape is None or mover.is_ball or mover.in_place:
        return
    for start, stop in runs(np.diff(track.speed, prepend=0) > 0):
        drop = float(track.positions[start, 2] - track.positions[stop, 2])
        way = float(track.speed[start:stop].sum()) / track.rate
        if (
            0.3 * way < drop
            and way < 2 * body.shape.radius
            and track.jolted[stop - 1 : stop + track.blur].any()
        ):
            angle = np.degrees(2 * np.arcsin(min(mover.tilt(start, stop) / 2, 1)))
            if angle > TOPPLED:
                yield Cue(
                    start, stop, "topple", FAIR, f"Topples through {angle:.0f}° and drops {figure(drop)} m"
                )

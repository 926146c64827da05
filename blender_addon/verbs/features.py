"""Measure a sketch. Nothing here changes if it is moved or mirrored or, for a pair, turned.

The numbers given to `squash`, and those added to divisors, are the smallest amounts that matter. A trained
model depends on all of them: after any change, raise MODEL_FORMAT and train again.
"""

import numpy as np

from .curves import RATE, Motion, Sketch, blur, direction, rate, squash
from .summaries import correlations, rhythm, snapshots, spread

TOUCHING = 1.0  # body lengths between centres
DELAYS = np.array([-50, -25, -12, -5, 5, 12, 25, 50])  # samples by which one may copy the other
MOMENT = 15  # samples before and after an event


def measure(sketch: Sketch) -> np.ndarray:
    """`sketch` is trimmed."""
    groups = _alone(sketch) if len(sketch.points) == 1 else _together(sketch)
    return np.concatenate(groups, dtype=np.float32)


def _alone(sketch: Sketch) -> list[np.ndarray]:
    if (sketch.points.real - sketch.points.real[0, 0]).mean() < 0:
        sketch = sketch.mirrored()
    motion = Motion.of(sketch.points[0] - sketch.points[0, 0], sketch.headings[0])
    return [*_manner(motion), _route(motion), *_uprightness(motion)]


def _together(sketch: Sketch) -> list[np.ndarray]:
    # The target starts at the origin, and the agent on its right.
    points = sketch.points - sketch.points[1, 0]
    bearing = np.angle(points[0, 0])
    points, headings = points * np.exp(-1j * bearing), sketch.headings - bearing
    if points.imag.mean() < 0:
        points, headings = points.conj(), np.pi - headings
    agent, target = map(Motion.of, points, headings)
    return [*_manner(agent), _route(agent), *_manner(target), _route(target), *_relation(agent, target)]


def _manner(motion: Motion) -> list[np.ndarray]:
    """How the body moves, whichever way it goes."""
    (fine, steps, route), velocity, heading = motion.points, motion.velocity, motion.heading
    speed, spin = abs(velocity), abs(motion.spin)
    push = rate(velocity) * direction(velocity, 0.05).conj()
    onward = direction(velocity[2], 0.05).conj()
    wobble = (velocity[0] - velocity[2]) * onward
    reach = abs(fine - fine[0])
    series = [
        squash(speed, 0.2),
        squash(push.real, 2),
        squash(abs(push.imag), 2),
        squash(abs(push.imag) / (speed + 0.3), 1),
        squash(spin, 0.3),
        squash(spin / (speed + 0.2), 0.3),
        squash(abs(fine - steps), 0.01),
        squash(abs(steps - route), 0.03),
        squash(abs(wobble.real), 0.2),
        squash(abs(wobble.imag), 0.2),
        squash(reach, 0.3),
        squash(abs(fine - fine.mean()), 0.2),
        (direction(velocity[0]) * onward).real,
        squash(abs(heading[0] - heading[2]), 0.05),
        squash(abs(heading[0] - heading[0, 0]), 0.3),
    ]
    return [
        spread(series),
        rhythm([speed[0], motion.spin[0], wobble.real, wobble.imag]),
        snapshots([speed[1] / (speed[1].max() + 0.05), reach / (reach.max() + 0.05)]),
    ]


def _route(motion: Motion) -> np.ndarray:
    """Totals: how far, how straight, how much turning, and when."""
    velocity, speed = motion.velocity, abs(motion.velocity)
    time = np.linspace(-1, 1, speed.shape[1])
    top, length = speed.max(axis=1, keepdims=True), speed.sum(axis=1) / RATE
    bend = (rate(velocity) * direction(velocity, 0.05).conj()).imag / (speed + 0.3) / RATE
    net_bend, all_bend = abs(bend.sum(axis=1)), abs(bend).sum(axis=1)
    travel = abs(motion.points[:, -1] - motion.points[:, 0])
    net_spin, all_spin = abs(motion.heading[:, -1] - motion.heading[:, 0]), abs(motion.spin).sum(1) / RATE
    trend = speed @ time / len(time)
    by_scale = [
        squash(length, 0.2),
        travel / (length + 0.05),
        squash(net_bend, 1),
        squash(all_bend, 1),
        net_bend / (all_bend + 0.3),
        squash(all_spin, 0.2),
        net_spin / (all_spin + 0.1),
        (speed < 0.1).mean(axis=1),
        (speed + 1e-3 < 0.2 * top).mean(axis=1),
        time[_first_peak(speed)],
        np.log1p(np.diff(speed > 0.25 * top + 1e-3).sum(axis=1)),
        abs((velocity * velocity).sum(axis=1)) / ((speed * speed).sum(axis=1) + 0.01),
        abs((velocity * np.exp(-1j * motion.heading)).sum(axis=1)) / (speed.sum(axis=1) + 0.1),
        trend / (speed.mean(axis=1) + 1e-3),
        trend / (speed.std(axis=1) + 1e-3),
    ]
    offsets = motion.points[0] - motion.points[0].mean()
    variance, oblong = (abs(offsets) ** 2).mean(), abs((offsets * offsets).mean())
    extents = np.sqrt([variance + oblong, max(variance - oblong, 0)])
    whole = [
        *squash(extents, 0.03),
        *squash(np.array([travel[0], np.ptp(motion.heading[0]), net_spin[0]]), 0.2),
        oblong / (variance + 1e-4),
        np.log(len(time)),
        abs((offsets.conj() * velocity[0]).imag.sum()) / (abs(offsets) @ speed[0] + 0.01),
    ]
    return np.concatenate([*by_scale, whole])


def _uprightness(motion: Motion) -> list[np.ndarray]:
    """What depends on which way is up: a jump is not a dash sideways and back."""
    path, velocity, heading, spin = motion.points[0], motion.velocity, motion.heading[0], motion.spin[0]
    push, way = rate(velocity), direction(velocity)
    bounce, facing = path - motion.points[2], way[1] * np.exp(-1j * heading)
    series = [
        *(
            squash(part, 0.2)
            for part in (abs(velocity.real), abs(velocity.imag), velocity.real, velocity.imag)
        ),
        squash(push.imag, 2),
        squash(abs(push.real), 2),
        (way * way).real,
        squash((push * way.conj()).imag * way.real, 2),
        squash(path.real, 0.3),
        squash(path.imag, 0.3),
        squash(bounce.imag, 0.05),
        squash(abs(bounce.real), 0.05),
        np.cos(heading),
        np.sin(heading),
        facing.imag,
        abs(facing.real),
    ]
    fine, forward, reach = velocity[0], direction(velocity[2].real, 1e-3), abs(path).max() + 0.05
    sideways = forward * np.array([fine.real, bounce.real, spin, heading - motion.heading[2]])
    vertical = [fine.imag, abs(fine.imag), bounce.imag, push[0].imag, path.imag]
    return [
        spread(series),
        rhythm([fine.real, fine.imag, path.imag]),
        correlations(
            [*sideways, *vertical, abs(fine), abs(push[0]), abs(spin), np.linspace(0, 1, len(path))]
        ),
        snapshots([path.real / reach, path.imag / reach, squash(heading - heading[0], 0.5)]),
    ]


def _relation(agent: Motion, target: Motion) -> list[np.ndarray]:
    apart = agent.points - target.points
    # In the frame of the line between them, real parts point from the target to the agent.
    line = direction(apart, 1e-3).conj()
    own, other = agent.velocity * line, target.velocity * line
    distance, orbit = abs(apart[0]), np.unwrap(np.angle(line[0]))
    near = (1 - np.tanh(3 * (distance - TOUCHING))) / 2
    facing = np.exp(1j * np.array([agent.heading[0], target.heading[0]])) * line[0]
    speeds = (own.real, other.real, abs(own.imag), abs(other.imag), (own - other).real, abs(own - other))
    series = [
        *(squash(speed, 0.2) for speed in (*speeds, np.minimum(abs(own), abs(other)))),
        (direction(own) * direction(other).conj()).real,
        direction(own).real,
        direction(other).real,
        squash(abs(own), 0.2) - squash(abs(other), 0.2),
        np.log(distance + 0.2),
        near,
        squash(distance - distance.min(), 0.1),
        squash(distance - distance[0], 0.3),
        squash(distance - blur(distance, 0.3), 0.03),
        near * squash(np.array([abs(own[0]), abs(other[0]), own[0].real, abs(own[0].imag)]), 0.2),
        (1 - near) * squash(abs(own[0]), 0.2),
        squash(abs(orbit), 0.3),
        facing.imag,
        (facing**3).imag,  # whether any of a triangle's corners points at the other
        squash(abs(orbit + agent.heading[0] - agent.heading[0, 0]), 0.3),
    ]
    vectors = np.array([own[1], other[1], agent.velocity[1], target.velocity[1]])
    spins, time = abs(np.array([agent.spin[1], target.spin[1]])), np.linspace(0, 1, len(distance))
    moved = np.array([body.points[0] - body.points[0, 0] for body in (agent, target)])
    return [
        spread(series),
        rhythm([own[0].real, own[0].imag, distance, other[0].real]),
        correlations([*vectors.real, *vectors.imag, *abs(vectors[:2]), *spins, distance, time]),
        snapshots([np.log(distance + 0.2), *squash(moved.real, 0.5), *squash(moved.imag, 0.5)]),
        _copying(agent, target),
        _events(distance, near, vectors[:2]),
        np.log1p(np.diff(distance < TOUCHING * np.linspace(0.5, 1.3, 5)[:, None]).sum(axis=1)),
        squash(np.array([np.ptp(orbit), abs(orbit[-1])]), 0.3),
    ]


def _copying(agent: Motion, target: Motion) -> np.ndarray:
    """How like the agent's velocity, speed and place are to the target's a little earlier or later."""
    own, other = agent.velocity[1], target.velocity[1]
    shifted = (np.arange(len(own)) + DELAYS[:, None]).clip(0, len(own) - 1)
    norm = np.linalg.norm(own) * np.linalg.norm(other) + 1
    trailing = abs(agent.points[0] - target.points[0][shifted]).mean(axis=1)
    level = abs(agent.points[0] - target.points[0]).mean()
    likeness = [(other[shifted].conj() * own).real.sum(axis=1), abs(other)[shifted] @ abs(own)]
    return np.append(np.array(likeness) / norm, np.log((trailing + 0.2) / (level + 0.2)))


def _events(distance: np.ndarray, near: np.ndarray, velocities: np.ndarray) -> np.ndarray:
    """The state at first touch, when closest, and when each is fastest and sets off."""
    speeds, count = abs(velocities), len(distance)
    touch = np.argmax(near > near.max() / 2)
    when = np.array([touch, _first_peak(-distance), *_first_peak(speeds), *np.argmax(speeds > 0.2, axis=1)])
    covered = np.cumsum(speeds, axis=1)
    before, after = np.maximum(when - MOMENT, 0), np.minimum(when + MOMENT, count - 1)
    means = [
        (covered[:, stop] - covered[:, start]) / np.maximum(stop - start, 1)
        for start, stop in ((before, when), (when, after), (when, np.full_like(when, count - 1)))
    ]
    state = [when / count, np.log(distance[when] + 0.2), squash(velocities.real[:, when], 0.3)]
    return np.vstack([*state, squash(np.vstack(means), 0.1)]).ravel()


def _first_peak(values: np.ndarray) -> np.ndarray:
    """Like argmax, but rounding does not decide where it falls on a plateau."""
    return np.argmax(values > values.max(axis=-1, keepdims=True) - 1e-3, axis=-1)

"""Where sampled motion is not the motion itself: held poses and teleports."""

from dataclasses import replace

import numpy as np

from .clip import Body, Clip, Gap
from .signals import lengths, runs, windows

LONGEST_EXPOSURE = 0.135  # s; threes at 24 fps still read as motion, and longer holds as separate poses
FEWEST_STEPS = 3  # holds in a row that make a way of animating, and not a pause
STILL = 1e-3  # of a neighbouring step: what rounding leaves in a held pose
NEW_POSE = 0.01  # of a body's size, from one blocked pose to the next
TELEPORT_RATIO = 4.0  # a step this much longer than the steps on either side is no continuous motion
TELEPORT_SPEED = 3.0  # body sizes a second; below it, a lone step is a twitch
ROUNDING = 1e-5  # of a body's size: motion below it is numerical noise
NOMINAL_SIZE = 0.25  # m, for a point


def body_size(body: Body) -> float:
    """A length to measure motion by: a character's leg, or an object's radius."""
    if body.skeleton is not None and body.is_character:
        some = slice(None, None, max(1, len(body.centre) // 50))
        hip, knee, ankle = (body.skeleton.pair(role)[some] for role in ("thigh", "shin", "foot"))
        return float(np.median(lengths(hip - knee) + lengths(knee - ankle))) or NOMINAL_SIZE
    return body.shape.radius if body.shape is not None and body.shape.radius else NOMINAL_SIZE


def steps(body: Body) -> np.ndarray:
    """How far the body's mass moves from each frame to the next: (frames - 1,)."""
    return lengths(np.diff(body.positions, axis=0)) @ (body.masses / body.masses.sum())


def is_still(body: Body) -> bool:
    size, joints = body_size(body), None if body.skeleton is None else body.skeleton.joints
    tracks = ((body.centre, size), (body.positions, size), (body.rotations, 1), (joints, size))
    return all(track is None or np.ptp(track, axis=0).max() < ROUNDING * unit for track, unit in tracks)


def speeds(body: Body, shots: list[slice], fps: float) -> np.ndarray:
    """The mean speed of the body's mass on each frame, in m/s."""
    speed, step = np.zeros(len(body.centre)), steps(body) * fps
    for shot in shots:
        if shot.stop - shot.start > 1:
            padded = np.pad(step[shot.start : shot.stop - 1], 1, mode="edge")
            speed[shot] = (padded[:-1] + padded[1:]) / 2
    return speed


def shots(body: Body, clip: Clip) -> list[slice]:
    """The stretches of continuous motion between cuts, teleports and gaps."""
    known = np.ones(clip.frame_count, dtype=bool)
    for gap in body.gaps:
        known[gap.start : gap.stop] = False
    breaks = np.union1d(
        np.array(clip.cuts, dtype=int), _teleports(steps(body) * clip.fps, body_size(body)) + 1
    )
    found = []
    for start, stop in runs(known):
        inside = breaks[np.searchsorted(breaks, start, "right") : np.searchsorted(breaks, stop)].tolist()
        found += [slice(a, b) for a, b in zip([start, *inside], [*inside, stop], strict=True)]
    return found


def _teleports(speed: np.ndarray, size: float) -> np.ndarray:
    """Which of the steps, given as speeds, are too sudden to be motion."""
    if len(speed) < 2:
        return np.zeros(0, dtype=int)
    return np.flatnonzero((speed > TELEPORT_RATIO * _beside(speed)) & (speed > TELEPORT_SPEED * size))


def _beside(values: np.ndarray) -> np.ndarray:
    """The larger of each value's neighbours."""
    padded = np.pad(values, 1)
    return np.maximum(padded[:-2], padded[2:])


def smooth_holds(body: Body, fps: float) -> Body:
    """Move evenly through poses held on twos or threes. Poses held for longer become a gap."""
    step = steps(body)
    if len(step) < 2 * FEWEST_STEPS:
        return body
    size = body_size(body)
    reach = 2 * round(LONGEST_EXPOSURE * fps) + 1
    moves = step > STILL * windows(step, reach).max(axis=-1) + 1e-7 * size
    lone = moves & ~_beside(moves)
    changes: np.ndarray = np.flatnonzero(moves) + 1
    stepped = lone[changes[:-1] - 1] & lone[changes[1:] - 1]  # for each hold between two changes
    # A last digit that flips in a rounded file is no new pose.
    posed = step[changes - 1] > NEW_POSE * size
    brief = np.diff(changes) <= LONGEST_EXPOSURE * fps
    keep = np.ones(len(body.centre), dtype=bool)
    for first, last in runs(stepped & brief):
        if last - first >= FEWEST_STEPS - 1:
            exposure = int(changes[first + 1]) - int(changes[first])
            stop = len(keep) if len(keep) - changes[last] <= exposure else changes[last]
            keep[max(changes[first] - exposure, 0) + 1 : stop] = False
    keep[changes] = True
    blocked = [
        _blocking(int(changes[first]), int(changes[last]), last - first, fps)
        for first, last in runs(stepped & (posed[:-1] | posed[1:]))
        if np.count_nonzero(~brief[first:last]) >= max(FEWEST_STEPS - 1, (last - first) / 2)
    ]
    if not keep.all():
        for jump in _teleports(step[changes - 1] * fps / 2, size):
            keep[changes[max(jump - 1, 0)] : changes[jump]] = True
        usual = int(np.bincount(np.diff(changes)[stepped & brief]).argmax())
        held = (usual, int(changes[:-1][stepped & brief][0]))
        body = replace(_through(body, np.flatnonzero(keep)), held=held)
    if blocked and not (moves & ~lone).any():
        blocked = [replace(blocked[0], start=0, stop=len(keep))]
    return replace(body, gaps=(*blocked, *body.gaps)) if blocked else body


def _blocking(start: int, stop: int, holds: int, fps: float) -> Gap:
    seconds = (stop - start) / holds / fps
    reason = (
        f"Stepped blocking: poses are held for {seconds:.2f} s each, with no motion between them to judge"
    )
    return Gap(start, stop, "stepped", reason)


def _through(body: Body, kept: np.ndarray) -> Body:
    """The body on a smooth path through its poses on the kept frames."""
    from scipy.interpolate import Akima1DInterpolator  # slow to import, and most motion is on ones

    def moved(values: np.ndarray) -> np.ndarray:
        path = Akima1DInterpolator(kept, values[kept], method="makima", extrapolate=True)
        return path(np.arange(len(values))).astype(values.dtype)

    return body.with_tracks(moved, lambda rotations: _orthonormal(moved(rotations)))


def _orthonormal(matrices: np.ndarray) -> np.ndarray:
    """Newton steps towards the nearest rotation, which is far quicker than an SVD of each."""
    for _ in range(4):
        matrices = 1.5 * matrices - 0.5 * matrices @ np.swapaxes(matrices, -1, -2) @ matrices
    return matrices

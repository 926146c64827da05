"""Find where known surfaces meet: boxes round half-seconds of motion first, then the solids themselves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..clip import Body, Clip
from ..continuity import body_size, is_still, shots
from ..signals import runs, windows
from .contact import Touch
from .solids import Nearness, Solid, is_point, nearness, solid_of

BLOCK_SECONDS = 0.5
BRIEFEST_PARTING = 0.13  # s; what is pushed or carried rattles, and shorter partings are one touch
LEAD_SECONDS = 0.1  # kept before a touch, to see how it came about
PROP_SIZE = 0.18  # legs: the radius that a bare point is taken to have when a character handles it
FRAMES_AT_ONCE = 2048  # bounds the memory that two characters take


def touches(bodies: Sequence[Body], clip: Clip, point_radius: float) -> Iterator[Touch]:
    """`bodies` are the clip's agents and then some of its scenery. `point_radius` is 0 if it is not known."""
    leg = max((body_size(body) for body in bodies if body.is_character), default=0.0)
    known = [
        (index, solid)
        for index, body in enumerate(bodies)
        if (solid := solid_of(body, point_radius or PROP_SIZE * leg))
    ]
    if len(known) < 2:
        return
    block = max(2, round(BLOCK_SECONDS * clip.fps))
    shot_numbers: dict[int, np.ndarray] = {}
    for (a, b), blocks in _near_pairs([solid for _, solid in known], block).items():
        pair, solids = zip(known[a], known[b], strict=True)
        guessed = any(is_point(bodies[i]) for i in pair) and not any(bodies[i].is_character for i in pair)
        if (guessed and not point_radius) or min(pair) >= len(clip.bodies):
            continue
        for index in pair:
            if index not in shot_numbers:
                shot_numbers[index] = _shot_numbers(bodies[index], clip)
        lead = max(2, round(LEAD_SECONDS * clip.fps)) + max(bodies[index].held[0] - 1 for index in pair)
        for first, last in _spans(blocks):
            frames = np.arange(max(first * block - lead, 0), min(last * block + lead, clip.frame_count))
            ours, theirs = (shot_numbers[index][frames] for index in pair)
            # A frame counts if both go on to the next without a cut.
            for start, stop in runs((np.diff(ours) == 0) & (np.diff(theirs) == 0) & (ours * theirs > 0)[1:]):
                yield from _touches_in(
                    (bodies[pair[0]], bodies[pair[1]]), pair, solids, frames[start:stop], lead, clip
                )


def _shot_numbers(body: Body, clip: Clip) -> np.ndarray:
    """From 1, and 0 in gaps."""
    numbers = np.full(clip.frame_count, int(is_still(body)))  # what never moves is one gap, but it is there
    for number, shot in enumerate(shots(body, clip), 1):
        numbers[shot] = number
    return numbers


def _spans(blocks: list[int]) -> list[tuple[int, int]]:
    ordered = np.sort(blocks)
    return [
        (int(run[0]), int(run[-1]) + 1) for run in np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    ]


def _near_pairs(solids: Sequence[Solid], block: int) -> dict[tuple[int, int], list[int]]:
    """For each pair, the blocks of frames in which their boxes overlap, by sweep and prune."""
    starts = np.arange(0, len(solids[0].centres), block)
    lows, highs = np.empty((2, len(starts), len(solids), 3))
    for index, solid in enumerate(solids):
        low, high = solid.centres.min(axis=1), solid.centres.max(axis=1)
        reach = solid.radii.max() + solid.slack
        # A whole step more, since the touch itself may fall between two frames.
        reach = reach + np.maximum.reduceat(np.abs(np.diff(low, axis=0, append=low[-1:])), starts)
        lows[:, index] = np.minimum.reduceat(low, starts) - reach
        highs[:, index] = np.maximum.reduceat(high, starts) + reach
    axis = int(lows.std(axis=1).sum(axis=0).argmax())
    found = defaultdict(list)
    for number, (low, high) in enumerate(zip(lows, highs, strict=True)):
        order = np.argsort(low[:, axis])
        counts = np.searchsorted(low[order, axis], high[order, axis]) - np.arange(1, len(order) + 1)
        counts = np.maximum(counts, 0)
        left = np.repeat(np.arange(len(order)), counts)
        right = left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(counts) - counts, counts)
        a, b = np.sort([order[left], order[right]], axis=0)
        overlap = ((low[a] <= high[b]) & (low[b] <= high[a])).all(axis=1)
        for pair in zip(a[overlap].tolist(), b[overlap].tolist(), strict=True):
            found[pair].append(number)
    return found


def _touches_in(
    bodies: tuple[Body, Body],
    indices: Sequence[int],
    solids: Sequence[Solid],
    frames: np.ndarray,
    lead: int,
    clip: Clip,
) -> Iterator[Touch]:
    near = _nearness(solids, frames)
    slack = min(solid.slack for solid in solids)
    exposure = max(body.held[0] for body in bodies)
    around = windows(near.gaps, 2 * exposure + 1)
    # A rebound between two frames leaves a V in the gap, whose tip is not sampled.
    tip = (near.gaps <= around.min(axis=1)) & (near.gaps < slack + 0.6 * (around.max(axis=1) - near.gaps))
    touching = (near.gaps < slack) | tip
    for start, stop in runs(~touching):
        touching[start:stop] = (
            start > 0 and stop < len(frames) and stop - start <= BRIEFEST_PARTING * clip.fps
        )
    for start, stop in runs(touching):
        rows = slice(max(start - lead, 0), stop)
        # Before they touch, follow the limb that will, whichever is nearest.
        limbs = (balls[np.maximum(np.arange(rows.start, stop), start)] for balls in near.balls)
        sides = list(zip(solids, limbs, strict=True))
        yield Touch(
            bodies,
            first=int(frames[rows.start]),
            start=int(frames[start]),
            stop=int(frames[stop - 1]) + 1,
            normals=near.normals[rows],
            velocities=np.array(
                [s.velocities(frames[rows], b, near.points[rows], clip.fps) for s, b in sides]
            ),
            parts=np.array([np.array(solid.parts)[balls] for solid, balls in sides]),
            is_scenery=(indices[0] >= len(clip.bodies), indices[1] >= len(clip.bodies)),
            nested=bool(near.gaps[start:stop].mean() < -4 * slack),
        )


def _nearness(solids: Sequence[Solid], frames: np.ndarray) -> Nearness:
    pieces = [
        nearness(solids[0], solids[1], frames[start : start + FRAMES_AT_ONCE])
        for start in range(0, len(frames), FRAMES_AT_ONCE)
    ]
    columns = zip(*((piece.gaps, piece.normals, piece.points, *piece.balls) for piece in pieces), strict=True)
    gaps, normals, points, ours, theirs = map(np.concatenate, columns)
    return Nearness(gaps, normals, points, (ours, theirs))

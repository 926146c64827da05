"""Contacts that show in the motion alone: between bare points, and through bodies that hardly move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from ..clip import Body, Clip
from ..continuity import shots
from ..signals import directions, lengths, runs
from .contact import Contact, ContactKind, Touch
from .roles import contacts_in
from .track import Jolt, Track, stride_at, track_of

NEIGHBOURS = 4  # the nearest bodies that are asked whether they caused a change
ALONG_THE_LINE = 0.65  # cosine: a blow sends its target away from the striker
HARDEST_REBOUND = 2.4  # times the closing speed; 2 is a perfect bounce off something immovable
NEAREST_SECONDS = 1.0  # two that collide are nowhere much nearer within this time
SAME_DISTANCE = 1.3  # bodies of one scene touch at about the same distance
LOCKED_SHARE = 0.2  # of their speed: two that differ by less move as one
SHORTEST_LOCK = 0.4  # s
ARMS_LENGTH = 0.6  # of the way that two travel, which tells touching from keeping pace far apart


@dataclass(frozen=True, eq=False)
class _Crowd:
    """All the objects, on the frames that their tracks share."""

    bodies: Sequence[Body]
    is_scenery: Sequence[bool]
    tracks: Sequence[tuple[int, Track]]
    positions: np.ndarray  # (samples, bodies, 3)
    velocities: np.ndarray  # (samples, bodies, 3) to the next sample, and zero across a cut
    jolts: np.ndarray  # (samples, bodies, 3) each jolt's change, on all of its steps
    radii: np.ndarray  # (bodies,) NaN for a bare point
    stride: int
    rate: float

    def nearest(self, index: int, sample: int) -> np.ndarray:
        distances = lengths(self.positions[sample] - self.positions[sample, index])
        distances[index] = np.inf
        count = min(NEIGHBOURS, len(distances) - 1)
        some = np.argpartition(distances, count - 1)[:count]
        return some[np.argsort(distances[some])]

    def distances(self, a: int, b: int, start: int, stop: int) -> np.ndarray:
        return lengths(self.positions[max(start, 0) : stop, a] - self.positions[max(start, 0) : stop, b])


def inferred_contacts(bodies: Sequence[Body], clip: Clip, seen: Sequence[Contact]) -> list[Contact]:
    objects = [body for body in bodies if not body.is_character]
    if len(objects) < 2:
        return []
    crowd = _crowd(objects, clip)
    strikes = _strikes(crowd) if np.isnan(crowd.radii).any() else []
    locks = [contact for touch in _locks(crowd, clip) for contact in contacts_in(touch, clip.fps)]
    return [*strikes, *_passed_on(crowd, [*seen, *strikes]), *locks]


def _crowd(bodies: Sequence[Body], clip: Clip) -> _Crowd:
    stride = stride_at(clip.fps)
    positions = np.stack([body.centre[::stride] for body in bodies], axis=1).astype(float)
    velocities, jolts = np.zeros((2, *positions.shape))
    tracks = [
        (index, track)
        for index, body in enumerate(bodies)
        for shot in shots(body, clip)
        if (track := track_of(body.centre[shot], shot.start, clip.fps))
    ]
    for index, track in tracks:
        first = track.first_frame // stride
        velocities[first : first + len(track.velocity), index] = track.velocity
        for jolt in track.jolts:
            jolts[first + jolt.start : first + jolt.stop, index] = jolt.change
    agents = {body.name for body in clip.bodies}
    radii = np.array([np.nan if body.shape is None else body.shape.radius for body in bodies])
    is_scenery = [body.name not in agents for body in bodies]
    return _Crowd(bodies, is_scenery, tracks, positions, velocities, jolts, radii, stride, clip.fps / stride)


def _strikes(crowd: _Crowd) -> list[Contact]:
    found: dict[tuple[int, int], list[Contact]] = {}
    for index, track in crowd.tracks:
        first = track.first_frame // crowd.stride
        for jolt in track.jolts:
            jolt = replace(jolt, start=first + jolt.start, stop=first + jolt.stop)
            for other in crowd.nearest(index, jolt.start).tolist():
                if not np.isnan(crowd.radii[index] + crowd.radii[other]):
                    continue
                if strike := _strike(crowd, other, index, jolt):
                    same = found.setdefault((min(index, other), max(index, other)), [])
                    if all(abs(strike.start - known.start) > 2 * crowd.stride for known in same):
                        same.append(strike)
                    break
    return [strike for same in found.values() for strike in same]


def _strike(crowd: _Crowd, other: int, index: int, jolt: Jolt) -> Contact | None:
    """The collision with `other` that explains a jolt, if they were closing in and then are not."""
    before, after = max(jolt.start - 2, 0), min(jolt.stop, len(crowd.positions) - 2)
    distances = crowd.distances(index, other, jolt.start, jolt.stop)
    sample = jolt.start + int(distances.argmin())
    normal = directions(crowd.positions[sample, index] - crowd.positions[sample, other])
    approaches = crowd.velocities[before : jolt.start, [other, index]] @ normal * [1, -1]
    approach = approaches[approaches.sum(axis=1).argmax()]
    closing, effect = approach.sum(), float(jolt.change @ normal)
    parting = (
        (
            crowd.velocities[jolt.stop - 1 : after + 1, index]
            - crowd.velocities[jolt.stop - 1 : after + 1, other]
        )
        @ normal
    ).max()
    if (
        not ALONG_THE_LINE * lengths(jolt.change) < effect < HARDEST_REBOUND * closing
        or parting < -closing / 2
    ):
        return None
    reach = round(NEAREST_SECONDS * crowd.rate)
    around = crowd.distances(index, other, sample - reach, sample + reach)
    if distances.min() > SAME_DISTANCE * around.min() + closing / crowd.rate:
        return None
    reactions = crowd.jolts[max(jolt.start - 1, 0) : jolt.stop + 1, other]
    recoils = (-reactions @ normal > ALONG_THE_LINE * lengths(reactions)).any()
    # A keyed striker shows no recoil, so it has to be close and to send its target straight away.
    close = distances.min() < ARMS_LENGTH * around.max() and effect > 0.9 * lengths(jolt.change)
    if not recoils and not (close and approach[0] > approach[1]):
        return None
    if approach[1] > approach[0]:
        other, index, effect, normal = index, other, float((-reactions @ normal).max()), -normal
    names, frame = (crowd.bodies[other].name, crowd.bodies[index].name), jolt.start * crowd.stride
    return Contact(
        ContactKind.STRIKE, *names, frame, frame + 1, normal, float(closing), effect, inferred=True
    )


def _passed_on(crowd: _Crowd, contacts: Sequence[Contact]) -> Iterator[Contact]:
    """A blow travels at once through a rack of balls or a Newton's cradle, to whatever is free to move."""
    numbers = {body.name: index for index, body in enumerate(crowd.bodies)}
    strikes = [
        c for c in contacts if c.kind is ContactKind.STRIKE and c.actor in numbers and c.target in numbers
    ]
    done = {(numbers[c.target], c.start // crowd.stride + shift) for c in strikes for shift in (-1, 0, 1)}
    for strike in strikes:
        actor, target, sample = numbers[strike.actor], numbers[strike.target], strike.start // crowd.stride
        places = crowd.positions[max(sample - 1, 0)]
        spacing = crowd.distances(actor, target, sample - 1, sample + 2).min()
        reached, queue = {actor, target}, [target]
        while queue:
            source = queue.pop(0)
            reach = SAME_DISTANCE * np.nan_to_num(crowd.radii + crowd.radii[source], nan=spacing)
            for index in set(np.flatnonzero(lengths(places - places[source]) < reach).tolist()) - reached:
                reached.add(index)
                if (index, sample) in done:
                    continue
                queue.append(index)
                done.add((index, sample))
                normal = directions(places[index] - places[source])
                changes = crowd.jolts[max(sample - 1, 0) : sample + 3, index]
                effect = float(lengths(changes).max())
                if effect < HARDEST_REBOUND * strike.speed and (changes @ normal).max() > 0:
                    names = {"actor": crowd.bodies[source].name, "target": crowd.bodies[index].name}
                    yield replace(strike, **names, normal=normal, effect=effect, inferred=True)


def _locks(crowd: _Crowd, clip: Clip) -> Iterator[Touch]:
    """Bare points that move as one. They are looked for where one of them sets off or is jolted."""
    shortest = round(SHORTEST_LOCK * crowd.rate)
    pairs = set()
    for index, track in crowd.tracks if np.isnan(crowd.radii).any() else ():
        for step in [*(start for start, _ in runs(track.moving)), *(jolt.stop for jolt in track.jolts)]:
            sample = min(track.first_frame // crowd.stride + step, len(crowd.positions) - 1)
            others = crowd.nearest(index, sample)
            others = others[np.isnan(crowd.radii[others] + crowd.radii[index])]
            moves = crowd.velocities[sample : sample + 2 * shortest, [index, *others]].sum(axis=0)
            along = lengths(moves[1:] - moves[0]) < 2 * LOCKED_SHARE * lengths(moves[0])
            pairs.update((min(index, other), max(index, other)) for other in others[along][:2].tolist())
    for a, b in sorted(pairs):
        if not (crowd.is_scenery[a] and crowd.is_scenery[b]):
            yield from _locks_of(crowd, a, b, shortest, clip)


def _locks_of(crowd: _Crowd, a: int, b: int, shortest: int, clip: Clip) -> Iterator[Touch]:
    velocities = ndimage.uniform_filter1d(crowd.velocities[:, [a, b]], shortest // 2 | 1, axis=0)
    speed = lengths(velocities).max(axis=1)
    locked = lengths(velocities[:, 0] - velocities[:, 1]) <= LOCKED_SHARE * speed + 0.01 * speed.max()
    for start, stop in runs(locked):
        distances = crowd.distances(a, b, start, stop)
        travel = speed[start:stop].sum() / crowd.rate
        if (
            stop - start < shortest
            or distances.mean() > ARMS_LENGTH * travel
            or np.ptp(distances) > 0.2 * distances.mean()
        ):
            continue
        # The average above trims a lock's ends.
        first, last = (
            max(start - shortest // 4, 0) * crowd.stride,
            min((stop + shortest // 4) * crowd.stride, clip.frame_count - 1),
        )
        centres = np.array([crowd.bodies[index].centre[first : last + 1] for index in (a, b)])
        yield Touch(
            (crowd.bodies[a], crowd.bodies[b]),
            first,
            first,
            last,
            normals=directions(centres[1, :-1] - centres[0, :-1]),
            velocities=np.diff(centres, axis=1) * clip.fps,
            parts=np.full((2, last - first), ""),
            is_scenery=(crowd.is_scenery[a], crowd.is_scenery[b]),
            inferred=True,
        )

"""Decide who acts on whom while two bodies touch."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ..clip import Body
from ..continuity import body_size
from ..signals import lengths, runs
from .contact import Contact, ContactKind, Touch

CREEP = 0.1  # body sizes a second; slower surfaces stand still
STRIKE_SECONDS = 0.1  # a blow has had its effect by then
SHORTEST_PUSH = 0.2  # s
CARRIED_SHARE = 0.4  # of a body's speed: a surface slower than this is not what moves it
BEARING = 0.7  # the upward part of a normal on which one body rests on the other
ALONE_SECONDS = 3.0  # how far back to look for which of the two came to the other


def contacts_in(touch: Touch, fps: float) -> Iterator[Contact]:
    creep = CREEP * min(map(body_size, touch.bodies))
    if np.abs(touch.velocities).max() < creep:
        return
    strike = None if touch.inferred else _strike(touch, creep, fps)
    lasting = list(_lasting(touch, creep, fps))
    yield from filter(None, [strike, *lasting])
    if not touch.inferred and (touch.stop - touch.start > SHORTEST_PUSH * fps or not strike):
        yield _contact(touch, ContactKind.TOUCH, 0, touch.start, touch.stop, 0.0)


def _contact(
    touch: Touch, kind: ContactKind, actor: int, start: int, stop: int, speed: float, effect: float = 0.0
) -> Contact:
    row = start - touch.first
    names = (touch.bodies[actor].name, touch.bodies[1 - actor].name)
    parts = (str(touch.parts[actor, row]), str(touch.parts[1 - actor, row]))
    normal = touch.normals[row] * (1 - 2 * actor)
    return Contact(kind, *names, start, stop, normal, float(speed), effect, *parts, touch.inferred)


def _velocities(body: Body, start: int, stop: int, fps: float) -> np.ndarray:
    return np.diff(body.centre[start : stop + 1], axis=0) * fps


def _strike(touch: Touch, creep: float, fps: float) -> Contact | None:
    """The actor is whichever was going faster towards the other."""
    row = touch.start - touch.first
    if row == 0:
        return None
    normal = touch.normals[row]
    approaches = touch.velocities[:, : row + 1] @ normal * [[1], [-1]]
    fastest = int(approaches.sum(axis=0).argmax())
    closing = approaches[:, fastest].sum()
    if closing < creep:
        return None
    actor = int(approaches[:, fastest].argmax())
    # The gap is within the slack a little before the surfaces meet.
    closes = (touch.velocities[0, row:] - touch.velocities[1, row:]) @ normal > closing / 2
    reach = max(2, round(STRIKE_SECONDS * fps))
    start = touch.start + int(closes[: 2 * reach].argmin())
    start = max(start - (start > touch.start), touch.start)
    steps = _velocities(touch.bodies[1 - actor], max(start - 2, touch.first), start + reach, fps)
    effect = float(((steps - steps[0]) @ normal * (1 - 2 * actor)).max())
    return _contact(touch, ContactKind.STRIKE, actor, start, start + 1, closing, effect)


def _lasting(touch: Touch, creep: float, fps: float) -> Iterator[Contact]:
    """The stretches on which they move together."""
    rows = slice(touch.start - touch.first, None)
    shortest = max(2, round(SHORTEST_PUSH * fps))
    if touch.stop - touch.start < shortest:
        return
    surfaces = ndimage.uniform_filter1d(touch.velocities[:, rows], shortest, axis=1, mode="nearest")
    speeds = lengths(touch.velocities[:, rows])
    active = (speeds > creep).any(axis=0) & (lengths(surfaces) > creep / 2).all(axis=0)
    for start, stop in runs(active):
        if stop - start < shortest:
            continue
        normals, velocities = touch.normals[rows][start:stop], surfaces[:, start:stop]
        roles = _roles(touch, normals, velocities, creep, fps)
        if roles is None:
            continue
        kind, actor = roles
        own = _velocities(touch.bodies[1 - actor], touch.start + start, touch.start + stop, fps)
        if speeds[actor, start:stop].mean() > CARRIED_SHARE * lengths(own).mean():
            top = speeds[actor, start:stop].max()
            yield _contact(touch, kind, actor, touch.start + start, touch.start + stop, top)


def _roles(
    touch: Touch, normals: np.ndarray, velocities: np.ndarray, creep: float, fps: float
) -> tuple[ContactKind, int] | None:
    upward = float(normals[:, 2].mean())
    travel = velocities.mean(axis=0)
    ahead = float(np.einsum("fi,fi->", travel, normals) / max(lengths(travel).sum(), 1e-12))
    stacked = abs(upward) > BEARING
    kind = ContactKind.PUSH if abs(ahead) > 0.5 and not stacked and not touch.nested else ContactKind.CARRY
    lower, behind = int(upward < 0), int(ahead < 0)
    sizes = [body_size(body) for body in touch.bodies]
    characters = [body.is_character for body in touch.bodies]
    if any(characters) and not all(characters):
        person = characters.index(True)
        stands_on_it = stacked and lower != person and touch.parts[person, -1].startswith(("foot", "shin"))
        return kind, 1 - person if stands_on_it or touch.is_scenery[1 - person] and stacked else person
    if touch.nested and max(sizes) > 1.5 * min(sizes) and not all(characters):
        return kind, int(np.argmax(sizes))
    came = [_came(body, touch, creep, fps) for body in touch.bodies]
    if stacked:
        lifted = came[1 - lower] and not came[lower] and sizes[lower] < 1.5 * sizes[1 - lower]
        return kind, 1 - lower if lifted and not touch.is_scenery[lower] else lower
    if came[0] != came[1]:
        return kind, came.index(True)
    if kind is ContactKind.PUSH and (not touch.inferred or any(came)):
        return kind, behind
    return (kind, touch.is_scenery.index(True)) if any(touch.is_scenery) else None


def _came(body: Body, touch: Touch, creep: float, fps: float) -> bool:
    """Whether it was on the move before they touched."""
    before = body.centre[max(touch.start - round(ALONE_SECONDS * fps), 0) : max(touch.start - 1, 1)]
    return bool(lengths(np.ptp(before, axis=0)) > creep * ALONE_SECONDS)

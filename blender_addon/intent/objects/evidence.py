"""Gather an object's cues, and drop those that another cue already accounts for."""

from collections.abc import Collection, Sequence

import numpy as np

from ...motion.contacts import Contact
from . import coasting, control, drive, received, rhythm
from .cue import Cue
from .mover import Mover

FINDERS = {
    "energy": (drive.gains,),
    "steering": (control.steering, control.corners),
    "braking": (control.braking, control.holding),
    "hovering": (control.hovering,),
    "rhythm": (rhythm.bounces_and_swings, rhythm.wobbles),
    "coasting": (coasting.falls_and_slopes, coasting.friction),
}
GAIN_RULES = ("self_propelled", "jump", "hop", "pumped")
FOLLOWS_SECONDS = 0.15  # what starts this soon after a drive is its consequence


def cues_of(mover: Mover, contacts: Sequence[Contact], without: Collection[str]) -> list[Cue]:
    """In order of time."""
    cues = [
        cue
        for name, finders in FINDERS.items()
        if name not in without
        for find in finders
        for cue in find(mover)
    ]
    gains, changes = received.excused(mover, contacts)
    dying = _covered(mover, [cue for cue in cues if cue.rule in ("bounce", "swing")])
    cues = [
        cue
        for cue in cues
        if not (cue.is_drive or cue.rule == "rebound")
        or not _mostly((gains if cue.rule in GAIN_RULES else changes) | dying, cue)
    ]
    cues = [*_without_consequences(mover, cues), *received.received(mover, contacts)]
    return sorted(cues, key=lambda cue: (cue.start, cue.is_drive))


def _covered(mover: Mover, cues: Sequence[Cue], after: int = 0) -> np.ndarray:
    covered = np.zeros(len(mover.track.speed), dtype=bool)
    for cue in cues:
        covered[cue.start : cue.stop + after] = True
    return covered


def _mostly(steps: np.ndarray, cue: Cue) -> bool:
    return bool(steps[cue.start : cue.stop].mean() > 0.6)


def _without_consequences(mover: Mover, cues: Sequence[Cue]) -> list[Cue]:
    """The coasting that follows a drive is no sign of passivity, and nor are the bounces after a jump."""
    track = mover.track
    drives = [cue for cue in cues if cue.is_drive and cue.weight >= 1]
    follows = _covered(mover, drives, track.steps_in(FOLLOWS_SECONDS))
    landing = np.zeros_like(follows)
    jumps = [cue for cue in drives if cue.rule == "jump"]
    for jump, stop in zip(jumps, [*(cue.start for cue in jumps[1:]), len(follows)], strict=False):
        heights = mover.height[jump.start : stop]
        over = mover.resting[jump.start : stop] | (heights < 2 * heights[0] - heights.max())
        over[: jump.stop - jump.start] = False
        landing[jump.start : jump.start + int(np.append(over, True).argmax())] = True
    driven = _covered(mover, drives)
    return [
        cue
        for cue in cues
        if cue.is_drive
        or not (
            landing[cue.start]
            or (cue.rule in ("fall", "slope", "friction") and (follows[cue.start] or _mostly(driven, cue)))
        )
    ]

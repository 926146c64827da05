"""Being hit or pushed by something that is in the scene. With the cause in view, a slighter effect counts."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...motion.contacts import Contact, ContactKind
from ..result import Label
from ..timeline import Finding
from .evidence import Episode
from .figure import RATE, Figure, around, samples
from .jolts import NOTICEABLE, SHORTEST_REACTION

REACHING_PARTS = ("hand", "forearm", "foot", "toe")  # what catches, blocks and kicks
SHOVE = 0.5  # m/s that the trunk gains along the contact
LONGEST_CARRY_ON = 1.0  # s after the contact ends
CONFIDENCE = 0.85


def knocks(figure: Figure, contacts: Sequence[Contact], first_frame: int, fps: float) -> Iterator[Episode]:
    """`contacts` have this character as their target. Riding on something is no loss of control."""
    for contact in contacts:
        start, stop = (samples((frame - first_frame) / fps) for frame in (contact.start, contact.stop))
        if (
            contact.kind not in (ContactKind.STRIKE, ContactKind.PUSH)
            or contact.target_part.startswith(REACHING_PARTS)
            or not 0 <= start < len(figure) - 1
        ):
            continue
        at, after = np.array([start]), (stop - start) / RATE + LONGEST_CARRY_ON
        gained = (
            around(figure.trunk_velocity, at, 0, after) - around(figure.trunk_velocity, at, -0.1, -0.1)
        )[0]
        along = gained @ contact.normal
        upset_before, upset = (around(figure.upset, at, *span)[0].max() for span in ((-0.3, -0.1), (0, 0.3)))
        shove = along[: max(stop - start, 0) + samples(0.3)].max()
        if shove > SHOVE:
            effect = f"and its trunk is set moving at {shove * figure.size:.2g} m/s"
            length = int(np.flatnonzero(along > SHOVE / 2)[-1]) + 1
        elif upset > max(NOTICEABLE, 2 * upset_before):
            effect, length = "and its upper body is thrown about", samples(2 * SHORTEST_REACTION)
        else:
            continue
        rule, verb = ("struck", "Hit") if contact.kind is ContactKind.STRIKE else ("pushed", "Pushed")
        reason = f"{verb} by {contact.actor} at {contact.speed:.2g} m/s, {effect}"
        finding = Finding(Label.NON_INTENTIONAL, rule, reason, CONFIDENCE)
        yield Episode(start, start + max(length, samples(SHORTEST_REACTION)), finding, impacts=(start,))

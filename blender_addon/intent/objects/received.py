"""Follow energy through contacts: what is struck, pushed or carried is not the author of its motion."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...motion.contacts import Contact, ContactKind
from .cue import AT_A_CONTACT, FAIR, PROOF, Cue, figure, ramp
from .mover import Mover

BLOW_SECONDS = 0.12  # before and after a contact, in which a change is put down to it
BLOW_SHARES = (
    0.1,
    0.5,
)  # of the speed that it had: a change that starts to count, and one that counts in full


def received(mover: Mover, contacts: Sequence[Contact]) -> Iterator[Cue]:
    track = mover.track
    for contact in contacts:
        start, stop = track.step(contact.start), track.step(contact.stop) + 1
        if (
            contact.target != mover.body.name
            or contact.kind is ContactKind.TOUCH
            or start >= len(track.speed)
        ):
            continue
        weight = PROOF - 2 * contact.inferred
        if contact.kind is ContactKind.STRIKE:
            had = max(float(track.speed[max(start - track.blur, 0)]), 2 * track.rest_speed)
            effect = max(
                contact.effect, float(np.ptp(track.speed[max(start - 1, 0) : stop + 2])) * mover.in_place
            )
            reason = f"Struck by {contact.actor} at {figure(contact.speed)} m/s, which changes its velocity by {figure(effect)} m/s"
            if share := ramp(effect / had, *BLOW_SHARES):
                yield Cue(start, stop, "struck", weight * share, reason, AT_A_CONTACT + FAIR * (1 - share))
        elif track.moving[start:stop].any():
            rule = "pushed" if contact.kind is ContactKind.PUSH else "carried"
            way = float(track.speed[start:stop].sum()) / track.rate
            reason = f"{rule.capitalize()} {figure(way)} m by {contact.actor}, at up to {figure(contact.speed)} m/s"
            yield Cue(
                start, stop, rule, weight * ramp((stop - start) / track.rate, 0, 0.5), reason, AT_A_CONTACT
            )


def excused(mover: Mover, contacts: Sequence[Contact]) -> tuple[np.ndarray, np.ndarray]:
    """The steps on which a contact explains a gain of energy, and those on which it explains a turn or a loss."""
    track = mover.track
    gains, changes = np.zeros((2, len(track.speed)), dtype=bool)
    margin = track.steps_in(BLOW_SECONDS) + track.blur - 2
    for contact in contacts:
        start, stop = max(track.step(contact.start) - margin, 0), track.step(contact.stop) + margin + 1
        is_target = contact.target == mover.body.name
        if contact.kind is ContactKind.STRIKE:
            changes[start:stop] = True
            gains[start if is_target else start + margin - 1 : stop] = True
        elif contact.kind is ContactKind.TOUCH:
            changes[start:stop] = True
        elif is_target:
            gains[start:stop] = changes[start:stop] = True
    return gains, changes

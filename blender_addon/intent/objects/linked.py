"""Links of a chain and bobs of a double pendulum pass energy to and fro, so they are judged together."""

from collections.abc import Sequence

import numpy as np

from ...motion.clip import Clip
from ...motion.contacts import Contact, ContactKind
from ...motion.continuity import shots
from ...motion.energy import mechanical_energy

LINKED_SHARE = 0.9  # of the clip, for which two bodies touch or are tied
TOLERATED_GAIN = 0.2  # of the most energy of motion: the masses and the speeds are only estimates


def inert_groups(clip: Clip, contacts: Sequence[Contact]) -> dict[str, int]:
    """For each object that is linked to others which, all together, never gain energy: how many others."""
    objects = {body.name: body for body in clip.bodies if not body.is_character}
    groups: dict[str, set[str]] = {}
    for contact in contacts:
        lasts = contact.stop - contact.start > LINKED_SHARE * clip.frame_count
        if lasts and contact.kind in (ContactKind.TOUCH, ContactKind.PULL):
            small, large = sorted((groups.get(n, {n}) for n in (contact.actor, contact.target)), key=len)
            large |= small
            groups |= dict.fromkeys((*small, contact.actor, contact.target), large)
    inert = {}
    for group in {id(group): group for group in groups.values()}.values():
        if group <= objects.keys():
            bodies = [objects[name] for name in sorted(group)]
            masses = np.array([body.masses.sum() for body in bodies])
            energy = masses @ [mechanical_energy(body, clip, shots(body, clip)) for body in bodies]
            heights = masses @ [body.centre[:, 2] - body.centre[0, 2] for body in bodies]
            tolerance = TOLERATED_GAIN * (energy - clip.g * heights).max()
            # Without a rise and fall there is no trade to show, and a team may be cruising or braking.
            if (energy - np.minimum.accumulate(energy)).max() < tolerance < clip.g * np.ptp(heights):
                inert |= dict.fromkeys(group, len(group) - 1)
    return inert

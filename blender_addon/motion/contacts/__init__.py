"""Who touches whom, and who moves whom by it. Up is +Z."""

from ..clip import Clip
from .blows import blows, passed_on
from .contact import Contact, ContactKind
from .crowd import crowd_of
from .locks import locks, tethers
from .roles import contacts_in
from .solids import is_fixed
from .touching import touches

__all__ = ["Contact", "ContactKind", "find_contacts"]


def find_contacts(clip: Clip) -> tuple[Contact, ...]:
    """Each contact of an agent with another agent or with moving scenery, in order of time.

    Surfaces are used where they are known, and the motion alone where they are not.
    """
    bodies = [*clip.bodies, *(body for body in clip.scenery if not is_fixed(body))]
    if len(bodies) < 2 or clip.frame_count < 3:
        return ()
    found = [contact for touch in touches(bodies, clip) for contact in contacts_in(touch, clip.fps)]
    objects = [body for body in bodies if not body.is_character]
    has_points = any(body.shape is None for body in objects)
    if len(objects) > 1:
        crowd = crowd_of(objects, clip)
        found += tethers(crowd)
        if has_points:
            found += blows(crowd)
            found += [contact for touch in locks(crowd, clip) for contact in contacts_in(touch, clip.fps)]
        found += passed_on(crowd, [contact for contact in found if contact.kind is ContactKind.STRIKE])
    return tuple(sorted(found, key=lambda contact: (contact.start, contact.actor, contact.target)))

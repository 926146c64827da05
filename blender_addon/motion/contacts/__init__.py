"""Who touches whom, and who moves whom by it. Up is +Z."""

from ..clip import Clip
from .contact import Contact, ContactKind
from .inferred import inferred_contacts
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
    seen = [contact for touch in touches(bodies, clip) for contact in contacts_in(touch, clip.fps)]
    found = [*seen, *inferred_contacts(bodies, clip, seen)]
    return tuple(sorted(found, key=lambda contact: (contact.start, contact.actor, contact.target)))

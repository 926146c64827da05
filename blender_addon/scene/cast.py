"""Sort a scene's objects into agents, scenery and the ignored, without playing it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from . import movers, overrides
from .overrides import AGENT, IGNORED, SCENERY

OWN_COLLECTION = "Intentionality"
_HOLDING_CONSTRAINTS = {"CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE"}


@dataclass(eq=False)
class Entry:
    """One thing in the scene. It holds live objects: don't keep it across an undo or a file load."""

    name: str
    object: Any  # what the user selects: for a member of an instanced collection, the instancer
    source: Any  # what has the bones or the mesh
    instancers: tuple[Any, ...] = ()  # the empties through which it is instanced, the outermost first
    reason: str = ""
    parts: list[Any] = field(default_factory=list)  # the surfaces that make up its body
    chosen: bool = False  # the user set its role


@dataclass(eq=False)
class Cast:
    agents: list[Entry] = field(default_factory=list)
    scenery: list[Entry] = field(default_factory=list)
    ignored: list[Entry] = field(default_factory=list)


def find_cast(scene: Any, selection: Iterable[Any] = ()) -> Cast:
    """The agents are what can move. If `selection` has any of them, or a part of one, the rest is scenery."""
    own = {
        obj
        for collection in scene.collection.children_recursive
        if collection.name == OWN_COLLECTION
        for obj in collection.all_objects
    }
    cast = Cast()
    lists = {AGENT: cast.agents, SCENERY: cast.scenery, IGNORED: cast.ignored}
    for role, entry in _sort([obj for obj in scene.objects if obj not in own], ()):
        lists[role].append(entry)
    selected = set(selection)
    picked = {entry for entry in cast.agents if not selected.isdisjoint(_handles(entry))}
    if picked:
        for entry in cast.agents:
            if entry not in picked:
                entry.reason, entry.chosen = "Not selected", False
                cast.scenery.append(entry)
        cast.agents = [entry for entry in cast.agents if entry in picked]
    return cast


def _handles(entry: Entry) -> list[Any]:
    """What a user might select to mean this agent."""
    if entry.instancers:
        return [entry.object]
    return [entry.object, *entry.parts, *(obj for obj in _ancestors(entry.object) if obj.type == "EMPTY")]


def _ancestors(obj: Any) -> Iterator[Any]:
    while (obj := obj.parent) is not None:
        yield obj


def _sort(objects: list[Any], instancers: tuple[Any, ...]) -> Iterator[tuple[str, Entry]]:
    present = set(objects)
    rigs = [obj for obj in objects if obj.type == "ARMATURE"]
    widgets = {bone.custom_shape for rig in rigs if rig.pose for bone in rig.pose.bones}
    helpers = _helpers(objects)
    prefix = "".join(f"{instancer.name}/" for instancer in instancers)
    entries = {obj: Entry(prefix + obj.name, (*instancers, obj)[0], obj, instancers) for obj in objects}
    owners = {obj: _owner(obj, present) for obj in objects if obj not in widgets}
    for obj, owner in owners.items():
        if obj.type in movers.SURFACE_TYPES and overrides.get_role(obj) != IGNORED and _is_solid(obj):
            entries[owner].parts.append(obj)
    skinned = any(entries[rig].parts for rig in rigs)
    for obj, entry in entries.items():
        if obj.instance_type == "COLLECTION" and obj.instance_collection and obj not in instancers:
            yield from _sort_instance(obj, entry)
            continue
        role = overrides.get_role(obj)
        if role:
            entry.reason, entry.chosen = "Set by you", True
        elif obj in widgets:
            role, entry.reason = IGNORED, "A bone's custom shape"
        elif owners[obj] != obj:
            role, entry.reason = IGNORED, f"Part of {owners[obj].name}"
        elif not entry.parts and obj in helpers and (obj.type != "ARMATURE" or skinned):
            role, entry.reason = IGNORED, "A helper that moves something else"
        else:
            role, entry.reason = _default_role(entry)
        yield role, entry


def _sort_instance(instancer: Any, entry: Entry) -> Iterator[tuple[str, Entry]]:
    role = overrides.get_role(instancer)
    if role == IGNORED:
        entry.reason, entry.chosen = "Set by you", True
        yield role, entry
        return
    members = list(_sort(list(instancer.instance_collection.all_objects), (*entry.instancers, instancer)))
    agents = [member for found, member in members if found == AGENT]
    if len(agents) == 1:
        agents[0].name = entry.name
    for found, member in members:
        if role and found != IGNORED and (found == AGENT or not agents):
            found, member.reason, member.chosen = role, "Set by you", True
        yield found, member


def _default_role(entry: Entry) -> tuple[str, str]:
    obj = entry.source
    moves = any(movers.can_move(each) for each in (obj, *entry.instancers))
    if obj.type == "ARMATURE":
        if not obj.data.bones:
            return IGNORED, "A rig with no bones"
        if moves or any(movers.can_deform(part, obj) for part in entry.parts):
            return AGENT, "An animated rig"
        return SCENERY, "Not animated"
    if not entry.parts:
        if obj.type == "EMPTY" and movers.moves_itself(obj) and not (obj.field and obj.field.type != "NONE"):
            return AGENT, "An animated point"
        return IGNORED, {"CAMERA": "A camera", "LIGHT": "A light"}.get(obj.type, "Has no surface")
    if moves or any(movers.can_deform(part) for part in entry.parts):
        return AGENT, "Simulated" if movers.is_simulated(obj) else "Animated"
    return SCENERY, "Not animated"


def _is_solid(obj: Any) -> bool:
    """A bare curve is a path, and a mesh without faces a guide, unless a modifier builds on it."""
    data = obj.data
    if obj.type == "CURVE":
        filled = data.dimensions == "2D" and data.fill_mode != "NONE"
        return bool(data.bevel_depth or data.extrude or data.bevel_object or filled or obj.modifiers)
    return obj.type != "MESH" or bool(data.polygons or obj.modifiers)


def _helpers(objects: list[Any]) -> set[Any]:
    """What other objects follow, aim at or are deformed by."""
    found = set()
    for obj in objects:
        if obj.type != "EMPTY":
            found.update(parent for parent in _ancestors(obj) if parent.type == "EMPTY")
        for holder in (obj, *(obj.pose.bones if obj.pose else ())):
            for constraint in holder.constraints:
                found.update({getattr(constraint, name, None) for name in ("target", "pole_target")} - {obj})
        found.update(getattr(modifier, "object", None) for modifier in obj.modifiers)
        if obj.type == "CAMERA":
            found.add(obj.data.dof.focus_object)
        if obj.animation_data:
            variables = [
                variable for curve in obj.animation_data.drivers for variable in curve.driver.variables
            ]
            found.update({target.id for variable in variables for target in variable.targets} - {obj})
    return found


def skin_rig(obj: Any) -> Any:
    """The armature that deforms a mesh, or None."""
    for modifier in obj.modifiers:
        if modifier.type == "ARMATURE" and modifier.object is not None:
            return modifier.object
    return obj.parent if obj.parent_type == "ARMATURE" else None


def holder(obj: Any) -> tuple[Any, str] | None:
    """The rig and bone that a constraint ties a prop to for good. One that is keyed may let go."""
    for constraint in obj.constraints:
        if constraint.type in _HOLDING_CONSTRAINTS and constraint.enabled and constraint.influence == 1:
            tie = next(iter(constraint.targets), None) if constraint.type == "ARMATURE" else constraint
            if tie and tie.target and tie.target.type == "ARMATURE" and tie.subtarget:
                keyed = any(curve.data_path.startswith("constraints") for curve in movers.curves_of(obj))
                return None if keyed else (tie.target, tie.subtarget)
    return None


def _owner(obj: Any, present: set[Any]) -> Any:
    """The object whose body this one is part of, which may be itself."""
    seen = set()
    while obj not in seen and obj.type != "ARMATURE" and not overrides.get_role(obj):
        seen.add(obj)
        held, parent = holder(obj), obj.parent
        carrier = skin_rig(obj) or (held and held[0])
        if not carrier and parent is not None and not movers.is_simulated(obj):
            on_bone = obj.parent_type == "BONE" or any(p.parent_type == "BONE" for p in _ancestors(obj))
            # What is fixed to a mover is a piece of it. Still things stay apart, so that each keeps its shape.
            if on_bone or (not movers.moves_itself(obj) and movers.can_move(parent)):
                carrier = parent
        if carrier not in present or carrier.type in ("CAMERA", "LIGHT"):
            break
        obj = carrier
    return obj

"""What could make an object move or change shape, told without playing the scene."""

from typing import Any

from . import compat

SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
SIMULATIONS = {"CLOTH", "SOFT_BODY"}
_TIMED_MODIFIERS = {"MESH_SEQUENCE_CACHE", "MESH_CACHE", "WAVE", "EXPLODE", *SIMULATIONS}
_MODIFIER_TARGETS = ("object", "target", "origin", "object_from", "object_to")
_TRANSFORM_PATHS = ("location", "rotation_", "scale", "delta_", "pose.bones", "constraints")


def curves_of(owner: Any) -> list[Any]:
    """Every F-curve that can play on a data-block: its action's, its NLA strips' and its drivers."""
    animation = getattr(owner, "animation_data", None)
    if animation is None:
        return []
    curves = [*compat.playing_curves(animation), *animation.drivers]
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    for strip in strips:
        strips += strip.strips  # a meta strip's
        curves += compat.playing_curves(strip)
    return curves


def is_simulated(obj: Any) -> bool:
    body = obj.rigid_body
    return body is not None and body.type == "ACTIVE"


def moves_itself(obj: Any) -> bool:
    """Whether it can move other than by riding on its parent."""
    return (
        is_simulated(obj)
        or any(curve.data_path.startswith(_TRANSFORM_PATHS) for curve in curves_of(obj))
        or any(constraint.enabled for constraint in obj.constraints)
        or (obj.pose is not None and any(bone.constraints for bone in obj.pose.bones))
    )


def can_move(obj: Any) -> bool:
    parent = obj.parent
    if moves_itself(obj):
        return True
    if parent is None:
        return False
    follows_shape = obj.parent_type.startswith("VERTEX") or parent.type == "CURVE"
    return can_move(parent) or (follows_shape and can_deform(parent))


def can_deform(obj: Any, rig: Any = None, seen: frozenset[Any] = frozenset()) -> bool:
    """Whether its shape can change, other than by the skinning to `rig`."""
    if obj in seen:
        return False
    return bool(curves_of(getattr(obj.data, "shape_keys", None))) or modifiers_deform(obj, rig, seen)


def modifiers_deform(obj: Any, rig: Any = None, seen: frozenset[Any] = frozenset()) -> bool:
    if obj.type == "CURVE" and curves_of(obj.data):
        return True
    modifiers = [modifier for modifier in obj.modifiers if modifier.show_viewport]
    if modifiers and any(curve.data_path.startswith("modifiers") for curve in curves_of(obj)):
        return True
    for modifier in modifiers:
        if modifier.type in _TIMED_MODIFIERS or (modifier.type == "NODES" and _is_timed(modifier.node_group)):
            return True
        for name in _MODIFIER_TARGETS:
            target = getattr(modifier, name, None)
            if target is None or not hasattr(target, "modifiers"):
                continue
            if modifier.type == "ARMATURE" and target == rig:
                continue
            if can_move(target) or can_deform(target, seen=seen | {obj}):
                return True
    return False


def _is_timed(tree: Any) -> bool:
    return tree is not None and (
        bool(curves_of(tree))
        or any(
            node.bl_idname in ("GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput")
            or _is_timed(getattr(node, "node_tree", None))
            for node in tree.nodes
        )
    )

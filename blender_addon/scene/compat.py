"""Every difference between the Blender versions that are supported, 4.2 to 5.3."""

from pathlib import Path
from typing import Any

import bpy

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
HAS_NATIVE_FBX = bpy.app.version >= (4, 5, 0)
HAS_COLLADA = bool(getattr(bpy.app.build_options, "collada", False))
POINT_SHADER = "POINT_UNIFORM_COLOR" if bpy.app.version >= (4, 5, 0) else "UNIFORM_COLOR"


def assign_action(owner: Any, action: Any, slot: Any = None) -> None:
    """Make `owner` play `action`. Blender leaves the slot empty when the action was made for another."""
    animation = owner.animation_data or owner.animation_data_create()
    animation.action = action
    if HAS_SLOTS and action is not None:
        animation.action_slot = (
            slot
            or animation.action_slot
            or next(iter(animation.action_suitable_slots), None)
            or action.slots.new(owner.id_type, owner.name)
        )


def playing_curves(player: Any) -> list[Any]:
    """The F-curves that an AnimData or an NLA strip plays from its action."""
    if player is None or player.action is None:
        return []
    if not HAS_SLOTS:
        return list(player.action.fcurves)
    handle = player.action_slot_handle
    return [curve for bag in _bags(player.action) if bag.slot_handle == handle for curve in bag.fcurves]


def all_curves(action: Any) -> list[Any]:
    return [curve for bag in (_bags(action) if HAS_SLOTS else [action]) for curve in bag.fcurves]


def editable_curves(action: Any, name: str = "Object") -> Any:
    """The collection to add an object action's F-curves to, by `new(data_path, index=...)`."""
    if not HAS_SLOTS:
        return action.fcurves
    slot = action.slots[0] if action.slots else action.slots.new("OBJECT", name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True).fcurves


def _bags(action: Any) -> list[Any]:
    return [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def select_bone(pose_bone: Any, selected: bool) -> None:
    (pose_bone if bpy.app.version >= (5, 0, 0) else pose_bone.bone).select = selected


def import_fbx(path: Path) -> None:
    operators: Any = bpy.ops
    (operators.wm.fbx_import if HAS_NATIVE_FBX else operators.import_scene.fbx)(filepath=str(path))


def write_video(render: Any) -> None:
    """Set a scene's render output to H.264 in MP4."""
    if bpy.app.version >= (5, 0, 0):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format = "MPEG4"
    render.ffmpeg.codec = "H264"

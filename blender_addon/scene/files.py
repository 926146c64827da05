"""Open or import a file, and read it as clips."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..errors import InputError
from ..motion.clip import Clip
from . import compat
from .reading import read_scene

SUFFIXES = (".blend", ".fbx", ".glb", ".gltf", ".bvh", ".dae")


def read_clips(path: Path, actions: bool = False) -> Iterator[Clip]:
    path = Path(path)
    if path.suffix.lower() == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        yield replace(read_scene(bpy.context.scene), source=str(path))
        return
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    _import(path)
    rigs = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    for action in list(bpy.data.actions):
        for rig in rigs:
            compat.assign_action(rig, action)
        start, end = action.frame_range
        scene.frame_start, scene.frame_end = round(start), math.floor(end + 0.01)
        yield replace(
            read_scene(scene), source=str(path), action=action.name if len(bpy.data.actions) > 1 else None
        )


def import_file(path: Path) -> list[Any]:
    render = bpy.context.scene.render
    before, rate = set(bpy.data.objects), (render.fps, render.fps_base)
    try:
        _import(Path(path))
    finally:
        render.fps, render.fps_base = rate
    return [obj for obj in bpy.data.objects if obj not in before]


def _import(path: Path) -> None:
    operators: Any = bpy.ops
    try:
        if path.suffix.lower() == ".fbx":
            compat.import_fbx(path)
        elif path.suffix.lower() == ".bvh":
            operators.import_anim.bvh(filepath=str(path), update_scene_fps=True)
        else:
            operators.import_scene.gltf(filepath=str(path), loglevel=50)
    except RuntimeError as error:
        raise InputError(str(error).strip().splitlines()[-1]) from None

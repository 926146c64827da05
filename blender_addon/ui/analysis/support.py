"""The patch of ground that a character stands on, from the pose that the viewport shows."""

from typing import Any

import numpy as np

from ...scene.bones import read_bones, read_floats
from ...scene.skeletons import find_anatomy
from .view import View

TOUCHING = 0.1  # of the leg's length above the lowest joint, which is about the height of an ankle
SOLE = 0.06  # of the leg's length: how far flesh reaches round a joint
FALLING = 0.7  # of gravity: a body that sinks this fast rests on nothing
DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


def support_area(shown: View, scene: Any) -> np.ndarray | None:
    """Its outline, (corners, 3), or None in flight."""
    agent, gravity = shown.agent, np.array(shown.gravity)
    rig = scene.objects.get(agent.name)
    if not agent.is_character or rig is None or rig.pose is None or gravity[2] >= 0:
        return None
    index = min(max(scene.frame_current - shown.analysis.frame_start, 1), len(agent.centre) - 2)
    if (
        index < 1
        or agent.centre[index - 1 : index + 2, 2] @ (1, -2, 1) * shown.analysis.fps**2 < FALLING * gravity[2]
    ):
        return None
    bones = rig.pose.bones
    key = ("roles", agent.name, len(bones))
    if key not in shown.drawn:
        shown.drawn[key] = _roles(rig)
    roles = shown.drawn[key]
    if not {"thigh.L", "shin.L"} <= roles.keys():
        return None
    world = np.array(rig.matrix_world)
    joints = read_floats(bones, "head", 3) @ world[:3, :3].T + world[:3, 3]
    leg = 2 * np.linalg.norm(joints[roles["thigh.L"]] - joints[roles["shin.L"]])
    joints = joints[list(roles.values())]
    floor = joints[:, 2].min()
    touching = joints[joints[:, 2] < floor + TOUCHING * leg, :2] @ (1, 1j)
    # The farthest joint in each direction is a corner of their convex hull.
    outline = touching[(touching[:, None] * DIRECTIONS.conj()).real.argmax(axis=0)] + SOLE * leg * DIRECTIONS
    return np.column_stack([outline.real, outline.imag, np.full(len(outline), floor)])


def _roles(rig: Any) -> dict[str, int]:
    bones = read_bones(rig)
    anatomy = find_anatomy(bones, np.array(rig.matrix_world), np.array([0.0, 0.0, 1.0]))
    return {
        role: rig.pose.bones.find(bones.names[anatomy.bones[place]]) for role, place in anatomy.roles.items()
    }

"""Turn a Blender scene into a Clip."""

from collections.abc import Generator, Iterable
from typing import Any

import numpy as np

from ..motion.anatomy import human_body
from ..motion.clip import Body, Clip, Shape
from ..motion.roles import body_bones, find_roles
from ..motion.skeleton import Skeleton
from .cast import find_cast


def read_scene(scene: Any, selection: Iterable[Any] = ()) -> Clip:
    steps = read_scene_steps(scene, selection)
    while True:
        try:
            next(steps)
        except StopIteration as done:
            return done.value


def read_scene_steps(scene: Any, selection: Iterable[Any] = ()) -> Generator[float, None, Clip]:
    cast = find_cast(scene, selection)
    start, end = scene.frame_start, scene.frame_end
    entries = cast.agents + cast.scenery
    worlds: dict[Any, list[Any]] = {entry: [] for entry in entries}
    poses: dict[Any, list[Any]] = {entry: [] for entry in entries}
    current = scene.frame_current
    try:
        for frame in range(start, end + 1):
            scene.frame_set(frame)
            for entry in entries:
                worlds[entry].append(np.array(entry.source.matrix_world))
                if entry.source.pose:
                    flat = np.empty(len(entry.source.pose.bones) * 16, np.float32)
                    entry.source.pose.bones.foreach_get("matrix", flat)
                    poses[entry].append(flat.reshape(-1, 4, 4).transpose(0, 2, 1))
            yield (frame - start) / (end + 1 - start)
    finally:
        scene.frame_set(current)
    bodies = {entry: _body(entry, np.array(worlds[entry]), np.array(poses[entry])) for entry in entries}
    agents = [entry for entry in cast.agents if np.ptp(bodies[entry].positions, axis=0).max() > 1e-6]
    return Clip(
        tuple(bodies[entry] for entry in agents),
        scene.render.fps / scene.render.fps_base,
        end + 1 - start,
        start,
        tuple(scene.gravity),
        tuple(bodies[entry] for entry in entries if entry not in agents),
    )


def _turns(matrices: np.ndarray) -> np.ndarray:
    return matrices[..., :3, :3] / np.linalg.norm(matrices[..., :3, :3], axis=-2, keepdims=True)


def _body(entry: Any, world: np.ndarray, pose: np.ndarray) -> Body:
    obj = entry.source
    if obj.pose:
        names = [bone.name for bone in obj.pose.bones]
        kept, parents = body_bones(
            names, [names.index(b.parent.name) if b.parent else -1 for b in obj.pose.bones]
        )
        names = [names[bone] for bone in kept]
        rest = world[0] @ np.array([obj.data.bones[name].matrix_local for name in names])
        posed = world[:, None] @ pose[:, kept]
        roles = find_roles(names, parents, rest[:, :3, 3])
        turns = _turns(posed) @ _turns(rest).transpose(0, 2, 1)
        skeleton = Skeleton(tuple(names), tuple(parents), roles, posed[..., :3, 3], rest[:, :3, 3], turns)
        if skeleton.has_legs:
            return human_body(entry.name, skeleton)
        return Body(
            entry.name, skeleton.joints.mean(axis=1), np.ones(len(kept)), skeleton.joints, skeleton=skeleton
        )
    if obj.type != "MESH":
        return Body(entry.name, world[:, :3, 3], np.ones(1), world[:, None, :3, 3], _turns(world)[:, None])
    points = np.array([vertex.co for vertex in obj.data.vertices])
    middle = points.mean(axis=0)
    centre = world[:, :3, :3] @ middle + world[:, :3, 3]
    points = (points - middle) * np.linalg.norm(world[0, :3, :3], axis=0)
    radius = float(np.linalg.norm(points, axis=1).max())
    shape = Shape(radius, points, np.array([triangle.vertices[:] for triangle in obj.data.loop_triangles]))
    inertia = 0.4 * radius**2 * np.eye(3)[None]
    return Body(entry.name, centre, np.ones(1), centre[:, None], _turns(world)[:, None], inertia, shape)

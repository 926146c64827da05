"""Ask the scenery that stands still what is beside or below a body. Only a few points are ever asked about."""

from functools import cached_property

import numpy as np

from ..clip import Clip
from ..signals import directions, lengths
from .solids import is_fixed

WALL_TILT = 0.3  # the sideways part of a normal that can turn a body


class Scenery:
    def __init__(self, clip: Clip) -> None:
        self._bodies = clip.scenery

    @cached_property
    def _faces(self) -> np.ndarray:
        """(triangles, 3, 3) in world space."""
        found = [np.zeros((0, 3, 3))]
        for body in self._bodies:
            shape = body.shape
            if (
                shape is not None
                and shape.vertices is not None
                and shape.triangles is not None
                and is_fixed(body)
            ):
                turn = np.eye(3) if body.rotations is None else body.rotations[0, 0]
                found.append((shape.vertices @ turn.T + body.positions[0, 0])[shape.triangles])
        return np.concatenate(found)

    @cached_property
    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return self._faces.min(axis=1), self._faces.max(axis=1)

    def offsets(self, point: np.ndarray, reach: float) -> np.ndarray:
        """To a point from the nearest point of each face within reach: (faces, 3)."""
        low, high = self._bounds
        faces = self._faces[((low - reach <= point) & (point <= high + reach)).all(axis=1)]
        edges, rays = np.roll(faces, -1, axis=1) - faces, point - faces
        normals = directions(np.cross(edges[:, 0], edges[:, 1]))
        inside = (np.einsum("fei,fi->fe", np.cross(edges, rays), normals) > 0).all(axis=1)
        shares = np.einsum("fei,fei->fe", rays, edges) / np.maximum(lengths(edges) ** 2, 1e-24)
        from_edges = rays - shares.clip(0, 1)[..., None] * edges
        from_edge = from_edges[np.arange(len(faces)), lengths(from_edges).argmin(axis=1)]
        from_plane = normals * np.einsum("fi,fi->f", rays[:, 0], normals)[:, None]
        offsets = np.where(inside[:, None], from_plane, from_edge)
        return offsets[lengths(offsets) <= reach]

    def touches(self, point: np.ndarray, reach: float) -> bool:
        return len(self.offsets(point, reach)) > 0

    def pushes(self, point: np.ndarray, reach: float, way: np.ndarray) -> bool:
        """Whether a face within reach could push that way. The floor can't, however it is cut into faces."""
        offsets = self.offsets(point, reach)
        if not len(offsets):
            return False
        nearest = directions(offsets[lengths(offsets).argmin()])
        beyond_it = offsets @ nearest < 0.9 * lengths(offsets).min()
        return bool(
            (np.vstack([nearest, directions(offsets[beyond_it])]) @ directions(way) > WALL_TILT).any()
        )

    def is_below(self, point: np.ndarray) -> bool:
        low, high = self._bounds
        return bool(((low <= point).all(axis=1) & (point[:2] <= high[:, :2]).all(axis=1)).any())

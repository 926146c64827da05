"""Transforms over time. A track is (..., 3, 4, frames): with the frames last, numpy works on long rows."""

import numpy as np

_TINY = 1e-20  # keeps a division by a length of zero finite in single precision
_ROUNDING = 2e-6  # relative: what a few products in single precision can drift by


def is_still(track: np.ndarray) -> bool:
    """Whether it stays put, but for the rounding that single precision brings."""
    if track.shape[-1] == 1 or track.strides[-1] == 0:
        return True
    low, high = track.min(axis=-1), track.max(axis=-1)
    sizes = np.maximum(np.abs(high[..., :3]).max(axis=(-2, -1), keepdims=True), np.abs(high))
    return bool((high - low <= _ROUNDING * sizes).all())


def matrix_at(track: np.ndarray, frame: int) -> np.ndarray:
    return np.vstack([track[..., frame], [0.0, 0.0, 0.0, 1.0]])


def compose(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    """`outer @ inner` on every frame."""
    product = np.einsum("...ijf,...jkf->...ikf", outer[..., :3, :], inner)
    product[..., 3, :] += outer[..., 3, :]
    return product


def after(matrices: np.ndarray, tracks: np.ndarray) -> np.ndarray:
    """`matrices @ tracks`, for fixed matrices (..., 4, 4)."""
    matrices = np.asarray(matrices, dtype=tracks.dtype)
    product = (matrices[..., :3, :3] @ tracks.reshape(*tracks.shape[:-2], -1)).reshape(tracks.shape)
    product[..., 3, :] += matrices[..., :3, 3, None]
    return product


def carry(track: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Where a track takes a point of its own space: (frames, 3)."""
    return (np.append(point, 1.0) @ track).T


def has_size(track: np.ndarray) -> np.ndarray:
    """On each frame, whether it is more than a line. With one axis scaled to 0 it is a card, and shows."""
    return np.count_nonzero(track[:, :3].any(axis=0), axis=0) > 1


def usual_frame(track: np.ndarray) -> int:
    """A frame on which it has its usual size, even if it grows from nothing or shrinks away."""
    sizes = np.abs(determinants(track))
    real = np.sort(sizes[sizes > 0])
    return int(np.argmax(np.isclose(sizes, real[len(real) // 2], rtol=1e-3, atol=0))) if len(real) else 0


def determinants(tracks: np.ndarray) -> np.ndarray:
    x, y, z = (tracks[..., axis, :] for axis in range(3))
    return _dot(_cross(x, y), z)[..., 0, :]


def rotations_of(tracks: np.ndarray) -> np.ndarray:
    """(..., 3, 3, frames), free of scale, shear and mirroring. A bone's own axis, Y, keeps its direction."""
    y = _unit(tracks[..., 1, :])
    z = _unit(_cross(tracks[..., 0, :], y))
    rotations = np.stack([_cross(y, z), y, z], axis=-2)
    flat = _dot(z, z)[..., 0, :] < 0.5  # scaled to nothing
    if flat.any():
        np.moveaxis(rotations, -1, -3)[flat] = np.eye(3)
    return rotations


def quaternion_rotations(quaternions: np.ndarray, out: np.ndarray) -> None:
    """From (..., 4, frames), W first and of any length, into `out`, which is (..., 3, 3, frames)."""
    squares = np.einsum("...if,...if->...f", quaternions, quaternions)[..., None, :]
    w, x, y, z = np.moveaxis(quaternions * np.sqrt(2 / np.maximum(squares, _TINY)), -2, 0)
    xx, yy, zz, xy, xz, yz, wx, wy, wz = x * x, y * y, z * z, x * y, x * z, y * z, w * x, w * y, w * z
    rows = ((1 - yy - zz, xy - wz, xz + wy), (xy + wz, 1 - xx - zz, yz - wx), (xz - wy, yz + wx, 1 - xx - yy))
    for row, entries in enumerate(rows):
        for column, entry in enumerate(entries):
            out[..., row, column, :] = entry


def euler_quaternions(angles: np.ndarray, order: str) -> np.ndarray:
    """From (3, frames) in radians, about fixed axes in Blender's `order`, to (4, frames)."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    parity = 1 if (j - i) % 3 == 1 else -1
    (ci, cj, ck), (si, sj, sk) = np.cos(angles[[i, j, k]] / 2), np.sin(angles[[i, j, k]] / 2)
    quaternions = np.empty((4, angles.shape[1]), angles.dtype)
    quaternions[0] = ci * cj * ck + parity * si * sj * sk
    quaternions[1 + i] = si * cj * ck - parity * ci * sj * sk
    quaternions[1 + j] = ci * sj * ck + parity * si * cj * sk
    quaternions[1 + k] = ci * cj * sk - parity * si * sj * ck
    return quaternions


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.einsum("...if,...if->...f", one, other)[..., None, :]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.maximum(_dot(vectors, vectors), _TINY))


def _cross(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """np.cross, which is several times slower along an inner axis."""
    crossed = np.empty(one.shape, one.dtype)
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        crossed[..., i, :] = one[..., j, :] * other[..., k, :] - one[..., k, :] * other[..., j, :]
    return crossed

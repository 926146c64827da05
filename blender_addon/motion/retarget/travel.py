"""Tell a body's travel and turning from its sway. Lengths are in legs."""

import numpy as np

from ..signals import lengths, smooth
from .loops import closed

SWAY = 0.25  # hips that stay this near to a straight, even path are only swaying about it
SWIVEL = np.radians(45)  # and the same for their heading
STRIDE = 0.2  # s: the blur that takes a step's wobble out of a path that does bend
FACING_UP = 0.3  # the cosine of a tilt beyond which hips have no heading, as in a flip or lying down


def travel(pelvis: np.ndarray, fps: float) -> np.ndarray:
    """The path over the floor, (frames, 3), from zero on the first frame to the whole way on the last."""
    return _course((pelvis - pelvis[0]) * (1, 1, 0), SWAY, fps)


def heading(hips: np.ndarray, fps: float) -> np.ndarray:
    """How far the hips' turns have gone round the vertical since the first frame, in radians."""
    upright = np.flatnonzero(hips[:, 2, 2] > FACING_UP)
    if not len(upright):
        return np.zeros(len(hips))
    turns = hips[upright]
    angles = np.unwrap(np.arctan2(turns[:, 1, 0] - turns[:, 0, 1], turns[:, 0, 0] + turns[:, 1, 1]))
    return _course(np.interp(np.arange(len(hips)), upright, angles - angles[0])[:, None], SWIVEL, fps)[:, 0]


def _course(values: np.ndarray, wobble: float, fps: float) -> np.ndarray:
    detour = closed(values)
    if lengths(detour).max() < wobble:
        return values - detour
    return values - detour + closed(blurred := smooth(detour, fps, STRIDE)) - blurred[0]

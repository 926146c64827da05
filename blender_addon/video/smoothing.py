"""Smooth what is measured unevenly: doubtful samples count for little, and missing ones are bridged."""

import numpy as np
import scipy

SLACK = 1e-6  # the least weight, which keeps the system solvable


def steady(
    values: np.ndarray, weights: np.ndarray, fps: float, seconds: float, jolt: np.ndarray | None = None
) -> np.ndarray:
    """Whittaker's smoother for (frames, channels), with a weight from 0 to 1 on each frame.

    It evens out about `seconds`, but keeps a change of speed beyond that frame's `jolt`: an impact.
    """
    if len(values) < 3:
        return values
    stiffness = np.full(len(values) - 2, (seconds * fps) ** 4)
    smooth = _solve(values, weights, stiffness)
    if jolt is not None:
        change = np.linalg.norm(np.diff(smooth, 2, axis=0), axis=1) * fps**2 * seconds
        smooth = _solve(values, weights, stiffness / (1 + (change / jolt[1:-1]) ** 2))
    return smooth


def held(values: np.ndarray, weights: np.ndarray, fps: float, seconds: float) -> np.ndarray:
    """As `steady`, but where there is no weight it goes straight across, and keeps its value at the ends."""
    if len(values) < 2:
        return values
    stiffness = (seconds * fps) ** 2
    bands = np.array([np.full(len(values), -stiffness), weights + SLACK + 2 * stiffness])
    bands[1, [0, -1]] -= stiffness
    return scipy.linalg.solveh_banded(bands, (values.T * (weights + SLACK)).T)


def _solve(values: np.ndarray, weights: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    bands = np.zeros((3, len(values)))
    bands[0, 2:] = stiffness
    bands[1, 1:] = np.convolve(stiffness, (-2, -2))
    bands[2] = np.convolve(stiffness, (1, 4, 1)) + weights + SLACK
    return scipy.linalg.solveh_banded(bands, values * (weights + SLACK)[:, None])

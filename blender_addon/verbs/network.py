"""A small convolutional network over time, on many sketches at once, laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .curves import Sketch, blur, direction, rate, squash
from .features import TOUCHING

DEPTH = 3  # layers; each halves the rate, and the last sees about a second


@dataclass(frozen=True, eq=False)
class Layer:
    """What one layer saw and gave. Training runs back through it."""

    windows: np.ndarray  # (rows, 4 * inputs)
    output: np.ndarray  # (rows, outputs)
    starts: np.ndarray  # each sketch's first row
    counts: np.ndarray
    mean: np.ndarray  # (sketches, outputs)
    peak: np.ndarray  # the maximum in the last layer, and the root mean square before it


def channels(sketch: Sketch) -> tuple[np.ndarray, np.ndarray]:
    """The input for a trimmed sketch and for its mirror image: each (rows, channels), 25 rows a second."""
    points, count = sketch.points, sketch.points.shape[1]
    velocity, drift = (rate(np.array([blur(path, seconds) for path in points])) for seconds in (0.02, 0.3))
    spin = rate(np.array([blur(heading, 0.02) for heading in sketch.headings]))
    push = rate(velocity) * direction(velocity).conj()
    nose, moved = 1j * np.exp(1j * sketch.headings), points - points[:, :1]
    # A mirror leaves `even` as it is, negates `odd`, and conjugates `vectors`.
    even = [np.linspace(-1, 1, count), np.full(count, np.log(count)), squash(push.real, 5)]
    even += [squash(abs(velocity), 0.3), squash(abs(drift), 0.3), squash(abs(spin), 0.5)]
    odd = [squash(push.imag, 5), squash(spin, 0.5)]
    if len(points) == 1:
        bounce, fast = points - blur(points[0], 0.3), _squashed(velocity, 0.3)
        upright = [fast, _squashed(drift, 0.3), _squashed(moved, 0.5), _squashed(bounce, 0.05), nose]
        wobble = _squashed((velocity - drift) * direction(drift).conj(), 0.3)
        vectors = [np.vstack(upright) / 1j, direction(velocity) * nose.conj(), wobble]
        even += [abs(fast.real), abs(fast.imag), squash(abs(moved), 0.5)]
    else:
        apart = points[0] - points[1]
        distance, line = abs(apart), direction(apart, 1e-3).conj()
        vectors = [_squashed(velocity * line, 0.3), _squashed(drift * line, 0.3), nose * line]
        vectors.append(_squashed(moved * line[0], 0.5))
        even += [np.log(distance + 0.2), np.tanh(3 * (distance - TOUCHING)), squash(rate(distance), 0.3)]
        even += [squash(distance - distance.min(), 0.2), squash(abs(velocity[0] - velocity[1]), 0.3)]
        even += [(direction(velocity[0]) * direction(velocity[1]).conj()).real, (line * line[0].conj()).real]
    stride = 2**DEPTH
    rows = np.arange(0, count + -count % (2 * stride), 2).clip(0, count - 1)
    same = np.vstack([*even, np.vstack(vectors).real], dtype=np.float32)[:, rows]
    flipped = np.vstack([*odd, np.vstack(vectors).imag], dtype=np.float32)[:, rows]
    return np.hstack([same.T, flipped.T]), np.hstack([same.T, -flipped.T])


def layers(weights: Sequence[np.ndarray], inputs: Sequence[np.ndarray]) -> list[Layer]:
    """`weights` is each layer's matrix and bias in turn."""
    values, counts = np.concatenate(inputs), np.array([len(rows) for rows in inputs])
    found = []
    for depth in range(DEPTH):
        counts = counts // 2
        starts = np.cumsum(counts) - counts
        windows = _windows(values, starts)
        values = windows @ weights[2 * depth]
        values += weights[2 * depth + 1]
        np.maximum(values, 0, out=values)
        average = np.repeat(np.diag(1 / counts).astype(np.float32), counts, axis=1)
        last = depth == DEPTH - 1
        peak = np.maximum.reduceat(values, starts) if last else np.sqrt(average @ (values * values) + 1e-3)
        found.append(Layer(windows, values, starts, counts, average @ values, peak))
    return found


def pooled(found: Sequence[Layer]) -> np.ndarray:
    return np.hstack([part for layer in found for part in (layer.mean, layer.peak)])


def scores(weights: Sequence[np.ndarray], inputs: Sequence[np.ndarray]) -> np.ndarray:
    return pooled(layers(weights, inputs)) @ weights[-2] + weights[-1]


def _windows(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each pair of rows, then the row before and the row after, which are zero past a sketch's ends."""
    width = values.shape[1]
    windows = np.empty((len(values) // 2, 4, width), np.float32)
    windows[:, :2] = values.reshape(-1, 2, width)
    windows[1:, 2], windows[:-1, 3] = values[1:-1:2], values[2::2]
    windows[starts, 2] = windows[starts - 1, 3] = 0
    return windows.reshape(len(windows), -1)


def _squashed(vectors: np.ndarray, knee: float) -> np.ndarray:
    return direction(vectors, 1e-6) * squash(abs(vectors), knee)

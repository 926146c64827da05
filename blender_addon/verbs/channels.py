"""A sketch as series over time, and two views of them that have a fixed size."""

import numpy as np

from .curves import Sketch, blur, direction, rate, squash
from .features import TOUCHING

STRIDE = 2  # samples a row
STAGES = 32
TAPS = np.arange(-2, 3)
DILATIONS = (1, 2, 5, 12)  # rows between a kernel's taps, so that it spans from 0.2 to 2 s


def channels(sketch: Sketch) -> np.ndarray:
    """(2, rows, channels), for a trimmed sketch and for its mirror image."""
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
    same = np.vstack([*even, np.vstack(vectors).real], dtype=np.float32)[:, ::STRIDE].T
    flipped = np.vstack([*odd, np.vstack(vectors).imag], dtype=np.float32)[:, ::STRIDE].T
    return np.array([np.hstack([same, flipped]), np.hstack([same, -flipped])])


def stages(sketch: Sketch, series: np.ndarray) -> np.ndarray:
    """(2, STAGES, values): each channel's mean and spread in each stage, and how long the stage lasts.

    Stages are equal parts of time and travel together, so a brief lunge gets several and a long wait few.
    """
    travel = abs(np.diff(sketch.points, prepend=sketch.points[:, :1])).sum(axis=0)[::STRIDE]
    edges = np.cumsum(np.concatenate([[0], travel / (travel.sum() + 1e-6) + 1 / len(travel)]))
    edges *= STAGES / edges[-1]
    shares = np.diff((edges - np.arange(STAGES)[:, None]).clip(0, 1)).astype(np.float32)
    mean = shares @ series
    spread = np.sqrt(np.maximum(shares @ (series * series) - mean * mean, 0))
    lasting = np.log(shares @ (1 / np.diff(edges)) + 0.05)[:, None] - 1.5
    return np.concatenate([mean, 2 * spread - 0.6, [lasting, lasting]], axis=2, dtype=np.float32)


def responses(series: np.ndarray, kernels: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """How often and how strongly random kernels fire, as in ROCKET (Dempster, Petitjean and Webb, 2020)."""
    count, found = series.shape[1], []
    for dilation, kernel in zip(DILATIONS, kernels, strict=True):
        rows = (np.arange(0, count, 2)[:, None] + dilation * TAPS).clip(0, count - 1)
        fired = series[:, rows].reshape(2, len(rows), -1) @ kernel
        found += [
            np.sqrt((fired > thresholds).mean(axis=(0, 1), dtype=np.float32)),
            fired.max(axis=1).mean(0),
        ]
    return np.concatenate(found)


def _squashed(vectors: np.ndarray, knee: float) -> np.ndarray:
    return direction(vectors, 1e-6) * squash(abs(vectors), knee)

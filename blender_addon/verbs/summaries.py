"""Turn series of any length, (series, samples), into a fixed number of values."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from .curves import RATE, squash

QUANTILES = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
PHASES = 4
SNAPSHOTS = 10
BANDS = np.array([0, 0.3, 0.6, 1, 1.5, 2.2, 3.2, 4.6, 7, 11])  # Hz, lower edges
LAGS = np.array([2, 4, 6, 9, 13, 18, 25, 35, 50])  # samples
LONGEST_BEAT = 2 * RATE  # samples

Series = Sequence[np.ndarray]


def spread(series: Series) -> np.ndarray:
    """Quantiles, mean, deviation, and the mean of each quarter. An entry may hold several series."""
    values = np.vstack(series, dtype=np.float32)
    count = values.shape[1]
    edges = np.arange(PHASES + 1) * count // PHASES
    return np.column_stack(
        [
            np.sort(values)[:, (QUANTILES * (count - 1)).astype(int)],
            values.mean(axis=1),
            values.std(axis=1),
            np.add.reduceat(values, edges[:-1], axis=1) / np.diff(edges),
        ]
    ).ravel()


def rhythm(series: Series) -> np.ndarray:
    """Power by band, autocorrelation, how often it swings, and how lopsided and spiky the swings are."""
    values, scores = _centred(series, 1e-3)
    count = values.shape[1]
    size = max(256, 2 << int(np.log2(count + LAGS[-1])))
    power = abs(np.fft.rfft(values, size)) ** 2
    bands = np.add.reduceat(power, np.ceil(BANDS * size / RATE).astype(int), axis=1)
    echo = np.fft.irfft(power)[:, :LONGEST_BEAT]
    echo /= echo[:, :1] + 1e-6
    swings = np.diff(scores > 0.5).sum(axis=1) + np.diff(scores < -0.5).sum(axis=1)
    squares = scores * scores
    return np.column_stack(
        [
            np.sqrt(bands / (bands.sum(axis=1, keepdims=True) + 1e-6)),
            echo[:, LAGS],
            (echo - np.minimum.accumulate(echo, axis=1)).max(axis=1),
            np.log1p(swings),
            np.log1p(swings * RATE / count),
            np.log(0.2 + (power > 0.999 * power.max(axis=1, keepdims=True) + 1e-6).argmax(1) * RATE / size),
            squash((squares * scores).mean(axis=1), 1),
            np.log1p((squares * squares).mean(axis=1)),
        ]
    ).ravel()


def correlations(series: Series) -> np.ndarray:
    _, scores = _centred(series, 0.02)
    return (scores @ scores.T / scores.shape[1])[_pairs(len(scores))]


def snapshots(series: Series) -> np.ndarray:
    values = np.array(series)
    return values[:, np.arange(SNAPSHOTS) * (values.shape[1] - 1) // (SNAPSHOTS - 1)].ravel()


def _centred(series: Series, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """Less the mean, and that in deviations. What varies by less than `noise` counts as constant."""
    values = np.array(series)
    values -= values.mean(axis=1, keepdims=True)
    return values, values / (np.sqrt((values * values).mean(axis=1, keepdims=True)) + noise)


@cache
def _pairs(count: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(count, 1)

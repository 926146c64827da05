"""From labelled sketches to a recogniser with calibrated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ...verbs import network
from ...verbs.curves import Sketch
from ...verbs.features import measure
from ...verbs.model import Recogniser
from ...verbs.vocabulary import CONVERSES, MUTUAL
from . import judges
from .augment import variant

FOLDS = 5
VARIANTS = 8  # of each example, the first being the example itself
BLOCK = 40  # examples in a row that stay in one fold: one player made most of them
TRUST_PULL = 5.0  # examples' worth of belief that the judges deserve an equal, modest say
STRANGE_MARGIN = 1.5  # times the strangest of all but one in two hundred examples


@dataclass(frozen=True, eq=False)
class Fit:
    recogniser: Recogniser
    labels: np.ndarray
    held_out: np.ndarray  # (examples, verbs): probabilities from judges that had not seen the example
    votes: np.ndarray  # (judges, examples, verbs), likewise


def fit_recogniser(sketches: Sequence[Sketch], verbs: Sequence[str], seed: int = 0) -> Fit:
    """The sketches are trimmed, and in the order in which they were made."""
    rng = np.random.default_rng(seed)
    names, labels = np.unique(verbs, return_inverse=True)
    count = len(labels)
    folds = np.arange(count) // min(BLOCK, max(1, count // (4 * FOLDS))) % FOLDS
    # Seen from the other side, a lead is a follow: such examples count twice.
    twins = [index for index, verb in enumerate(verbs) if CONVERSES.get(verb) in names.tolist()]
    twins = twins if len(sketches[0].points) == 2 else []
    examples = [*sketches, *(sketches[index].swapped() for index in twins)]
    labels = np.append(labels, np.searchsorted(names, [CONVERSES[verbs[index]] for index in twins])).astype(
        int
    )
    folds = np.append(folds, folds[twins])

    versions = [examples, *([variant(sketch, rng) for sketch in examples] for _ in range(VARIANTS - 1))]
    measures = np.array([[measure(sketch) for sketch in version] for version in versions])
    views = [side for version in versions for side in zip(*map(network.channels, version), strict=True)]
    arrays = {"verbs": names, "frequency": np.ones(len(names), np.float32), **_scales(measures, views)}
    for view in (view for side in views for view in side):
        view -= arrays["channel_mean"]
        view /= arrays["channel_deviation"]
    inputs = Recogniser(arrays).inputs(measures)

    votes, networks = np.zeros((3, count, len(names))), []
    for fold in np.unique(folds):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds[:count] == fold)
        seen_views = [[side[index] for index in seen] for side in views]
        networks.append(judges.fit_network(seen_views, labels[seen], len(names), rng))
        trial = {**arrays, **_fit_measures(inputs[:, seen], labels[seen], len(names), rng)}
        judge = Recogniser({**trial, **_stacked(networks[-1:])})
        votes[:, unseen] = judge.votes([sketches[index] for index in unseen.tolist()], measures[0, unseen])

    arrays |= _fit_measures(inputs, labels, len(names), rng) | _stacked(networks)
    arrays["trust"] = _fit_trust(votes, labels[:count])
    strangeness = Recogniser(arrays).strangeness(measures)
    arrays["strangest"] = np.array(STRANGE_MARGIN * np.quantile(strangeness, 0.995))
    if len(sketches[0].points) == 2:
        arrays |= _fit_roles(Recogniser(arrays), versions[:2], inputs[:2], verbs)
    held_out = np.exp(log_softmax(np.tensordot(arrays["trust"], votes, 1), axis=1))
    return Fit(Recogniser(arrays), labels[:count], held_out, votes)


def _scales(measures: np.ndarray, views: judges.Views) -> dict[str, np.ndarray]:
    rows = np.concatenate([*views[0], *views[1]])
    return {
        "mean": measures.mean(axis=(0, 1)),
        "deviation": measures.std(axis=(0, 1)) + np.float32(0.01),
        "channel_mean": rows.mean(axis=0),
        "channel_deviation": rows.std(axis=0) + np.float32(0.01),
    }


def _fit_measures(
    inputs: np.ndarray, labels: np.ndarray, classes: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    fitted = (*judges.fit_linear(inputs, labels, classes), *judges.fit_hidden(inputs, labels, classes, rng))
    return dict(zip(("linear", "linear_bias", "hidden", "hidden_out", "hidden_bias"), fitted, strict=True))


def _stacked(networks: Sequence[Sequence[np.ndarray]]) -> dict[str, np.ndarray]:
    return {f"network_{index}": np.array(arrays) for index, arrays in enumerate(zip(*networks, strict=True))}


def _fit_trust(votes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weight of each judge's vote that makes the held-out labels most likely."""
    even = np.full(len(votes), 1 / len(votes))

    def surprise(trust: np.ndarray) -> float:
        logs = log_softmax(np.tensordot(trust, votes, 1), axis=1)
        return -logs[np.arange(len(labels)), labels].sum() + TRUST_PULL * ((trust - even) ** 2).sum()

    return minimize(surprise, even, bounds=[(0, None)] * len(votes)).x.astype(np.float32)


def _fit_roles(
    recogniser: Recogniser, versions: Sequence[Sequence[Sketch]], inputs: np.ndarray, verbs: Sequence[str]
) -> dict[str, np.ndarray]:
    """Tell pairs from the same pairs with their roles exchanged."""
    lopsided = [index for index, verb in enumerate(verbs) if verb not in MUTUAL] or list(range(len(verbs)))
    exchanged = np.array([[measure(version[index].swapped()) for index in lopsided] for version in versions])
    both = np.concatenate([recogniser.inputs(exchanged), inputs[:, lopsided]], axis=1)
    weights, bias = judges.fit_linear(both, np.repeat([0, 1], len(lopsided)), 2)
    return {"roles": weights[:, 1] - weights[:, 0], "roles_bias": np.array(bias[1] - bias[0])}

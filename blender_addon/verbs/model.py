"""The trained model: plain arrays in an .npz, with one recogniser for lone actions and one for pairs."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from . import network
from .channels import channels, responses, stages
from .curves import Sketch
from .features import measure

MODEL_FORMAT = 1
SHIPPED = Path(__file__).with_name("model.npz")
KINDS = {1: "one", 2: "two"}  # by the number of characters
MAX_BYTES = 256 * 2**20
BATCH = 8  # sketches that go through the networks together
USUAL = 3.0  # deviations from the training mean

Arrays = Mapping[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Recogniser:
    """Three judges vote, each on its own view of a sketch."""

    arrays: Arrays

    @property
    def verbs(self) -> list[str]:
        return self.arrays["verbs"].tolist()

    def deviations(self, measures: np.ndarray) -> np.ndarray:
        return (measures - self.arrays["mean"]) / self.arrays["deviation"]

    def strangeness(self, measures: np.ndarray) -> np.ndarray:
        """How far the measures lie beyond what is usual in the training set. See `arrays["strangest"]`."""
        return np.maximum(abs(self.deviations(measures)) - USUAL, 0).mean(axis=-1)

    def inputs(self, measures: np.ndarray) -> np.ndarray:
        return bounded(self.deviations(measures))

    def leads(self, measures: np.ndarray) -> np.ndarray:
        """For pairs: above 0 where the first body looks like the agent, and the second like its target."""
        return self.inputs(measures) @ self.arrays["roles"] + self.arrays["roles_bias"]

    def views(self, sketches: Sequence[Sketch]) -> tuple[np.ndarray, np.ndarray]:
        """The kernels' responses to each sketch, and its stages."""
        arrays, fired, staged = self.arrays, [], []
        for sketch in sketches:
            series = (channels(sketch) - arrays["channel_mean"]) / arrays["channel_deviation"]
            fired.append(responses(series, arrays["kernels"], arrays["thresholds"]))
            staged.append(stages(sketch, series))
        return np.array(fired), np.array(staged)

    def votes(self, measures: np.ndarray, fired: np.ndarray, staged: np.ndarray) -> np.ndarray:
        """(judges, sketches, verbs)"""
        arrays, inputs = self.arrays, self.inputs(measures)
        fired = bounded((fired - arrays["response_mean"]) / arrays["response_deviation"])
        linear = fired @ arrays["linear"] + arrays["linear_bias"]
        hidden = np.maximum(inputs @ arrays["hidden"], 0) @ arrays["hidden_out"] + arrays["hidden_bias"]
        weights = [arrays[f"network_{index}"] for index in range(2 * network.DEPTH + 2)]
        scores = network.scores(weights, np.concatenate(staged))
        networks = scores.reshape(len(scores), len(staged), 2, -1).mean(axis=(0, 2))
        return np.array([linear, hidden, networks])

    def probabilities(self, sketches: Sequence[Sketch], measures: np.ndarray | None = None) -> np.ndarray:
        """(sketches, verbs) for trimmed sketches, with every verb taken as equally common."""
        measures = np.array([measure(sketch) for sketch in sketches]) if measures is None else measures
        return softmax(np.tensordot(self.arrays["trust"], self.votes(measures, *self.views(sketches)), 1))


@dataclass(frozen=True, eq=False)
class Model:
    recognisers: Mapping[int, Recogniser]  # a user's model may lack either
    credit: str


def bounded(deviations: np.ndarray) -> np.ndarray:
    return 1.5 * np.tanh(deviations)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def load_model(path: Path | None = None) -> Model:
    path = path or SHIPPED
    if not path.is_file():
        raise InputError(f"There is no model at {path}")
    return _load(path, path.stat().st_mtime_ns)


def stored_arrays(model: Model) -> dict[str, Any]:
    """What `numpy.savez` should write. Matrices are bytes, with a step for each column."""
    stored = {"format": np.array(MODEL_FORMAT), "credit": np.array(model.credit)}
    for count, recogniser in model.recognisers.items():
        for name, array in recogniser.arrays.items():
            key = f"{KINDS[count]}.{name}"
            stored[key] = array
            if array.ndim > 1 and array.size > 4096:
                stored[f"step.{key}"] = step = abs(array).max(axis=-2, keepdims=True) / 127 + 1e-12
                stored[key] = np.round(array / step).astype(np.int8)
    return stored


@lru_cache(maxsize=2)
def _load(path: Path, modified: int) -> Model:
    limits.check_file(path, MAX_BYTES)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path.name} unpacks to more than {MAX_BYTES // 2**20} MB")
        with np.load(path, allow_pickle=False) as file:
            if file["format"] > MODEL_FORMAT:
                raise InputError(f"{path.name} was trained by a newer Intentionality. Update the add-on")
            recognisers = {
                count: _unpack(file, kind) for count, kind in KINDS.items() if f"{kind}.verbs" in file
            }
            if not recognisers:
                raise KeyError("verbs")
            for count, recogniser in recognisers.items() if path != SHIPPED else ():
                # A trial shows that its arrays fit together.
                recogniser.probabilities([Sketch(np.ones((count, 16), complex), np.zeros((count, 16)))])
            return Model(recognisers, str(file["credit"]))
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path.name} is not a model that train-verbs wrote") from None


def _unpack(file: Arrays, kind: str) -> Recogniser:
    return Recogniser(
        {
            key.removeprefix(f"{kind}."): file[key] * file[f"step.{key}"]
            if f"step.{key}" in file
            else file[key]
            for key in file
            if key.startswith(f"{kind}.")
        }
    )

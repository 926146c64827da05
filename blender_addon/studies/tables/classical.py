"""The paper's baselines on the DCT coefficients of a trajectory's windows."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import fft, linalg
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem
from sklearn.neighbors import KNeighborsClassifier

COEFFICIENTS = 10  # for each axis
SUBCLASSES = 4  # for each class
LANDMARKS = 300  # rows that stand in for the whole kernel matrix
RIDGE = 1e-4  # of the mean variance, so that the scatter can be inverted


class KernelSubclassDiscriminant:
    """KSDA: nearest neighbour along the RBF-kernel directions that best part unlike subclasses."""

    def fit(self, features: np.ndarray, classes: np.ndarray) -> Self:
        spread = np.median(pdist(features[:: len(features) // LANDMARKS + 1], "sqeuclidean"))
        self.kernel = Nystroem(
            gamma=1 / max(spread, 1e-9), n_components=min(LANDMARKS, len(features)), random_state=0
        )
        mapped = self.kernel.fit_transform(features)
        first, second = (_subclasses(mapped[classes == side]) for side in (False, True))
        gaps = np.array([np.sqrt(a * b) * (here - there) for a, here in first for b, there in second])
        total = np.cov(mapped.T)
        total += RIDGE * total.diagonal().mean() * np.eye(len(total))
        self.directions = linalg.eigh(gaps.T @ gaps, total)[1][:, -(len(first) + len(second) - 1) :]
        self.neighbour = KNeighborsClassifier(1).fit(mapped @ self.directions, classes)
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.neighbour.predict(self.kernel.transform(features) @ self.directions)


def _subclasses(rows: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """The size and the mean of each."""
    clusters = KMeans(min(SUBCLASSES, len(rows)), random_state=0).fit(rows)
    return list(zip(np.bincount(clusters.labels_), clusters.cluster_centers_, strict=False))


MODELS = {
    "LDA": LinearDiscriminantAnalysis,
    "Nearest neighbour": lambda: KNeighborsClassifier(1),
    "KSDA": KernelSubclassDiscriminant,
}


def _features(windows: Sequence[np.ndarray]) -> np.ndarray:
    return fft.dct(np.array(windows, dtype=float), axis=1, norm="ortho")[:, :COEFFICIENTS].reshape(
        len(windows), -1
    )


def fit_and_predict(
    name: str, seen: Sequence[np.ndarray], meant: np.ndarray, unseen: Sequence[np.ndarray]
) -> np.ndarray:
    """For each unseen window, whether it is intentional."""
    return MODELS[name]().fit(_features(seen), meant).predict(_features(unseen))

"""Cross-validate a supervised baseline, as the paper's section 5.4 does."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, StratifiedKFold

from . import classical
from .sizes import Size

WINDOW, STEP = 30, 15  # frames
FOLDS = 10
ACCIDENT_FRAMES = 40  # of a person's clip, judged non-intentional, that make the clip so


def cross_validate(
    name: str,
    size: Size,
    agents: Sequence[Sequence[np.ndarray]],
    meant: np.ndarray,
    pairs: np.ndarray | None,
    people: bool,
) -> np.ndarray:
    """The accuracy in each fold. `agents` has, for each clip, each agent's trajectory or its pictures."""
    rows = [[row for agent in own for row in _rows(name, size, agent)] for own in agents]
    accuracies = []
    for seen, unseen in _folds(meant, pairs, size.folds if "ResNet" in name or "RGB" in name else None):
        classes = np.repeat(meant[seen], [len(rows[clip]) for clip in seen])
        known, unknown = ([row for clip in clips for row in rows[clip]] for clips in (seen, unseen))
        if name in classical.MODELS:
            votes = classical.fit_and_predict(name, known, classes, unknown)
        else:
            from . import training

            votes = training.fit_and_predict(name, size, known, classes, unknown)
        by_clip = np.split(votes, np.cumsum([len(rows[clip]) for clip in unseen])[:-1])
        accuracies.append(np.mean([_is_meant(name, own, people) for own in by_clip] == meant[unseen]))
    return np.array(accuracies)


def _rows(name: str, size: Size, agent: np.ndarray) -> list[np.ndarray]:
    if "RGB" in name:
        return [agent]
    if "LSTM" in name:
        return [agent[:: size.track_step]]
    starts = range(0, max(len(agent) - WINDOW, 0) + 1, STEP)
    return [agent.take(range(start, start + WINDOW), axis=0, mode="clip") for start in starts]


def _is_meant(name: str, votes: np.ndarray, people: bool) -> bool:
    if name in classical.MODELS and people:
        return int(np.count_nonzero(~votes)) * STEP < ACCIDENT_FRAMES
    return bool(np.mean(votes > 0.5 if name == "ResNet-18" else votes) > 0.5)


def _folds(
    meant: np.ndarray, pairs: np.ndarray | None, most: int | None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """One pair at a time where there are pairs, and otherwise tenths."""
    if pairs is not None:
        splitter = GroupKFold(min(most, len(set(pairs)))) if most else LeaveOneGroupOut()
        return list(splitter.split(meant, meant, pairs))
    count = min(most or FOLDS, *np.bincount(meant))
    return list(StratifiedKFold(count, shuffle=True, random_state=0).split(meant, meant))

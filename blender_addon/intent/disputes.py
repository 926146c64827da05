"""Why motion that the user calls an accident reads as meant, and what physics would have done instead."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..motion.signals import runs
from .result import AgentResult, Label
from .verdicts import stretches

LEAST_GAIN = 0.1  # J/kg, which lifts a body by 1 cm: less than that is not seen
SHORTEST_ARC, LONGEST_ARC = 0.3, 2.0  # s: long enough to show its curve, and short enough to stay in view


@dataclass(frozen=True)
class Gain:
    start: int
    end: int
    energy: float  # J/kg


@dataclass(frozen=True, eq=False)
class Dispute:
    start: int
    end: int
    gains: tuple[Gain, ...]  # nothing that merely falls gains energy
    arc: np.ndarray  # (frames, 3), the free flight from just before the first gain


def find_disputes(
    measured: AgentResult, corrected: AgentResult, fps: float, gravity: Sequence[float]
) -> list[Dispute]:
    """`gravity` is in the units of the agent's centre, per second squared."""
    first = measured.segments[0].start
    meant = measured.labels() == Label.INTENTIONAL
    disputes = []
    for start, end in stretches(corrected.segments, Label.NON_INTENTIONAL):
        frames = slice(start - first, end - first + 1)
        if not meant[frames].any():
            continue
        rises = np.diff(measured.energy[frames])
        gains = [
            Gain(start + since, start + until, float(rises[since:until].sum()))
            for since, until in runs((rises > 0) & meant[frames][1:])
        ]
        gains = [gain for gain in gains if gain.energy >= LEAST_GAIN]
        launch = gains[0].start - first if gains else frames.start + int(meant[frames].argmax())
        disputes.append(Dispute(start, end, tuple(gains), _arc(measured.centre, launch, fps, gravity)))
    return disputes


def _arc(centre: np.ndarray, launch: int, fps: float, gravity: Sequence[float]) -> np.ndarray:
    """Free flight, down to the lowest that the agent ever gets."""
    pull = np.asarray(gravity)
    before = max(launch - 1, 0)
    times = np.arange(round(LONGEST_ARC * fps) + 1)[:, None] / fps
    # A difference of two frames is the velocity midway between them.
    velocity = (centre[launch] - centre[before]) * fps + pull * (launch - before) / (2 * fps)
    arc = centre[launch] + velocity * times + pull * times**2 / 2
    landed = (arc @ pull > (centre @ pull).max()) & (times[:, 0] >= SHORTEST_ARC)
    return arc[: landed.argmax() + 1] if landed.any() else arc

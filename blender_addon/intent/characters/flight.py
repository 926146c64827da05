"""Time in the air: a jump starts with a push-off, and a plunge has none."""

from collections.abc import Iterator

import numpy as np

from ...motion.signals import runs
from ..result import Label
from ..timeline import Finding
from .evidence import Episode
from .figure import RATE, Figure, samples

PUSH_OFF = 1.2  # m/s upwards; a run's stride and standing up stay under it
CLEARANCE = 0.15  # m that the lowest joint rises in a jump
LONGEST_JUMP = 1.5  # s
PLUNGE = 4.0  # m; further than anyone steps down


def jumps(figure: Figure) -> Iterator[Episode]:
    rising = figure.trunk_velocity[:, 2]
    for start, stop in runs(rising > PUSH_OFF / 2):
        speed = rising[start:stop].max()
        if speed < PUSH_OFF:
            continue
        falling = np.append(rising[stop : start + samples(LONGEST_JUMP)] < -PUSH_OFF / 2, False)
        end = stop + (runs(falling) or [(0, 0)])[0][1]
        clearance = figure.lowest[start:end].max() - figure.lowest[start]
        if clearance > CLEARANCE:
            reason = (
                f"Pushes off at {speed * figure.size:.2g} m/s and rises {clearance * figure.size:.2g} m clear"
            )
            yield Episode(start, end, Finding(Label.INTENTIONAL, "push_off", reason, 0.95))


def plunges(figure: Figure) -> Iterator[Episode]:
    """A long drop that no push-off began, and that is still going when the shot ends."""
    rising = figure.trunk_velocity[:, 2]
    for start, stop in runs(rising < -PUSH_OFF / 2)[-1:]:
        drop = figure.trunk_height[start] - figure.trunk_height[stop - 1]
        pushed = rising[max(start - samples(1), 0) : stop].max() > PUSH_OFF
        # A body that nothing holds covers PLUNGE in about a second; a lift or a ladder takes far longer.
        unchecked = drop > PLUNGE * (stop - start) / RATE / 1.2
        if stop == len(figure) and drop > PLUNGE and unchecked and not pushed:
            reason = f"Plunges {drop * figure.size:.2g} m in {(stop - start) / RATE:.1f} s with no push-off"
            yield Episode(start, stop, Finding(Label.NON_INTENTIONAL, "plunge", reason, 0.75))

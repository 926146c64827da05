"""Time in the air: a jump starts with a push-off, and a plunge has none."""

from collections.abc import Iterator

import numpy as np

from ...motion.signals import lengths, rate_of_change, runs, windows
from ..result import Label
from ..timeline import Finding
from .evidence import Episode
from .figure import FEET, HANDS, HEAD, HIPS, NECK, RATE, Figure, samples

PUSH_OFF = 1.2  # m/s upwards; a run's stride and standing up stay under it
CLEARANCE = 0.15  # m that the lowest joint rises in a jump
LONGEST_JUMP = 1.5  # s
PLUNGE = 4.0  # m; further than anyone steps down
UNCHECKED = 3.3  # m/s on average; a lift, a rope or a ladder is slower
FLAILING_SECONDS = 1.5
FLAILING_SPEED = 0.25  # m/s of even the slowest hand or foot
HOVERING = 0.12  # m/s of the hips; a swimmer or a crawler gets somewhere, and a walker bobs
FLOORLESS = 4.0  # times faster than the hips that the lowest joint moves up and down: nothing is under it
OFF_BALANCE = 0.9  # the spine's vertical part; someone climbing on the spot is upright


def jumps(figure: Figure) -> Iterator[Episode]:
    rising = figure.trunk_velocity[:, 2]
    landed = 0
    for start, stop in runs(rising > PUSH_OFF / 2):
        speed = rising[start:stop].max()
        if speed < PUSH_OFF or start < landed:
            continue
        falling = rising[stop : start + samples(LONGEST_JUMP)] < -PUSH_OFF / 2
        end = stop + (runs(falling) or [(0, 0)])[0][1]
        clearance = figure.lowest[start:end].max() - figure.lowest[start]
        if clearance > CLEARANCE:
            landed = end + samples(0.2)  # in a flip the trunk rises a second time
            reason = (
                f"Pushes off at {speed * figure.size:.2g} m/s and rises {clearance * figure.size:.2g} m clear"
            )
            yield Episode(start, end, Finding(Label.INTENTIONAL, "push_off", reason, 0.95))


def plunges(figure: Figure) -> Iterator[Episode]:
    """A long drop that no push-off began. Half as far will do if the shot ends before any landing."""
    rising = figure.trunk_velocity[:, 2]
    for start, stop in runs(rising < -PUSH_OFF / 2):
        drop, seconds = figure.trunk_height[start] - figure.trunk_height[stop - 1], (stop - start) / RATE
        far = drop > (PLUNGE / 2 if stop == len(figure) else PLUNGE) and drop / seconds > UNCHECKED
        if far and rising[max(start - samples(1), 0) : stop].max() < PUSH_OFF:
            reason = f"Plunges {drop * figure.size:.2g} m in {seconds:.1f} s with no push-off"
            yield Episode(start, stop, Finding(Label.NON_INTENTIONAL, "plunge", reason, 0.75))


def flailings(figure: Figure) -> Iterator[Episode]:
    """A game's falling loop: the hips hang in the air, off balance, and the limbs thrash out of step."""

    def usual(values: np.ndarray) -> np.ndarray:
        return windows(values, samples(FLAILING_SECONDS)).mean(axis=-1)

    limbs = usual(lengths(figure.velocities[:, HANDS + FEET])).min(axis=1)
    bobbing = usual(np.abs(figure.velocities[:, HIPS, 2]))
    left, right = np.swapaxes(figure.velocities[:, HANDS], 0, 1)
    right_mirrored = right - 2 * (right * figure.leftwards).sum(axis=1, keepdims=True) * figure.leftwards
    flailing = (
        (limbs > FLAILING_SPEED)
        & (usual(lengths(figure.velocities[:, HIPS])) < HOVERING)
        & (usual(np.abs(rate_of_change(figure.lowest, RATE))) > FLOORLESS * np.maximum(bobbing, 0.02))
        & (usual(figure.heights[:, [HIPS, NECK, HEAD]].min(axis=1) - figure.lowest) > CLEARANCE)
        & (usual(figure.spine[:, 2]) < OFF_BALANCE)
        & (usual((left * right_mirrored).sum(axis=1)) < 0)  # a swimmer's arms mirror each other
    )
    for start, stop in runs(flailing):
        if stop - start >= samples(FLAILING_SECONDS):
            speed = limbs[start:stop].mean() * figure.size
            reason = f"Hangs off balance with nothing under it, every limb thrashing at {speed:.2g} m/s"
            yield Episode(start, stop, Finding(Label.NON_INTENTIONAL, "flailing", reason, 0.65))

"""Falls: the trunk comes down to the ground faster than limbs would lower it, and stays there."""

from collections.abc import Iterator

import numpy as np

from ...motion.signals import rate_of_change, runs, smooth
from ..result import Label
from ..timeline import Finding
from .evidence import Episode, Suspects, ratio
from .fall_timing import RISEN, SAGGING, SETTLING, SINKING, onset, recovery
from .figure import FEET, HANDS, HEAD, HIPS, RATE, Figure, around, samples

SMALLEST_DROP = 0.08  # m, as from the elbows to the ground
LOW = 0.55  # m of trunk above the lowest joint: sitting on the ground, or lower
OFF_ITS_FEET = 0.85  # m, the same with room for an estimator's guessed limbs; standing is 1.2
FALLING_SPEED = 1.6  # m/s; any faster says nothing more
UNSEEN_ACTIVITY = 0.2  # m/s, between going limp and moving on
TOUCHING = 0.2  # m from a wrist to the ground


def landings(figure: Figure) -> np.ndarray:
    """The end of each descent that leaves the trunk low."""
    height = figure.trunk_height
    descents = runs(figure.trunk_velocity[:, 2] < -SINKING)
    at = np.array([b - 1 for a, b in descents if height[a] - height[b - 1] > SMALLEST_DROP], dtype=int)
    at = at[around(height, at, 0, 0.5).min(axis=1) - _ground(figure, at) < LOW]
    if figure.is_estimate:  # or a jump off a wall would end low
        at = at[np.median(around(height - figure.lowest, at, 0.2, 1.5), axis=1) < OFF_ITS_FEET]
    return at


def _ground(figure: Figure, at: np.ndarray) -> np.ndarray:
    if figure.is_estimate:  # an estimator guesses the limbs of someone lying, but saw the feet before
        return np.median(around(figure.lowest, at, -3, -1), axis=1)
    return around(figure.lowest, at, -0.1, 0.5).min(axis=1)


def fall_suspects(figure: Figure) -> Suspects:
    at = landings(figure)
    if figure.is_estimate:
        return Suspects("estimated_fall", at, _coarse_cues(figure, at))
    ground, height = _ground(figure, at), figure.trunk_height
    both_hands_down = around(figure.heights[:, HANDS].max(axis=1), at, -1.2, 0) - ground[:, None] < TOUCHING
    calmest = around(smooth(figure.activity, RATE, 0.1), at, 0.2, 1.5).min(axis=1)
    # A shot that ends on the impact does not show that the body keeps moving.
    calmest = np.where(at + samples(SETTLING) < len(figure), calmest, np.minimum(calmest, UNSEEN_ACTIVITY))
    cues = {
        "drops_fast": np.minimum(_speed(figure, at), FALLING_SPEED),
        "ends_low": ground - around(height, at, 0, 0.6).min(axis=1),
        "hips_stay_down": -ratio(around(figure.heights[:, HIPS], at, 0.2, 1.0).max(axis=1) - ground, 0.15),
        "trunk_stays_down": -ratio(around(height, at, 0, 0.7).max(axis=1) - height[at], 0.15),
        "head_drops_fast": ratio(-around(figure.velocities[:, HEAD, 2], at, -0.5, 0.3).min(axis=1), 0.15),
        "head_whips": ratio(around(figure.head_whip, at, -1.5, 0.4).max(axis=1), 6),
        "goes_limp": -ratio(calmest, 0.15),
        "legs_fly_up": ratio(
            around(figure.heights[:, FEET].max(axis=1), at, 0, 0.6).max(axis=1) - ground, 0.15
        ),
        "hands_come_late": -both_hands_down.sum(axis=1) / RATE,
    }
    return Suspects("fall", at, cues)


def _coarse_cues(figure: Figure, at: np.ndarray) -> dict[str, np.ndarray]:
    """The same signs, from what a pose estimator gets right: the trunk's height over half a second."""
    height, ground = figure.trunk_height, _ground(figure, at)
    drop = (around(height, at, -1.6, -0.6) - around(height, at, -1.0, 0)).max(axis=1)
    return {
        "drops_fast": np.minimum(drop, 0.6 * FALLING_SPEED),
        "ends_low": -np.maximum(around(height, at, 0, 0.4).mean(axis=1) - ground, TOUCHING),
        "trunk_stays_down": -np.maximum(around(height, at, 0.4, 1.5).mean(axis=1) - ground, 2 * TOUCHING),
    }


def _speed(figure: Figure, at: np.ndarray) -> np.ndarray:
    return -around(figure.trunk_velocity[:, 2], at, -0.7, 0).min(axis=1)


def falls(figure: Figure, moments: np.ndarray, probabilities: np.ndarray) -> Iterator[Episode]:
    """Each fall from its onset until the character stirs, and then its getting up."""
    height = figure.trunk_height
    braking = around(rate_of_change(figure.trunk_velocity[:, 2], RATE), moments, -0.4, 0)
    impacts = moments - samples(0.4) + braking.argmax(axis=1)
    down_until = 0
    for landing, impact, speed, probability in zip(
        moments.tolist(), impacts.tolist(), _speed(figure, moments), probabilities.tolist(), strict=True
    ):
        if landing < down_until:
            continue
        start = onset(figure, landing, down_until)
        down_until, risen = recovery(figure, landing)
        drop = (height[start : landing + 1].max() - height[landing:down_until].min()) * figure.size
        stay = "stays down" if risen is None else f"is down for {(down_until - landing) / RATE:.1f} s"
        reason = f"Drops {drop:.2g} m at up to {speed * figure.size:.2g} m/s, hits the ground and {stay}"
        finding = Finding(Label.NON_INTENTIONAL, "collapse", reason, probability)
        yield Episode(start, down_until, finding, impacts=(max(impact, start),))
        if risen is not None:
            lift = (height[risen - 1] - height[down_until - 1]) * figure.size
            reason = f"Lifts its trunk {lift:.2g} m in {(risen - down_until) / RATE:.1f} s by its own effort"
            yield Episode(down_until, risen, Finding(Label.INTENTIONAL, "get_up", reason, probability))


def lowerings(figure: Figure, moments: np.ndarray, probabilities: np.ndarray) -> Iterator[Episode]:
    """The descents to the ground that were judged meant."""
    height = figure.trunk_height
    before = around(height, moments, -1.5, 0)
    rebound = around(height, moments, 0, 1.0).max(axis=1) - height[moments]
    for index, (landing, speed) in enumerate(zip(moments.tolist(), _speed(figure, moments), strict=True)):
        drop = before[index].max() - height[landing]
        if drop < 2 * RISEN:
            continue
        start = max(landing - int(np.argmax(before[index, ::-1] > before[index].max() - SAGGING)), 0)
        ending = (
            f"is {rebound[index] * figure.size:.2g} m up again within a second"
            if rebound[index] > RISEN
            else "does not go limp"
            if speed > FALLING_SPEED
            else "slowly enough for its limbs to take the weight"
        )
        reason = f"Goes down {drop * figure.size:.2g} m at up to {speed * figure.size:.2g} m/s, and {ending}"
        finding = Finding(Label.INTENTIONAL, "controlled_descent", reason, float(1 - probabilities[index]))
        yield Episode(start, landing + 1, finding)

"""Name the actions in a clip."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..motion.clip import Clip
from ..motion.signals import lengths
from .curves import RATE, STILL, Sketch
from .episodes import PAUSE, Episode, find_episodes
from .features import measure
from .model import Model, Recogniser, load_model
from .movers import Mover, find_movers, flatten
from .result import Abstention, Action, Guess, Naming
from .vocabulary import MUTUAL

RUNNERS_UP = 3
NEGLIGIBLE = 0.1  # a chance of being alone, or of not being, that is not worth weighing
SAME_SIZE = 0.05  # the share by which two radii may differ
SHARPNESS = 0.7  # an episode that we cut is less telling than a whole example
FAINTEST = 0.12  # the least probability at which a verb is given
LEAD_IN = 0.0
FREQ = 1.0
LIMB_SHARE = 1.0  # limbs that move faster than this times the whole body are the action themselves

UNSURE = "No verb stands out"
STRANGE = "Unlike any motion that the model learned from"
LIMBS = "The action is in the limbs, and the model sees only the body's path"

Roles = tuple[int, ...]  # the agent, and its target if it has one


@dataclass(frozen=True, eq=False)
class _Reading:
    """The chance of each verb, with who does it, over some samples."""

    agent: int
    start: int
    stop: int
    chances: dict[tuple[str, Roles], float]
    doubt: str = ""

    @property
    def best(self) -> tuple[str, Roles]:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def probability(self) -> float:
        return max(self.chances.values(), default=0.0)


def name_actions(clip: Clip, model: Model | None = None) -> Naming:
    model = model or load_model()
    movers = find_movers(clip)
    episodes = find_episodes(movers)
    readings = _read(episodes, movers, model)
    named = _joined(_without_echoes([reading for reading in readings if not reading.doubt]))

    def frames(reading: _Reading) -> tuple[int, int]:
        first, last = (round(sample * clip.fps / RATE) for sample in (reading.start, reading.stop - 1))
        return clip.frame_start + first, clip.frame_start + last

    return Naming(
        source=clip.source,
        action=clip.action,
        fps=clip.fps,
        frame_start=clip.frame_start,
        frame_end=clip.frame_end,
        agents=tuple(body.name for body in clip.bodies),
        ranking=_ranking(_main_roles(movers, episodes), model),
        actions=tuple(_action(reading, movers, *frames(reading)) for reading in named),
        abstentions=tuple(
            Abstention(movers[reading.agent].name, *frames(reading), reading.doubt)
            for reading in _joined([reading for reading in readings if reading.doubt])
        ),
    )


def leading_roles(movers: Sequence[Mover]) -> list[Mover]:
    """Of two, the agent is the larger, as in the game. Of two alike, it is the one that moves farther."""
    if len(movers) == 2 and abs(np.log(movers[0].radius / movers[1].radius)) < SAME_SIZE:
        return sorted(movers, key=lambda mover: (not mover.acts, -_travel(mover)))
    return sorted(movers, key=lambda mover: (not mover.acts, -mover.radius))


def _main_roles(movers: Sequence[Mover], episodes: Sequence[Episode]) -> list[Mover]:
    """Who the clip as a whole is about."""
    if len(movers) <= 2:
        return leading_roles(movers)
    time: Counter[Roles] = Counter()
    for episode in episodes:
        others = (episode.other,) if episode.other is not None and episode.engagement > 0.5 else ()
        time[episode.agent, *others] += episode.stop - episode.start
    return [movers[index] for roles, _ in time.most_common(1) for index in roles]


def _ranking(cast: Sequence[Mover], model: Model) -> tuple[Guess, ...]:
    if len(cast) not in model.recognisers:
        cast = cast[:1]
    if len(cast) not in model.recognisers or not cast[0].acts or _is_in_the_limbs(cast[0], slice(None)):
        return ()
    recogniser, sketch = model.recognisers[len(cast)], flatten(cast).trimmed()
    if (abs(np.diff(sketch.points)) + abs(np.diff(sketch.headings))).sum() <= STILL:
        return ()
    (chances,) = recogniser.probabilities([sketch])
    return _guesses(dict(zip(recogniser.verbs, chances.tolist(), strict=True)))


def _read(episodes: Sequence[Episode], movers: Sequence[Mover], model: Model) -> list[_Reading]:
    """Weigh each episode as a lone action and as one with the other, by how engaged the two are."""
    readings = [_Reading(episode.agent, episode.start, episode.stop, {}) for episode in episodes]
    in_limbs = [_is_in_the_limbs(movers[episode.agent], episode.span) for episode in episodes]
    for count, recogniser in model.recognisers.items():
        weights = [episode.engagement if count == 2 else 1 - episode.engagement for episode in episodes]
        least = NEGLIGIBLE if count == 2 else 0.2 * (2 in model.recognisers)
        asked = [index for index, weight in enumerate(weights) if weight > least and not in_limbs[index]]
        if not asked:
            continue
        cases = [_case(episodes[index], movers, recogniser, count) for index in asked]
        roles, sketches, measures = zip(*cases, strict=True)
        chances = recogniser.probabilities(sketches, np.array(measures)) ** SHARPNESS
        chances *= recogniser.arrays["frequency"] ** FREQ
        chances /= chances.sum(axis=1, keepdims=True)
        familiar = recogniser.strangeness(np.array(measures)) <= recogniser.arrays["strangest"]
        for row in np.flatnonzero(familiar):
            keys = [(verb, roles[row]) for verb in recogniser.verbs]
            index = asked[row]
            readings[index].chances.update(zip(keys, (weights[index] * chances[row]).tolist(), strict=True))
    return [
        replace(
            r, doubt=LIMBS if limbs else STRANGE if not r.chances else UNSURE * (r.probability < FAINTEST)
        )
        for r, limbs in zip(readings, in_limbs, strict=True)
    ]


def _case(
    episode: Episode, movers: Sequence[Mover], recogniser: Recogniser, count: int
) -> tuple[Roles, Sketch, np.ndarray]:
    roles = (episode.agent,) if count == 1 or episode.other is None else (episode.agent, episode.other)
    sketch = flatten([movers[index] for index in roles], episode.span).trimmed()
    measures = measure(sketch)
    if len(roles) == 2 and movers[roles[1]].acts and recogniser.leads(measures) < 0:
        return roles[::-1], sketch.swapped(), measure(sketch.swapped())
    return roles, sketch, measures


def _is_in_the_limbs(mover: Mover, span: slice) -> bool:
    return mover.limbs is not None and mover.limbs[span].sum() / RATE > LIMB_SHARE * _travel(mover, span)


def _travel(mover: Mover, span: slice = slice(None)) -> float:
    return float(lengths(np.diff(mover.centre[span], axis=0)).sum())


def _without_echoes(readings: Sequence[_Reading]) -> list[_Reading]:
    """Two who both move each give a reading of what passes between them. Keep the surer."""
    taken: dict[frozenset[int], list[_Reading]] = defaultdict(list)
    for reading in sorted(readings, key=lambda reading: -reading.probability):
        rivals = taken[frozenset(reading.best[1])]
        shared = sum(max(min(reading.stop, r.stop) - max(reading.start, r.start), 0) for r in rivals)
        if shared < (reading.stop - reading.start) / 2:
            rivals.append(reading)
    return [reading for rivals in taken.values() for reading in rivals]


def _joined(readings: Sequence[_Reading]) -> list[_Reading]:
    """In order of time, with the same thing twice in a row made one."""
    joined: list[_Reading] = []
    latest: dict[object, int] = {}
    for reading in sorted(readings, key=lambda reading: (reading.start, reading.agent)):
        verb, roles = (reading.doubt, (reading.agent,)) if reading.doubt else reading.best
        key = verb, frozenset(roles) if verb in MUTUAL else roles
        if key in latest and reading.start - joined[latest[key]].stop < PAUSE * RATE:
            earlier = joined[latest[key]]
            surer = max(earlier, reading, key=lambda reading: reading.probability)
            joined[latest[key]] = replace(surer, start=earlier.start, stop=max(earlier.stop, reading.stop))
        else:
            latest[key] = len(joined)
            joined.append(reading)
    return joined


def _action(reading: _Reading, movers: Sequence[Mover], start: int, end: int) -> Action:
    agent, *target = (movers[index].name for index in reading.best[1])
    best, *others = _guesses({verb: chance for (verb, _), chance in reading.chances.items()})
    return Action(
        best.verb, agent, next(iter(target), None), start, end, best.probability, tuple(others[:RUNNERS_UP])
    )


def _guesses(chances: dict[str, float]) -> tuple[Guess, ...]:
    return tuple(Guess(*pair) for pair in sorted(chances.items(), key=lambda pair: -pair[1]))

"""Energy and labels over time, like the paper's figures 3 and 5 to 8."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ...formats.output import whole_file
from ...intent.analysis import analyze
from ...intent.result import LABEL_COLOURS, AgentResult, Label
from ...motion.clip import EARTH_GRAVITY, Clip, rigid_body
from .data import DataSet, Sample
from .rules import told

EXAMPLES = 3  # of each class
STAGES = {"C1": ("c2", "c3", "c4"), "C1+2": ("c3", "c4"), "C1+2+3": ("c4",), "C1+2+3+4": ()}


def two_jumps() -> Clip:
    """A ball that rests, jumps, rests and jumps again."""
    fps, speed, push_frames = 60, 3.0, 6
    push = np.arange(push_frames) / push_frames * speed
    flight = np.linspace(speed, -speed, round(2 * speed / EARTH_GRAVITY * fps) + 1)
    upwards = np.tile(np.concatenate([np.zeros(25), push, flight, -push[::-1], np.zeros(15)]), 2)
    height = np.maximum(np.cumsum(upwards) / fps, 0)
    centre = np.column_stack([np.cumsum(np.abs(upwards) > 0) / fps, 0 * height, height])
    return Clip((rigid_body("Ball", centre),), fps, len(centre))


def plot_concepts(path: Path) -> None:
    clip = two_jumps()
    bars = {name: analyze(clip, "paper", without).agents[0] for name, without in STAGES.items()}
    figure = Figure((7, 3), layout="constrained")
    _panel(figure, figure.add_gridspec()[0], "", clip, {**bars, "physics": analyze(clip).agents[0]})
    _save(figure, path)


def plot_examples(data: DataSet, path: Path) -> None:
    """Clips drawn at random, right or wrong. Where there are pairs, each row is one."""
    order = [data.samples[index] for index in np.random.default_rng(0).permutation(len(data.samples))]
    first_seen = {sample.pair: place for place, sample in reversed(list(enumerate(order)))}
    order.sort(key=lambda sample: first_seen[sample.pair])
    columns = [
        [s for s in order if s.label == label][:EXAMPLES]
        for label in (Label.INTENTIONAL, Label.NON_INTENTIONAL)
    ]
    figure = Figure((10, 5.5), layout="constrained")
    grid = figure.add_gridspec(EXAMPLES, 2)
    for column, samples in enumerate(columns):
        for row, sample in enumerate(samples):
            title = (
                f"{sample.pair if sample.path.suffix == '.json' else sample.path.stem}: {sample.label.text}"
            )
            _panel(figure, grid[row, column], title, sample.clip, _liveliest(sample))
    _save(figure, path)


def _liveliest(sample: Sample) -> dict[str, AgentResult]:
    """Each method's result for the agent that moves longest."""
    results = {method: analyze(told(sample, method), method).agents for method in ("paper", "physics")}
    index = np.argmax([agent.moving.sum() for agent in results["paper"]])
    return {method: agents[index] for method, agents in results.items()}


def _panel(figure: Figure, place: Any, title: str, clip: Clip, bars: Mapping[str, AgentResult]) -> None:
    rows = place.subgridspec(2, 1, height_ratios=(6, len(bars) + 0.3), hspace=0)
    curve = figure.add_subplot(rows[0])
    lanes = figure.add_subplot(rows[1], sharex=curve)
    agents: Sequence[AgentResult] = list(bars.values())
    curve.plot(np.arange(clip.frame_count) / clip.fps, agents[0].energy, color="0.15", linewidth=1)
    curve.set_title(title, loc="left", fontsize=9, parse_math=False)
    curve.set_ylabel("Energy, J/kg", fontsize=8)
    curve.tick_params(labelsize=8, labelbottom=False, bottom=False)
    colours = [[LABEL_COLOURS[Label(label)] for label in agent.labels()] for agent in agents]
    extent = (0, clip.frame_count / clip.fps, len(bars) - 0.5, -0.5)
    lanes.imshow(colours, aspect="auto", interpolation="nearest", extent=extent)
    lanes.hlines(np.arange(1, len(bars)) - 0.5, *extent[:2], color="white")
    lanes.set_yticks(range(len(bars)), list(bars))
    lanes.tick_params(labelsize=8)


def _save(figure: Figure, path: Path) -> None:
    patches = [Patch(color=colour, label=label.text) for label, colour in LABEL_COLOURS.items()]
    figure.legend(handles=patches, loc="outside upper right", ncols=3, frameon=False, fontsize=8)
    figure.supxlabel("Seconds", fontsize=8)
    with whole_file(path) as partial:
        figure.savefig(partial, dpi=85)

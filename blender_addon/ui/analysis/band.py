"""The coloured band for each agent in the Timeline and the Dope Sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import bpy
import numpy as np

from ..lanes import LANE_SOURCES, Lane, Span
from . import view, watcher
from .drawing import SHADE, Canvas, Triangles, frame_axis, set_text_size, text_width, write
from .view import View
from .widgets import ui_scale

# In pixels, at an interface scale of 1.
LANE, READABLE_LANE, THIN_LANE, TEXT, PADDING = 18, 12, 2, 11, 5
SCROLL_BAR, MARKER_ROW, RULER, RULER_EDGE = 12, 42, 23, 6
SHARE = 0.6  # of an editor's height at most, which leaves room for the keys
OPACITY, STALE_OPACITY = 0.9, 0.35


@dataclass(frozen=True)
class _Picture:
    key: Any
    triangles: Triangles | None
    texts: list[tuple[float, float, str]]


_pictures: dict[int, _Picture] = {}  # by region


def forget() -> None:
    _pictures.clear()


def agent_lanes(shown: View) -> list[Lane]:
    if "lanes" not in shown.drawn:
        shown.drawn["lanes"] = [
            Lane(agent.name, tuple(_span(list(run), shown) for _, run in groupby(agent.segments, _look)))
            for agent in shown.analysis.agents
        ]
    return shown.drawn["lanes"]


def _look(segment: Any) -> tuple[Any, bool]:
    return segment.label, segment.by_user


def _span(segments: list[Any], shown: View) -> Span:
    label, by_user = _look(segments[0])
    return Span(segments[0].start, segments[-1].end, shown.colours[label], label.text + " (yours)" * by_user)


def draw() -> None:
    context: Any = bpy.context
    scene, region = context.scene, context.region
    if not scene.intentionality.show_band or context.space_data.mode not in (
        "TIMELINE",
        "DOPESHEET",
        "ACTION",
    ):
        return
    shown = view.current(scene)
    agents = agent_lanes(shown) if shown else []
    extras = [lane for source in LANE_SOURCES for lane in source(scene)]
    if not agents and not extras:
        return
    scale = ui_scale(context)
    bottom, room = space_for_lanes(
        region.height, context.space_data.show_markers and scene.timeline_markers, scale
    )
    stale = watcher.stale_agents(scene)
    focus = shown.focus if shown else 0
    # The picture changes with zoom and pan, but not with the playhead. Lanes are compared by identity first.
    key = (agents, extras, focus, stale, frame_axis(region), region.width, region.height, bottom, scale)
    picture = _pictures.get(region.as_pointer())
    set_text_size(TEXT * scale)
    if picture is None or picture.key != key:
        placed = place(agents, extras, focus, room, scale)
        picture = _pictures[region.as_pointer()] = _Picture(
            key, *_paint(placed, stale, region, bottom, scale)
        )
    if picture.triangles:
        picture.triangles.draw()
    write(picture.texts)


def space_for_lanes(height: int, has_markers: bool, scale: float) -> tuple[float, float]:
    """Where the lanes start above the bottom, and how high they may be."""
    # The Timeline opens so low that the lanes need the ruler's lower edge, but they leave its numbers free.
    top = height - (RULER - RULER_EDGE) * scale
    bottom = (MARKER_ROW if has_markers and top > (MARKER_ROW + LANE) * scale else SCROLL_BAR) * scale
    room = min(
        max((height - RULER * scale - bottom) * SHARE, LANE * scale), max(top - bottom, RULER_EDGE * scale)
    )
    return min(bottom, top - room), room


def place(
    agents: Sequence[Lane], extras: Sequence[Lane], focus: int, room: float, scale: float
) -> list[tuple[Lane, float]]:
    """Each lane and its height, from the top. Where they don't all fit, the agent in focus comes first."""
    full, thin, count = LANE * scale, THIN_LANE * scale, len(agents) + len(extras)
    if count * READABLE_LANE * scale <= room:
        return [(lane, min(full, room // count)) for lane in (*agents, *extras)]
    first, rest = [*agents[focus : focus + 1], *extras], [*agents[:focus], *agents[focus + 1 :]]
    height = max(min(full, (room - min(len(rest), 3) * thin) // len(first)), thin)
    left = max(room - len(first) * height, 0)
    rest = rest[: int(left / thin)]
    return [*((lane, height) for lane in first), *((lane, left // len(rest)) for lane in rest)]


def _paint(
    placed: list[tuple[Lane, float]], stale: list[str], region: Any, bottom: float, scale: float
) -> tuple[Triangles | None, list[tuple[float, float, str]]]:
    first, zoom = frame_axis(region)
    canvas, texts = Canvas(), []
    top, padding = bottom + sum(height for _, height in placed), PADDING * scale
    bounds, colours, plates = [], [], []
    for lane, height in placed:
        low, opacity = top - height, STALE_OPACITY if lane.title in stale else OPACITY
        spans = [
            (max((span.start - first) * zoom, 0), min((span.end + 1 - first) * zoom, region.width), span)
            for span in lane.spans
            if span.end + 1 > first and (span.start - first) * zoom < region.width
        ]
        gap = 1 if height > 2 * THIN_LANE else 0
        bounds += [(left, low + gap, max(right, left + 1), top) for left, right, _ in spans]
        colours += [(*span.colour, opacity) for _, _, span in spans]
        if height >= int(READABLE_LANE * scale) and spans:
            baseline = low + (height - 0.65 * TEXT * scale) / 2
            title = lane.title + " (edited)" * (lane.title in stale)
            start = max(spans[0][0] - text_width(title) - 2 * padding, 0)
            clear = start + text_width(title) + 2 * padding
            plates.append((start, low + gap, clear, top))
            texts.append((start + padding, baseline, title))
            for left, right, span in spans:
                x = max(left, clear) + padding
                if right - x > TEXT * scale and right - x > text_width(span.text) + padding:
                    texts.append((x, baseline, span.text))
        top = low
    canvas.boxes(np.array(bounds), colours)
    canvas.boxes(np.array(plates), SHADE)
    return canvas.finish(), texts

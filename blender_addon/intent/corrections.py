"""Labels that the user has set by hand, laid over an analysis."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from . import verdicts
from .result import AgentResult, Analysis, EventKind, Label, Segment

USER_RULE = "user"


@dataclass(frozen=True)
class Correction:
    start: int
    end: int  # inclusive
    label: Label
    note: str = ""


Range = TypeVar("Range", Correction, Segment)


def erase(ranges: Iterable[Range], start: int, end: int) -> Iterator[Range]:
    """What is left of each range outside the frames from `start` to `end`."""
    for old in ranges:
        if old.end < start or old.start > end:
            yield old
            continue
        if old.start < start:
            yield replace(old, end=start - 1)
        if old.end > end:
            yield replace(old, start=end + 1)


def overlay(ranges: Iterable[Range], new: Range) -> tuple[Range, ...]:
    """The ranges in order, with `new` covering whatever was on its frames."""
    return tuple(sorted([*erase(ranges, new.start, new.end), new], key=lambda item: item.start))


def correct_agent(agent: AgentResult, corrections: Sequence[Correction]) -> AgentResult:
    """A later correction covers an earlier one. Frames outside the analysis are left out."""
    segments = agent.segments
    for correction in corrections:
        start, end = max(correction.start, segments[0].start), min(correction.end, segments[-1].end)
        if start <= end:
            reason = correction.note or "Relabelled by hand"
            segments = overlay(segments, Segment(start, end, correction.label, USER_RULE, reason, 1.0, True))
    return agent if segments is agent.segments else with_segments(agent, segments)


def correct(analysis: Analysis, corrections: Mapping[str, Sequence[Correction]]) -> Analysis:
    """Apply each agent's corrections, which are looked up by its name."""
    agents = tuple(correct_agent(agent, corrections.get(agent.name, ())) for agent in analysis.agents)
    return analysis if agents == analysis.agents else with_agents(analysis, agents)


def with_segments(agent: AgentResult, segments: tuple[Segment, ...]) -> AgentResult:
    verdict = verdicts.agent_verdict(segments, agent.is_character, agent.moving)
    impacts = [event.frame for event in agent.events if event.kind is EventKind.IMPACT]
    return replace(
        agent,
        segments=segments,
        verdict=verdict.label,
        summary=verdict.summary,
        confidence=verdict.confidence,
        events=verdicts.events(segments, agent.moving, impacts),
    )


def with_agents(analysis: Analysis, agents: tuple[AgentResult, ...]) -> Analysis:
    verdict, reason = verdicts.clip_verdict(agents, analysis.fps)
    return replace(analysis, agents=agents, verdict=verdict, reason=reason)

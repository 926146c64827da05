"""One piece of evidence about an object, and how much each kind counts."""

from dataclasses import dataclass

from ..result import Label

# Weights are about log odds. Physics cannot copy what a creature does, but a creature can coast and fall,
# so signs of drive count for more than signs of its absence.
PROOF = 8.0
STRONG = 5.0
FAIR = 3.0
HINT = 1.5
TRACE = 0.4

# What the evidence that follows must outweigh for the label to change where a cue starts.
AT_A_CONTACT = 0.2
AT_A_BREAK = 2.0  # setting off from rest, or going over an edge
IN_MID_MOTION = 7.0
WITHOUT_CAUSE = 9.0  # what drove itself and now coasts still means it

GAIN_RULES = ("self_propelled", "jump", "hop", "pumped")
DRIVE_RULES = (*GAIN_RULES, "steering", "braking", "hovering", "cruising")
CONTACT_RULES = ("struck", "pushed", "pulled", "carried")


@dataclass(frozen=True)
class Cue:
    start: int  # steps of the track
    stop: int
    rule: str
    weight: float
    reason: str  # with the measured evidence, and without the frame
    entry: float | None = None  # the cost of changing the label here, where it is not the usual one
    gain: float = 0.0  # m/s that a contact would have had to give; upward, for a jump

    @property
    def is_drive(self) -> bool:
        return self.rule in DRIVE_RULES

    @property
    def label(self) -> Label:
        return Label.INTENTIONAL if self.is_drive else Label.NON_INTENTIONAL


def ramp(value: float, none: float, full: float) -> float:
    """From 0 to 1 between two values, so that no cue appears all at once at a threshold."""
    return min(max((value - none) / (full - none), 0.0), 1.0)


def figure(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 10 else f"{float(f'{value:.2g}'):g}"

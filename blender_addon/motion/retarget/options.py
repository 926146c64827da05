"""What a user chooses about retargeting. Importing this is cheap, which the sidebar relies on."""

from dataclasses import dataclass
from enum import StrEnum

DEFAULT_FPS = 30.0  # Mixamo's own


class RootMotion(StrEnum):
    HIPS = "hips"
    IN_PLACE = "in-place"
    ROOT = "root"


@dataclass(frozen=True)
class Options:
    fps: float = DEFAULT_FPS
    root_motion: RootMotion = RootMotion.HIPS
    pin_feet: bool = True

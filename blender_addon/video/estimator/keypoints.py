"""From a video to the lines of a keypoints file."""

import math
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from .background import Background
from .frames import Video, picture, shown_size
from .networks import Networks
from .tracker import Frame, Tracker

FORMAT = 1
MAX_RATE = 31  # Hz; faster footage is looked at on every second or third frame
MAX_PIXELS = 1280  # the longer side, beyond which even a distant person fills the network's crop


def keypoint_lines(video: Video, models: Path) -> Iterator[dict[str, Any]]:
    frames = video.frames()
    first = next(frames)
    size = shown_size(first)
    yield {"keypoints": FORMAT, "fps": video.fps, "size": size, "seconds": video.seconds}
    scale = max(max(size) / MAX_PIXELS, 1)
    working = (round(size[0] / scale), round(size[1] / scale))
    stride = math.ceil(video.fps / MAX_RATE)
    tracker, background = Tracker(Networks(models), video.fps / stride), Background(size)
    for index, decoded in enumerate(chain([first], frames)):
        if index % stride == 0:
            image = picture(decoded, working)
            fields = background.observe(image, (person.pose.pixels / working for person in tracker.people))
            if fields.get("cut"):
                fields["lines"] = background.lines(image)
            yield from (
                _line(frame, scale) for frame in tracker.add(Frame(image, {"frame": index, **fields}))
            )
    yield from (_line(frame, scale) for frame in tracker.finish())
    yield {"frames": index + 1, "plain": video.is_plain}


def _line(frame: Frame, scale: float) -> dict[str, Any]:
    people = {
        number: np.column_stack([pose.pixels * scale, pose.confidence, pose.metres]).round(3).tolist()
        for number, pose in frame.poses.items()
        if number not in frame.skipped
    }
    return {**frame.fields, "people": people}

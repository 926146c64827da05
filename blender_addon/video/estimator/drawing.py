"""Write footage again, upright and on an even clock, with marks on it if there are any."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np

from .frames import Video, picture, shown_size
from .marks import Marks


def draw_video(video: Video, marks_file: Path, out: str) -> Iterator[int]:
    """Yields the index of each frame that is written."""
    frames = video.frames()
    first = next(frames)
    width, height = (length + length % 2 for length in shown_size(first))  # as H.264 needs
    with np.load(marks_file) as arrays:
        marks = Marks((width, height), **arrays) if arrays.files else None
    with av.open(out, "w", format="mp4") as file:
        rate = Fraction(video.fps).limit_denominator(1001)
        stream = file.add_stream(
            "libx264", rate, {"preset": "veryfast", "crf": "20"}, width=width, height=height
        )
        for index, frame in enumerate(chain([first], frames)):
            image = picture(frame, (width, height))
            if marks:
                image = image.copy()  # the decoder's frame may be shown again
                marks.paint(image, index)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            yield index
        file.mux(stream.encode())

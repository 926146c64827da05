"""A video file as upright pictures on an even clock."""

from collections.abc import Iterator

import av
import numpy as np

MISSING_END = 0.5  # s; headers overstate a whole file's length by a few frames at most


class UnreadableVideoError(Exception):
    """Its text is the message for the user."""


class Video:
    def __init__(self, path: str) -> None:
        try:
            # A playlist that is named like a video must not reach the network.
            self._file = av.open(path, options={"protocol_whitelist": "file"})
        except av.FFmpegError:
            raise UnreadableVideoError("Not a video file, or one that is cut short") from None
        stream = self._file.streams.best("video")
        if stream is None or not (stream.guessed_rate or stream.average_rate):
            raise UnreadableVideoError("The file holds no moving picture")
        self._stream = stream
        self.fps = float(stream.average_rate or stream.guessed_rate)
        self.seconds = self._stated_length()
        self.is_plain = True  # so far: upright, and one frame to each tick

    def _stated_length(self) -> float:
        if self._stream.duration:
            return float(self._stream.duration * self._stream.time_base)
        # Matroska states it in a tag; the file's own length may be that of a longer sound track.
        parts = self._stream.metadata.get("DURATION", "0").split(":")
        return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))

    def frames(self) -> Iterator[av.VideoFrame]:
        """The nearest frame to each tick of `fps`, so a variable-rate file repeats some and drops others."""
        tick, last, shown = 0, 0.0, None
        for index, (time, frame) in enumerate(self._timed()):
            self.is_plain &= not frame.rotation and abs(time * self.fps - index) < 1
            while shown is not None and tick / self.fps < (last + time) / 2:
                yield shown
                tick += 1
            last, shown = time, frame
        # A screen recording may hold its last frame for long.
        held = float(shown.duration * shown.time_base) if shown and shown.duration else 0.0
        if shown is None or last + max(1 / self.fps, held) < self.seconds - MISSING_END:
            raise UnreadableVideoError(
                f"The video is cut short: it ends at {last:.1f} of {self.seconds:.1f} s"
            )
        yield shown

    def _timed(self) -> Iterator[tuple[float, av.VideoFrame]]:
        first, time = None, 0.0
        try:
            for index, frame in enumerate(self._file.decode(self._stream)):
                stamp = index / self.fps if frame.time is None else frame.time
                first = stamp if first is None else first
                time = stamp - first
                yield time, frame
        except av.FFmpegError:
            raise UnreadableVideoError(f"The video is cut short or damaged at {time:.1f} s") from None


def shown_size(frame: av.VideoFrame) -> tuple[int, int]:
    """Width and height as a player shows them: a phone stores its picture on its side."""
    return (frame.height, frame.width) if round(frame.rotation / 90) % 2 else (frame.width, frame.height)


def picture(frame: av.VideoFrame, size: tuple[int, int]) -> np.ndarray:
    """Upright RGB of that width and height."""
    turns = round(frame.rotation / 90)
    width, height = size[::-1] if turns % 2 else size
    pixels = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
    return np.ascontiguousarray(np.rot90(pixels, turns))

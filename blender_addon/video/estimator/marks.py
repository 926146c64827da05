"""The crosshairs and the label bar. They need only numpy, since Blender's review video draws them too."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# As shares of the picture's shorter side.
LANE, LANES, RADIUS, STROKE = 0.035, 0.15, 0.035, 0.007  # one agent's bar, all bars, and the crosshair
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Marks:
    size: tuple[int, int]
    points: np.ndarray  # (agents, frames, 2) pixels from the top left, and NaN where there is none
    colours: np.ndarray  # (agents, frames, 3) bytes
    accidents: np.ndarray  # (agents, frames) bool

    @cached_property
    def bar(self) -> np.ndarray:
        """A lane for each agent. Where frames or agents share a pixel, an accident among them shows."""
        agents, frames = self.accidents.shape
        height = max(round(min(self.size) * min(LANE * agents, LANES)), 1)
        lanes, columns = (
            np.arange(height) * agents // height,
            np.arange(self.size[0]) * frames // self.size[0],
        )
        bar = self.colours[lanes[:, None], columns]
        if self.accidents.any():
            shared = np.logical_or.reduceat(np.logical_or.reduceat(self.accidents, lanes), columns, axis=1)
            bar[shared] = self.colours[self.accidents][0]
        if height >= 4 * agents:
            bar[np.diff(lanes, prepend=-1) > 0] = BLACK
        return bar

    @cached_property
    def crosshair(self) -> tuple[np.ndarray, np.ndarray]:
        """The offsets, down and right, of the pixels of its outline and of its strokes."""
        radius, stroke = max(RADIUS * min(self.size), 7), max(STROKE * min(self.size) / 2, 1)
        reach = int(1.5 * radius) + 2
        down, right = np.abs(np.mgrid[-reach : reach + 1, -reach : reach + 1])
        arms = np.maximum(np.minimum(down, right), np.maximum(down, right) - 1.5 * radius + stroke)
        away = np.minimum(arms, np.abs(np.hypot(down, right) - radius))
        return np.argwhere(away < stroke + 1) - reach, np.argwhere(away < stroke) - reach

    def paint(self, image: np.ndarray, frame: int) -> None:
        """Draw on RGB bytes whose first row is the top one."""
        for point, colour in zip(self.points[:, frame], self.colours[:, frame], strict=True):
            if (np.abs(point) < 2 * max(self.size)).all():
                for offsets, ink in zip(self.crosshair, (WHITE, colour), strict=True):
                    pixels = offsets + point[::-1].astype(int)
                    rows, columns = pixels[((pixels >= 0) & (pixels < image.shape[:2])).all(axis=1)].T
                    image[rows, columns] = ink
        bar = image[-len(self.bar) :]
        bar[:] = self.bar
        now, half = int((frame + 0.5) * self.size[0] / self.accidents.shape[1]), max(self.size[0] // 600, 1)
        bar[:, max(now - half, 0) : now + half] = WHITE

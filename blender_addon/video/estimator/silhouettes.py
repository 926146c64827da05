"""What differs from the empty room, under a camera that stands still.

The pose network fails on a body that lies along the line of sight, and then settles on a chair instead.
A silhouette still shows where that body is, and how low.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

WORKING_PIXELS = 128  # the longer side
CHANGED = 0.2  # of the picture's mean brightness; soft shadows and noise stay below it
NOISE = 8  # of 255, the least change that counts in the dark
FORGET = 20.0  # s in which the room takes in a moved chair; any sooner, and a passing limb leaves a ghost
SETTLE = 0.3  # s for which a place must be clear of people before it counts as empty
FLESH = 0.3  # of the joints' span: a margin round them that holds the whole body
SPECK = np.ones((2, 2), np.uint8)


def covered_by(people: Iterable[np.ndarray], shape: tuple[int, ...], margin: float = FLESH) -> np.ndarray:
    """A mask that is 1 on and around each set of joints."""
    mask = np.zeros(shape[:2], np.uint8)
    for joints in people:
        outline = cv2.convexHull(np.clip(joints, -max(shape), 2 * max(shape)).astype(np.int32))
        cv2.fillConvexPoly(mask, outline, 1)
        cv2.polylines(mask, [outline], True, 1, thickness=int(margin * np.ptp(outline, axis=0).max()) + 1)
    return mask


@dataclass(frozen=True, eq=False)
class Silhouettes:
    changed: np.ndarray  # a mask
    known: np.ndarray  # a mask of where the empty room has been seen
    scale: float  # of the masks against the picture

    def share_on_room(self, joints: np.ndarray) -> float:
        """How many of the joints that are in the picture lie where there is certainly nobody."""
        cells = np.floor(joints * self.scale).astype(int)
        x, y = cells[((cells >= 0) & (cells < self.known.shape[::-1])).all(axis=1)].T
        room = self.known & (1 - cv2.dilate(self.changed, None))
        return float(room[y, x].mean()) if len(x) else 1.0

    def box(self, joints: np.ndarray) -> tuple[np.ndarray, float]:
        """The two corners and the area of the largest silhouette that touches these joints."""
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(self.changed)
        touched = labels[covered_by([joints * self.scale], labels.shape, margin=0) == 1]
        overlap = np.bincount(touched[touched > 0], minlength=count)
        x, y, width, height, area = boxes[overlap.argmax()] / self.scale
        return np.array([(x, y), (x + width, y + height)]), area / self.scale * overlap.any()


class Room:
    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._empty = self._latest = self._known = self._clear_for = np.zeros(0, np.uint8)
        self._scale = 1.0

    def silhouettes(self, image: np.ndarray, camera_moved: bool) -> Silhouettes:
        self._scale = WORKING_PIXELS / max(image.shape)
        size = np.maximum(np.round(np.array(image.shape[1::-1]) * self._scale), 1).astype(int)
        self._latest = cv2.resize(cv2.resize(image, 2 * size), size).astype(np.float32)
        if camera_moved:
            self._empty, self._known = self._latest.copy(), np.zeros(self._latest.shape[:2], np.uint8)
            self._clear_for = np.zeros_like(self._known, int)
        exposure = np.median((self._latest[::4, ::4, 1] + 1) / (self._empty[::4, ::4, 1] + 1))
        difference = np.maximum.reduce(cv2.split(cv2.absdiff(self._latest, self._empty * float(exposure))))
        changed = (difference > max(NOISE, CHANGED * self._latest.mean())) & self._known
        return Silhouettes(cv2.morphologyEx(changed, cv2.MORPH_OPEN, SPECK), self._known, self._scale)

    def learn(self, people: Iterable[np.ndarray]) -> None:
        """Take in the latest picture, but for where these joints are."""
        free = 1 - covered_by((joints * self._scale for joints in people), self._known.shape)
        self._clear_for = (self._clear_for + 1) * free
        cv2.accumulateWeighted(self._latest, self._empty, 1, mask=1 - self._known)
        cv2.accumulateWeighted(self._latest, self._empty, 1 / (FORGET * self._fps), mask=free)
        self._known = self._known | (self._clear_for > SETTLE * self._fps)

    def forget(self, joints: np.ndarray) -> None:
        """Somebody is there, and may have been all along."""
        self._known = self._known & (1 - covered_by([joints * self._scale], self._known.shape))

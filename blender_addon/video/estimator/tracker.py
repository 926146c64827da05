"""Follow each person through a shot: into a fall, along the floor, and back to before they were noticed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, cycle
from typing import Any

import cv2
import numpy as np

from .networks import Networks, Pose, Region
from .silhouettes import Room, Silhouettes

MAX_PEOPLE = 8
PRESENT = 0.5  # the detector's score and the pose network's, as in MediaPipe
CLEAR = 0.6  # quality: right poses have about 0.85, and poses read into furniture under 0.55
BETTER = 0.05  # quality that another guess must gain to displace the pose that was followed
LOOK_ALONE, LOOK_AGAIN = 0.2, 0.5  # s between searches, with nobody in view and with somebody
LOOK_BACK = 1.0  # s of pictures that are kept, to follow a newcomer backwards
PATIENCE = 3.0  # s for which a lost person is looked for where they were last seen
# Degrees and scale. A body that tips over soon leaves the crop that was made for the frame before.
RETRIES = ((0, 1.3), (60, 1.1), (-60, 1.1), (120, 1.1), (-120, 1.1), (180, 1.1))
CALM = 0.6  # region sides a second, or about 1.4 m/s: slower joints are looked at on every other frame
CALM_RATE = 11.0  # Hz, the least that this may leave
RETRY_EVERY = 3  # frames, while a pose is unclear
SAME_PERSON = 0.1  # of a region's side: poses whose joints are this close on average are one person's
SILHOUETTE_AREAS = (0.3, 5.0)  # against the last clear pose: a smaller is a leftover, a larger is the light
SILHOUETTE_FILL = 0.8  # how much of a silhouette's box the joints span
SILHOUETTE_CONFIDENCE = 0.2


@dataclass(eq=False)
class Frame:
    image: np.ndarray
    fields: dict[str, Any]  # for the keypoints file
    poses: dict[int, Pose] = field(default_factory=dict)
    skipped: set[int] = field(default_factory=set)  # people whose pose is only that of the frame before
    silhouettes: Silhouettes = field(init=False)


@dataclass(eq=False)
class Person:
    number: int
    pose: Pose  # the latest
    missed: int = 0  # frames since the network last found them
    seen_at: int = 0  # on the tracker's clock
    is_calm: bool = False
    area: float = 0.0  # within their joints, when the pose was last clear


class Tracker:
    def __init__(self, networks: Networks, fps: float) -> None:
        self._networks, self._fps = networks, fps
        self._numbers = count(1)
        self._recent: deque[Frame] = deque()
        self._room = Room(fps)
        self._since_search = np.inf
        self._views = cycle(((0, 0), (90, 0), (0, -1), (-90, 0), (0, 1)))
        self._retries, self._clock = cycle(RETRIES), 0
        self.people: list[Person] = []

    def add(self, frame: Frame) -> Iterator[Frame]:
        """Take the next frame, and yield those that are now final."""
        if "cut" in frame.fields:
            yield from self.finish()
        camera_moved = any(key in frame.fields for key in ("cut", "move", "unsteady"))
        frame.silhouettes = self._room.silhouettes(frame.image, camera_moved)
        self._recent.append(frame)
        self._clock += 1
        for person in sorted(self.people, key=lambda person: (person.missed, -person.pose.quality)):
            self._follow(person, frame)
        self.people = [person for person in self.people if person.missed < PATIENCE * self._fps]
        self._since_search += 1 / self._fps
        everyone_is_seen = self.people and not any(person.missed for person in self.people)
        if self._since_search >= (LOOK_AGAIN if everyone_is_seen else LOOK_ALONE):
            self._search(frame)
        self._room.learn(person.pose.pixels for person in self.people)
        if len(self._recent) > LOOK_BACK * self._fps:
            yield self._recent.popleft()

    def finish(self) -> Iterator[Frame]:
        yield from self._recent
        self._recent.clear()
        self.people, self._since_search = [], np.inf

    def _follow(self, person: Person, frame: Frame) -> None:
        if person.is_calm and person.seen_at == self._clock - 1 and self._fps >= 2 * CALM_RATE:
            frame.poses[person.number] = person.pose
            frame.skipped.add(person.number)
            return
        region = person.pose.region
        pose = None if person.missed else self._look(frame, region)
        if pose is None or (pose.quality < CLEAR and self._clock % RETRY_EVERY == 0):
            other = self._look(frame, region.turned(*next(self._retries)))
            if other and (pose is None or other.quality > pose.quality + BETTER):
                pose = other
        # Among others, an unclear pose is often one person's head on another's legs.
        if pose and (pose.quality >= CLEAR or not person.missed or len(self.people) == 1):
            self._take_up(person, pose)
        else:
            person.missed += 1
            self._follow_silhouette(person, frame)

    def _follow_silhouette(self, person: Person, frame: Frame) -> None:
        """Press the last pose into the box of the silhouette that it touches."""
        last = person.pose
        box, area = frame.silhouettes.box(last.pixels)
        others = (other.pose.pixels.mean(axis=0) for other in self.people if other is not person)
        is_shared = any(((box[0] < middle) & (middle < box[1])).all() for middle in others)
        if not is_shared and SILHOUETTE_AREAS[0] * person.area < area < SILHOUETTE_AREAS[1] * person.area:
            centre, size = box.mean(axis=0), np.ptp(box, axis=0)
            shares = (last.pixels - last.pixels.min(axis=0)) / (np.ptp(last.pixels, axis=0) + 1e-6) - 0.5
            pose = replace(
                last,
                pixels=centre + shares * size * SILHOUETTE_FILL,
                confidence=np.full_like(last.confidence, SILHOUETTE_CONFIDENCE),
                region=Region(*centre, 1.5 * size.max(), last.region.angle),
            )
            if not _twins(pose, frame):
                person.pose = frame.poses[person.number] = pose

    def _look(self, frame: Frame, region: Region) -> Pose | None:
        pose = self._networks.pose(frame.image, region)
        is_furniture = pose.quality < CLEAR and frame.silhouettes.share_on_room(pose.pixels) > 0.5
        return None if pose.score < PRESENT or is_furniture or _twins(pose, frame) else pose

    def _search(self, frame: Frame) -> None:
        """The detector sees upright faces in a small picture, so searches take turns at other views."""
        height, width = frame.image.shape[:2]
        degrees, end = next(self._views)
        side = min(width, height, 0.7 * max(width, height)) if end else max(width, height)
        view = Region((width + end * (width - side)) / 2, (height + end * (height - side)) / 2, side)
        self._since_search = 0
        for region in self._networks.detect(frame.image, view.turned(degrees), PRESENT)[:MAX_PEOPLE]:
            clear = (pose for pose in frame.poses.values() if pose.quality >= CLEAR)
            if any(_apart(region, pose.region) < SAME_PERSON for pose in clear):
                continue
            # The detector's region is rough, so the pose is judged in its own.
            rough = self._networks.pose(frame.image, region)
            pose = self._networks.pose(frame.image, rough.region) if rough.score >= PRESENT else rough
            if pose.score >= PRESENT and pose.quality >= CLEAR and (person := self._whose(pose, frame)):
                self._take_up(person, pose)

    def _whose(self, pose: Pose, frame: Frame) -> Person | None:
        """Somebody lost or unclear who can be there, or else a new person, unless it is a known one again."""
        reach = {
            person: _apart(pose.region, person.pose.region) / (0.3 + person.missed / self._fps)
            for person in self.people
            if person.missed or person.pose.quality < CLEAR
        }
        if any(twin.quality >= CLEAR for twin in _twins(pose, frame)):
            return None
        if reach and min(reach.values()) < 1:
            return min(reach, key=reach.__getitem__)
        is_part = any(other.quality > pose.quality and _inside(pose, other) for other in frame.poses.values())
        if is_part or len(self.people) >= MAX_PEOPLE:
            return None
        self._room.forget(pose.pixels)
        self.people.append(Person(next(self._numbers), pose))
        return self.people[-1]

    def _take_up(self, person: Person, pose: Pose) -> None:
        *earlier, frame = self._recent
        moved = np.linalg.norm(pose.pixels - person.pose.pixels, axis=1).mean() / pose.region.side
        person.is_calm = pose.quality >= CLEAR and moved < CALM * (self._clock - person.seen_at) / self._fps
        person.pose, person.missed, person.seen_at = pose, 0, self._clock
        frame.poses[person.number] = pose
        if pose.quality < CLEAR:
            return
        person.area = cv2.contourArea(cv2.convexHull(pose.pixels.astype(np.float32)))
        for frame in reversed(earlier):
            if person.number in frame.poses or not (before := self._look(frame, pose.region)):
                break
            frame.poses[person.number] = pose = before


def _apart(one: Region, other: Region) -> float:
    return float(np.hypot(one.x - other.x, one.y - other.y) / max(one.side, other.side))


def _inside(pose: Pose, other: Pose) -> bool:
    """Whether most of the joints are in the other's box, as when a bent leg is taken for a small person."""
    within = (pose.pixels >= other.pixels.min(axis=0)) & (pose.pixels <= other.pixels.max(axis=0))
    return bool(within.all(axis=1).mean() > 0.5)


def _twins(pose: Pose, frame: Frame) -> list[Pose]:
    """The poses in the frame that show the same person."""
    return [
        other
        for other in frame.poses.values()
        if np.linalg.norm(pose.pixels - other.pixels, axis=1).mean()
        < SAME_PERSON * min(pose.region.side, other.region.side)
        or (pose.quality < CLEAR and _inside(pose, other))
    ]

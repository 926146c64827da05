"""Which way is up in a shot: where its upright edges meet, near where its standing people point."""

from collections.abc import Sequence

import numpy as np

from ..motion.signals import directions, lengths
from . import joints as figure
from .camera import Camera, facing
from .lifting import Sighting

LEVEL = np.array([0.0, -1.0, 0.0])  # up, on the axes of a level camera
PITCHES, ROLLS = np.radians(np.arange(-40, 71)), np.radians(np.arange(-30, 30.5, 1))
STRAIGHT = 0.95  # neck to ankles, against the same length along the bones
STANDING = np.radians(35)  # from the picture's up: a straight body that leans further is lying
# How far each witness may be off.
EDGE_DOUBT = np.radians(1.0)
BODY_ROLL_DOUBT, BODY_PITCH_DOUBT = np.radians(4), np.radians(12)
LEVEL_DOUBT = np.radians(30)
NETWORK_LEAN = np.radians(9)  # the pose network tips standing people towards the camera, as edges show
NOT_STANDING = 0.003  # the chance that none of those who seem to stand do
EDGE_WEIGHT = 6.0  # log odds for an upright edge as long as the picture


def levelling(edges: np.ndarray, start: int, people: Sequence[Sighting], camera: Camera) -> np.ndarray:
    """From the axes of the shot's first frame to a world with Z up, and Y ahead of the camera."""
    pitch, roll = (grid.ravel() for grid in np.meshgrid(PITCHES, ROLLS))
    ups = np.column_stack([np.cos(pitch) * np.sin(roll), -np.cos(pitch) * np.cos(roll), -np.sin(pitch)])
    score = -0.5 * (pitch**2 + roll**2) / LEVEL_DOUBT**2 + _body_score(ups, people, camera)
    ends = camera.rays(edges, np.full(len(edges), start))
    misses = ups @ directions(np.cross(ends[:, 0], ends[:, 1])).T
    weights = EDGE_WEIGHT * lengths(edges[:, 0] - edges[:, 1]) / min(camera.size)
    up = ups[np.argmax(score + np.exp(-0.5 * (misses / EDGE_DOUBT) ** 2) @ weights)]
    right = directions(np.cross((0, 0, 1), up))
    return np.stack([right, np.cross(up, right), up])


def _body_score(ups: np.ndarray, people: Sequence[Sighting], camera: Camera) -> np.ndarray:
    standing = [_standing(person, camera) for person in people]
    axes, sights = (
        np.concatenate([np.zeros((0, 3)), *(pair[index] for pair in standing)]) for index in (0, 1)
    )
    if not len(axes):
        return np.zeros(len(ups))
    some = slice(None, None, len(axes) // 100 + 1)
    sideways = directions(np.cross(sights[some], axes[some]))
    misses = (ups @ sideways.T / BODY_ROLL_DOUBT) ** 2
    if all(person.metres is not None for person in people):
        misses += (ups @ np.cross(axes[some], sideways).T / BODY_PITCH_DOUBT) ** 2
    # The frames vote, since someone who lies head away from a high camera looks upright too.
    return np.log(np.exp(-misses / 2).mean(axis=1) + NOT_STANDING)


def _standing(person: Sighting, camera: Camera) -> tuple[np.ndarray, np.ndarray]:
    """From the ankles to the neck, and the line of sight, on each frame where the person stands straight."""
    flat = np.pad(person.pixels, ((0, 0), (0, 0), (0, 1)))
    joints = flat if person.metres is None else person.metres
    chain = np.stack(
        [joints[:, part].mean(axis=1) for part in (figure.FEET, figure.KNEES, [figure.HIPS], [figure.NECK])]
    )
    axes = directions(chain[-1] - chain[0])
    is_straight = lengths(chain[-1] - chain[0]) > STRAIGHT * lengths(np.diff(chain, axis=0)).sum(axis=0)
    is_whole = person.confidence[:, figure.FEET].min(axis=1) > 0.3
    stands = (
        is_straight
        & is_whole
        & (person.trust > 0.5)
        & (directions(axes[:, :2]) @ LEVEL[:2] > np.cos(STANDING))
    )
    frames = person.frames[stands]
    views = camera.rotations[frames] @ facing(camera.rays(person.pixels[stands, :1], frames)[:, 0])
    cos, sin = np.cos(NETWORK_LEAN), np.sin(NETWORK_LEAN)
    straightened = axes[stands] @ np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    return np.einsum("fij,fj->fi", views, straightened), views[..., 2]

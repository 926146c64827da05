"""Small plays for shapes, whose action is known beforehand. Metres and radians, at 50 frames a second."""

import numpy as np

from intentionality.formats.shapes import NAMES, Recording, as_clip, write_recording


def seconds(length):
    return np.arange(round(length * 50)) / 50


def poses(x, y, angle=0.0):
    return np.column_stack(np.broadcast_arrays(x, y, angle)).astype(float)


def eased(time):
    share = time / time[-1]
    return share * share * (3 - 2 * share)


def hopping(length=4.0, height=0.6):
    time = seconds(length)
    return poses(0.8 * time - 2, height * abs(np.sin(5 * time)))


def spinning(length=3.0):
    time = seconds(length)
    return poses(0.3 * np.cos(12 * time), 0.3 * np.sin(12 * time), 12 * time)


def circling(length=5.0):
    """The first goes round the second."""
    turn = 4 * np.pi * eased(seconds(length))
    return poses(1.4 * np.cos(turn), 1.4 * np.sin(turn), turn), poses(0 * turn, 0)


def approaching(length=3.0):
    """The first comes up to the second."""
    share = eased(seconds(length))
    return poses(3 - 2 * share, 0.2 * share, 1.2 * share), poses(0 * share, 0)


def resting(track, before=0.0, after=0.0):
    return np.pad(track, [(round(before * 50), round(after * 50)), (0, 0)], mode="edge")


def wandering(rng, length):
    """Bouts of smooth random motion, with rests between."""
    count = round(length * 50)
    moving = np.repeat(rng.random(count // 100 + 1) < 0.6, 100)[:count, None]
    knots = rng.normal(0, 0.025, (count // 15 + 2, 3))
    steps = np.column_stack([np.interp(np.arange(count) / 15, range(len(knots)), each) for each in knots.T])
    path = rng.uniform(-2, 2, 3) + np.cumsum(steps * moving, axis=0)
    path[:, :2] = 2.5 * np.sin(path[:, :2] / 2.5)  # keeps it on the stage
    return path


def recording(*tracks, door=None):
    return Recording(dict(zip(NAMES, tracks, strict=False)), door)


def play(*tracks):
    return as_clip(recording(*tracks))


def save(path, *tracks, door=None):
    write_recording(path, recording(*tracks, door=door))
    return path


def told(naming):
    return [(action.verb, action.agent, action.target, action.start, action.end) for action in naming.actions]

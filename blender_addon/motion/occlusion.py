"""Fill in the joints that a capture missed."""

from dataclasses import replace

import numpy as np

from .anatomy import human_body
from .clip import Body


def fill_missing_joints(body: Body) -> Body:
    """A joint with confidence 0 moves straight between its nearest sightings."""
    skeleton = body.skeleton
    if skeleton is None or skeleton.confidence is None or skeleton.is_estimate or skeleton.confidence.all():
        return body
    seen = skeleton.confidence > 0
    frames = np.arange(len(seen))
    joints = skeleton.joints.copy()
    for joint in np.flatnonzero(seen.any(axis=0)):
        known = seen[:, joint]
        for axis in range(3):
            joints[:, joint, axis] = np.interp(frames, frames[known], joints[known, joint, axis])
    for joint in np.flatnonzero(~seen.any(axis=0)).tolist():
        # Never seen: it lies among the joints that it is connected to.
        linked = [other for other, parent in enumerate(skeleton.parents) if parent == joint]
        linked += [skeleton.parents[joint]] * (skeleton.parents[joint] >= 0)
        joints[:, joint] = joints[:, linked or [joint]].mean(axis=1)
    return human_body(body.name, replace(skeleton, joints=joints), body.gaps)

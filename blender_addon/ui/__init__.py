"""Panels, operators and overlays. Each feature registers and unregisters its own."""

import atexit
from types import ModuleType

from ..scene import compat
from . import analysis, library, verbs, video

FEATURES = (analysis, library, verbs, video)

_registered: list[ModuleType] = []


def register() -> None:
    for feature in FEATURES[len(_registered) :]:
        feature.register()
        _registered.append(feature)
    if compat.MUST_UNREGISTER_AT_EXIT:
        atexit.register(unregister)


def unregister() -> None:
    atexit.unregister(unregister)
    while _registered:
        _registered.pop().unregister()

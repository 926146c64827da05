"""Panels, operators and overlays. Each feature registers and unregisters its own."""

from . import analysis, library, verbs, video

FEATURES = (analysis, library, verbs, video)


def register() -> None:
    for feature in FEATURES:
        feature.register()


def unregister() -> None:
    for feature in reversed(FEATURES):
        feature.unregister()

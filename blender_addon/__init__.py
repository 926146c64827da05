"""Tell whether a motion was meant or happened to the mover. Importing this package needs no Blender."""

__version__ = "0.1.0"


def register() -> None:
    from . import ui

    ui.register()


def unregister() -> None:
    from . import ui

    ui.unregister()

"""Tell whether a motion was meant or happened to the mover. Importing this package needs no Blender."""

from importlib import import_module

__version__ = "0.1.0"


def register() -> None:
    import_module(".ui", __package__).register()


def unregister() -> None:
    import_module(".ui", __package__).unregister()

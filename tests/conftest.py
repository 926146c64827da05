import atexit
import os
import sys
from pathlib import Path

import pytest


def pytest_sessionfinish(session, exitstatus):
    """The wheels of Blender 4 crash or hang as Python shuts down, so leave before that."""
    bpy = sys.modules.get("bpy")
    if bpy and bpy.app.version < (5, 0, 0) and not bpy.app.binary_path:
        atexit.register(lambda: (sys.stdout.flush(), os._exit(exitstatus)))


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def data():
    """`data("mixamo")` is that data set's folder."""

    def folder(name):
        path = Path(os.environ.get("INTENTIONALITY_DATA", "data")) / name
        if not path.is_dir():
            pytest.skip(f"The {name} data set is not ours to ship: set INTENTIONALITY_DATA to its parent")
        return path

    return folder


@pytest.fixture(scope="session")
def real_blender():
    """The Blender program that INTENTIONALITY_BLENDER names."""
    if "INTENTIONALITY_BLENDER" not in os.environ:
        pytest.skip("Set INTENTIONALITY_BLENDER to a Blender program")
    return Path(os.environ["INTENTIONALITY_BLENDER"])


@pytest.fixture
def scene():
    """An empty scene in a fresh file."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene

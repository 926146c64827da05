"""Name actions in files and folders, or under `blender -b scene.blend -P` the open scene. See `--help`."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).resolve().parents[1] / "dev" / "launch.py"))["launch"]("verbs")

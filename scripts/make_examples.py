"""Build the example scenes: `blender -b -P scripts/make_examples.py -- scenes`."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).resolve().parents[1] / "dev" / "launch.py"))["launch"]("make-examples")

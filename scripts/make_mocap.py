"""Turn a folder of Mixamo downloads into the first paper's data set. `--help` lists the options."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).resolve().parents[1] / "dev" / "launch.py"))["launch"]("make-mocap")

"""Put a folder of clips on one character, and label them. See `--help`."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).resolve().parents[1] / "dev" / "launch.py"))["launch"]("retarget")

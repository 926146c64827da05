"""Write the first paper's tables and plots. `--help` lists the options."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).resolve().parents[1] / "dev" / "launch.py"))["launch"]("tables")

"""How long naming actions takes, beside how long Blender takes to start: `uv run benchmarks/verbs.py`.

Set INTENTIONALITY_BLENDER to time a real Blender; otherwise it is the bpy module that starts.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

from intentionality.commands.printing import print_table
from intentionality.formats.shapes import read_shapes
from intentionality.verbs.naming import name_actions

ROOT = Path(__file__).resolve().parents[1]
REPEATS = 7
FOLDER = 200  # five-second files


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def process(*command: object) -> Callable[[], object]:
    return lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)


def button(story: Path) -> float:
    import bpy

    import intentionality

    intentionality.register()
    bpy.ops.intentionality.import_stage(filepath=str(story))
    taken = seconds(bpy.ops.intentionality.name_actions)
    intentionality.unregister()
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "story", nargs="?", type=Path, help="a shape file (default: 90 s of three random shapes)"
    )
    puppets, rng = runpy.run_path(str(ROOT / "tests" / "puppets.py")), np.random.default_rng(0)

    def made(path: Path, length: float, shapes: int) -> Path:
        return puppets["save"](path, *(puppets["wandering"](rng, length) for _ in range(shapes)))

    blender = os.environ.get("INTENTIONALITY_BLENDER")
    start = (blender, "-b", "--factory-startup") if blender else (sys.executable, "-c", "import bpy")
    script = (sys.executable, ROOT / "scripts" / "verbs.py")
    with tempfile.TemporaryDirectory() as scratch:
        # Python compiles each module once for a user, so let it keep what it compiles here too.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {
            "PYTHONPYCACHEPREFIX": f"{scratch}/compiled",
            "INTENTIONALITY_CACHE": f"{scratch}/cache",
        }
        story = parser.parse_args().story or made(Path(scratch, "story.txt"), 90, 3)
        long = made(Path(scratch, "long.txt"), 900, 3)
        short = [made(Path(scratch, "short", f"{index}.txt"), 5, 1 + index % 2) for index in range(FOLDER)]
        times = {
            "Blender starts and quits": seconds(process(*start)),
            "The story: command": seconds(process(*script, story)),
            "The story: Python": seconds(lambda: name_actions(read_shapes(story))),
            "15 minutes: Python": seconds(lambda: name_actions(read_shapes(long)), 1),
            "5 seconds: command": seconds(process(*script, short[1])),
            f"{FOLDER} files of 5 seconds: command": seconds(process(*script, short[0].parent, "--fresh"), 1),
            "The story: button": button(story),
        }
    first = next(iter(times.values()))
    print_table(
        ["", "Seconds", "Of Blender's start"], ([k, f"{t:.3f}", f"{t / first:.2f}"] for k, t in times.items())
    )


if __name__ == "__main__":
    main()

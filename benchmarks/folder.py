"""`evaluate` on a folder of FBX clips, against importing each and stepping through it with `frame_set`.

    uv run benchmarks/folder.py [FOLDER] [--sample N] [--copies N]

The loops only read each bone on each frame, and judge nothing. Every time includes the process's start.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil

EVALUATE = Path(__file__).resolve().parents[1] / "scripts" / "evaluate.py"
# Scripts and add-ons call the first. The second, in C++, came with Blender 4.5.
IMPORTERS = ("import_scene.fbx", "wm.fbx_import")


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    main_mb: float  # peaks
    worker_mb: float


def frame_set_loop(importer: str, folder: Path) -> None:
    import bpy

    group, name = importer.split(".")
    for path in sorted(folder.iterdir()):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        getattr(getattr(bpy.ops, group), name)(filepath=str(path))
        scene: Any = bpy.context.scene
        rig = next(obj for obj in scene.objects if obj.type == "ARMATURE")
        start, end = map(round, rig.animation_data.action.frame_range)
        joints = []
        for frame in range(start, end + 1):
            scene.frame_set(frame)
            joints.append([rig.matrix_world @ bone.head for bone in rig.pose.bones])


def measure(*arguments: object) -> Cost:
    before, main, worker = os.times(), 0, 0
    start = time.perf_counter()
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while True:
        try:
            main = max(main, process.memory_info().rss)
            worker = max([worker, *(child.memory_info().rss for child in process.children())])
            if code := process.wait(0.25):
                sys.exit(f"{arguments[0]} exited with {code}")
            break
        except (psutil.TimeoutExpired, psutil.NoSuchProcess):
            continue
    seconds, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, cpu, main / 2**20, worker / 2**20)


def fill(folder: Path, files: list[Path], count: int) -> Path:
    folder.mkdir()
    for number, file in enumerate(islice(cycle(files), count)):
        shutil.copyfile(file, folder / f"{number}.fbx")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips = Path(os.environ.get("INTENTIONALITY_DATA", "data"), "mixamo", "clips")
    parser.add_argument("folder", nargs="?", type=Path, default=clips)
    parser.add_argument(
        "--sample", type=int, default=370, help="clips, spread over the folder (default: 370)"
    )
    parser.add_argument(
        "--copies", type=int, default=3, help="times the sample for the memory run; 0 skips it"
    )
    parser.add_argument("--loop", choices=IMPORTERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.loop:
        return frame_set_loop(args.loop, args.folder)
    files = sorted(args.folder.glob("*.fbx")) or sys.exit(f"No FBX files in {args.folder}")
    count = min(args.sample, len(files))
    files = [files[index * len(files) // count] for index in range(count)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["INTENTIONALITY_CACHE"] = str(Path(scratch, "cache"))
        sample = fill(Path(scratch, "sample"), files, count)
        # As after an ordinary install, every process finds its modules compiled.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        one = fill(Path(scratch, "one"), files, 1)
        measure(EVALUATE, one)
        measure(__file__, one, "--loop", IMPORTERS[0])
        reports = ("--json", Path(scratch, "report.json"), "--csv", Path(scratch, "report.csv"))
        ours = measure(EVALUATE, sample, *reports[:2])
        rows = {"evaluate": ours, "evaluate again, unchanged": measure(EVALUATE, sample, *reports[:2])}
        rows |= {f"{name} and frame_set": measure(__file__, sample, "--loop", name) for name in IMPORTERS}
        print(
            f"{count} clips on {psutil.cpu_count()} cores".ljust(34), "seconds  CPU seconds  times evaluate's"
        )
        for name, cost in rows.items():
            ratio = cost.seconds / ours.seconds
            print(f"{name:34} {cost.seconds:7.1f}  {cost.cpu_seconds:11.1f}  {ratio:16.1f}")
        if args.copies:
            many = measure(EVALUATE, fill(Path(scratch, "many"), files, count * args.copies), *reports)
            print("\nFiles  seconds  main process MB  largest worker MB")
            for total, cost in ((count, ours), (count * args.copies, many)):
                print(f"{total:5}  {cost.seconds:7.1f}  {cost.main_mb:15.0f}  {cost.worker_mb:17.0f}")
    return None


if __name__ == "__main__":
    main()

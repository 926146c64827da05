"""Run the estimator's process, and keep the keypoints that it finds."""

import hashlib
import importlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .. import limits
from ..errors import InputError
from ..folders import cache_folder
from ..formats.output import whole_file
from . import environment
from .estimator import BAD_INPUT

KEEP_SECONDS = 90 * 24 * 3600  # since the last use; a minute of one person takes 1.3 MB

NEEDED_NEXT = ("scipy.linalg", "scipy.ndimage")  # loaded while the estimator works, and not after it

Progress = Callable[[float], None]  # told the share that is done; it may raise to stop the work


def estimate(video: Path, progress: Progress | None = None) -> Path:
    """The cached keypoints file. It is named after the video's bytes and the estimator's code."""
    if not video.is_file():
        raise InputError("There is no such file")
    limits.check_file(video)
    with video.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    for module in sorted(Path(__file__).with_name("estimator").glob("*.py")):
        digest.update(module.read_bytes())
    path = cache_folder() / "keypoints" / f"{digest.hexdigest()[:32]}-{environment.RECIPE}.jsonl"
    if not path.is_file():
        with whole_file(path) as partial:
            run_estimator("keypoints", video, environment.networks(), partial, progress=progress)
        _forget_old(path.parent)
    with suppress(OSError):
        path.touch()
    return path


def run_estimator(job: str, *paths: Path, progress: Progress | None = None) -> None:
    environment.set_up()
    # Without the caller's PYTHONPATH, and without bytecode in the add-on's folder.
    command = [environment.python(), "-E", "-B", "-m", "estimator", job, *(path.absolute() for path in paths)]
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, cwd=Path(__file__).parent, env=one_thread, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        try:
            for module in NEEDED_NEXT:
                importlib.import_module(module)
            for line in process.stdout or ():
                done, total = map(int, line.split())
                limits.check_size(max(done, total))
                if progress:
                    progress(done / max(done, total, 1))
        except BaseException:
            process.kill()
            raise
        if process.wait():
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2].strip()
            raise InputError(
                cause if process.returncode == BAD_INPUT else f"The pose estimator failed: {cause}"
            )


def _forget_old(folder: Path) -> None:
    with suppress(OSError):  # another process may be doing the same
        for path in folder.iterdir():
            if path.stat().st_mtime < time.time() - KEEP_SECONDS:
                path.unlink()

"""The largest input that is accepted. Readers check before they allocate."""

from pathlib import Path

from .errors import InputError

MAX_FRAMES = 1_000_000  # over 4 hours at 60 fps, and about Blender's own last frame
MAX_AGENTS = 2_000
MAX_POSES = 50_000_000  # frames times bones and objects, which is what memory grows with
MAX_TEXT_BYTES = 512 * 2**20  # CSV, JSON, BVH and shape files
MAX_FILE_BYTES = 16 * 2**30  # scenes and videos


def check_size(frames: int, agents: int = 1, parts: int = 1) -> None:
    """Refuse a job of `parts` bones and objects in all, over `frames`, that is past a limit."""
    for count, limit, what in (
        (frames, MAX_FRAMES, "frames"),
        (agents, MAX_AGENTS, "agents"),
        (frames * parts, MAX_POSES, "poses (frames times bones and objects)"),
    ):
        if count > limit:
            raise InputError(f"Too large: {count:,} {what}, and the limit is {limit:,}. Analyze it in parts")


def check_file(path: Path, limit: int = MAX_FILE_BYTES) -> None:
    size = path.stat().st_size
    if size > limit:
        raise InputError(f"Too large: {size / 2**20:,.0f} MB, and the limit is {limit // 2**20:,} MB")

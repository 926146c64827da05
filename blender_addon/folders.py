"""Where things are kept between runs: never beside the input, and never in the add-on's own folder."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("INTENTIONALITY_CACHE"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(base, "intentionality")

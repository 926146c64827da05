"""The stated limits, tried with the command's memory capped."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from intentionality import limits

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.slow


def capped(gigabytes, *paths):
    """The report's clips."""
    code = (
        f"import resource; resource.setrlimit(resource.RLIMIT_DATA, ({int(gigabytes * 2**30)},) * 2);"
        "from intentionality.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "evaluate", *paths, "--json", "r.json", "--jobs", "1"]
    subprocess.run(
        command, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}, stdout=subprocess.DEVNULL, check=True
    )
    return json.loads(Path("r.json").read_text())["clips"]


def write(name, rows):
    Path(name).write_text("time,agent,x,y,z\n" + "".join(rows))


def test_what_is_past_a_limit_is_refused_in_little_memory():
    write("frames.csv", (f"{time},a,0,0,0\n" for time in (0, 0.01, 0.02, 0.03, limits.MAX_FRAMES / 100)))
    write("agents.csv", (f"{t},{n},0,0,0\n" for n in range(limits.MAX_AGENTS + 1) for t in (0, 0.1)))
    write("poses.csv", (f"{t},{n},0,0,0\n" for n in range(1000) for t in (0, 0.01, 0.02, 0.03, 9000)))
    for name in ("bytes.csv", "bytes.json"):
        Path(name).touch()
        os.truncate(name, limits.MAX_TEXT_BYTES + 1)
    clips = capped(0.3, "frames.csv", "agents.csv", "poses.csv", "bytes.csv", "bytes.json")
    assert [clip["error"][:9] for clip in clips] == ["Too large"] * 5


def test_the_most_frames_fit_in_a_gigabyte():
    times = np.arange(limits.MAX_FRAMES) / 100
    write(
        "long.csv",
        (f"{t:.2f},a,{t:.2f},0,{z:.5f}\n" for t, z in zip(times.tolist(), (times / 5).tolist(), strict=True)),
    )
    assert capped(1, "long.csv")[0]["frame_end"] == limits.MAX_FRAMES


def test_the_most_agents_fit_in_a_gigabyte():
    write(
        "crowd.csv",
        (f"{k / 25},{n},{n},0,{k * k / 100}\n" for n in range(limits.MAX_AGENTS) for k in range(10)),
    )
    assert len(capped(1, "crowd.csv")[0]["agents"]) == limits.MAX_AGENTS

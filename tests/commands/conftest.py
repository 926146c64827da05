import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from intentionality import cli
from intentionality.batch import run

TIMES = np.arange(45) / 30
HEIGHTS = {"stone": 20 - 4.905 * TIMES**2, "rocket": 3 * TIMES**2, "still": 0 * TIMES}


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(Path("report.json").read_text())

    @property
    def verdicts(self):
        return {Path(clip["source"]).name: clip.get("verdict", "failed") for clip in self.report["clips"]}


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INTENTIONALITY_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def clips():
    """A folder with a falling stone, a rising rocket and something still."""
    Path("clips").mkdir()
    for name, heights in HEIGHTS.items():
        rows = np.column_stack([TIMES, 0 * TIMES, 0 * TIMES, heights])
        np.savetxt(f"clips/{name}.csv", rows, delimiter=",", header="time,x,y,z", comments="")
    return Path("clips")


@pytest.fixture
def evaluate(capfd):
    """Runs the command, which writes report.json unless told otherwise."""

    def go(*arguments):
        capfd.readouterr()
        try:
            code = cli.main(["evaluate", "--json", "report.json", *map(str, arguments)])
        except SystemExit as stop:
            code = stop.code
        return Ran(code, *capfd.readouterr())

    return go


@pytest.fixture
def no_workers(monkeypatch):
    """For tests of what happens round the work, which need not wait for processes to start."""
    monkeypatch.setattr(run, "run_all", partial(run.run_all, in_process=True))

"""The project, installed as users install it, does its main job away from the checkout."""

import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def run(*command, cwd=None):
    subprocess.run(command, check=True, timeout=900, cwd=cwd)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_labels_a_scene(origin, repository, tmp_path):
    program = shutil.which("uv") or pytest.skip("Needs uv")
    # A version manager's shim for uv may work only inside the project.
    uv = partial(run, program, "--quiet", "--directory", tmp_path, cwd=repository)
    if origin == "wheel":
        uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, repository)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{repository.as_uri()}"
    uv("venv", "--python", sys.executable, "venv")
    uv("pip", "install", "--python", "venv", package)
    shutil.copy(repository / "scenes/figure.blend", tmp_path)
    command = next(Path("venv").glob("*/intentionality"))
    run(
        command,
        "evaluate",
        "figure.blend",
        "--json",
        "r.json",
        "--html",
        "r.html",
        "--otio",
        "r.otio",
        "--elan",
        "r.eaf",
    )
    assert json.loads(Path("r.json").read_text())["clips"][0]["verdict"] == "non_intentional"
    assert "non-intentional" in Path("r.html").read_text(encoding="utf-8")
    shutil.rmtree("venv")  # over a gigabyte

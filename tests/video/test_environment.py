import subprocess

import pytest

from intentionality.errors import InputError
from intentionality.video import environment


def test_a_failed_set_up_says_why_and_leaves_nothing_that_looks_ready(tmp_path, monkeypatch):
    failed = subprocess.CompletedProcess([], 1, "", "Looking\nERROR: No matching distribution\n")
    monkeypatch.setenv("INTENTIONALITY_ESTIMATOR", str(tmp_path))
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failed)
    with pytest.raises(InputError, match=r"could not be set up.*No matching distribution"):
        environment.set_up()
    assert not environment.is_ready()


def test_a_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("INTENTIONALITY_ESTIMATOR", str(tmp_path / "file"))
    with pytest.raises(InputError, match="could not be set up in"):
        environment.set_up()

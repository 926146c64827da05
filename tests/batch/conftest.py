import importlib
from pathlib import Path

import pytest


@pytest.fixture
def chores(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("INTENTIONALITY_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module("chores")

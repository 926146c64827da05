"""Functions for workers to run. They live apart from the tests because a worker imports them by name."""

import os
import time
from pathlib import Path

from intentionality.batch.task import depends_on, redo_next_time
from intentionality.errors import InputError


def misbehave(how):
    print("chatter")
    if how == "crash":
        os.abort()
    if how == "hang":
        time.sleep(600)
    if how == "refuse":
        raise InputError("Not a clip")
    if how == "bug":
        raise KeyError("oops")
    if how == "poison":
        os.environ["POISONED"] = "1"
    if how == "victim" and "POISONED" in os.environ:
        os.abort()
    return how


def meet(folder, name):
    """Returns only if the other call runs at the same time."""
    (folder / name).touch()
    while len(list(folder.iterdir())) < 2:
        time.sleep(0.01)
    return os.getpid()


def read_and_log(path, suffix=""):
    with path.with_name("calls.log").open("a") as log:
        log.write(path.name + "\n")
    text = path.read_text()
    if text.startswith("see "):
        depends_on(linked := path.with_name(text[4:]))
        text = linked.read_text() if linked.exists() else "missing"
    if text == "half done":
        redo_next_time()
    if text == "edit me":
        path.write_text("edited")
    if text == "refuse":
        raise InputError("Not a clip")
    return text + suffix


def hold_once(folder: Path, number):
    """The first call for number 3 says who runs it, and waits to be killed."""
    mark = folder / "held"
    if number == 3 and not mark.exists():
        (folder / "pids").write_text(f"{os.getpid()} {os.getppid()}")
        (folder / "pids").rename(mark)
        time.sleep(600)
    return number * number

"""The loop inside a worker process: calls come in on stdin, and outcomes go out on stdout."""

import faulthandler
import os
import pickle
import shutil
import signal
from typing import Any

from .task import attempt

READY = b"intentionality worker ready\n"
ORPHAN_GRACE = 10.0  # s past the timeout, after which a stuck worker whose parent was killed ends itself


def serve(folder: str) -> None:
    """`folder` is this worker's own, for temporary files."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches us too, and the parent decides.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Blender's chatter goes to the log.
    try:
        replies.write(READY)
        while True:
            replies.flush()
            request, timeout = pickle.load(requests)
            faulthandler.dump_traceback_later(timeout + ORPHAN_GRACE, exit=True)
            replies.write(pickle.dumps(attempt(_call, request)))
            faulthandler.cancel_dump_traceback_later()
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # A killed parent cannot.
        os._exit(0)  # Some versions of bpy hang in an orderly exit.


def _call(request: bytes) -> Any:
    function, item = pickle.loads(request)
    return function(item)

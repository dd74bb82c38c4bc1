"""The main program of a worker process: run the tasks that arrive on a socket."""

import contextlib
import os
import pickle
import sys
import tempfile
import traceback
from multiprocessing.connection import Connection
from pathlib import Path


def _answer(task: bytes) -> bytes:
    try:
        function, argument = pickle.loads(task)
        return pickle.dumps((function(argument), None))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}:{place.lineno}"
        return pickle.dumps((None, f"{type(error).__name__}: {error} ({where})"))


def _serve(descriptor: int, scratch: str, import_path: list[str]) -> None:
    os.set_inheritable(descriptor, False)
    tempfile.tempdir = scratch
    sys.path[:] = import_path
    owner = Connection(descriptor)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            owner.send_bytes(_answer(owner.recv_bytes()))


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2], sys.argv[3:])

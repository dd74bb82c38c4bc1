"""Tasks for the executor's tests, in a module that is quick for a worker to import."""

import os
import signal
import threading
from pathlib import Path

_seen = []


def remember(value):
    print("noise")
    _seen.append(value)
    return os.getpid(), threading.current_thread() is threading.main_thread(), list(_seen)


def die_at_first(argument):
    tally, deaths = argument
    with Path(tally).open("a") as stream:
        stream.write("x")
    if len(Path(tally).read_text()) <= deaths:
        os.write(2, b"last words\n")
        os.kill(os.getpid(), signal.SIGKILL)
    return "survived"


def hang_at_first(card):
    if Path(card).exists():
        return "second try"
    Path(card).write_text(f"{os.getpid()} {os.getppid()}\n")
    return signal.pause()

"""Start, question and end the process that runs child.py."""

import contextlib
import marshal
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from savescum.errors import SavescumError
from savescum.runs.check.room import check_room
from savescum.support import replays
from savescum.support.scratch import ScratchFolder, is_lack_of_room, no_scratch

_FOLDER = Path(__file__).absolute().parent
_PRELOAD = "_outside.abi3.so"
# What the interpreter may need to start. Other variables, such as ROGUEOPTS, change the game.
_PASSED_ON = ("LD_LIBRARY_PATH", "PYTHONHOME")
_MEMORY_FOLDER = "/dev/shm"
_SCRATCH_BYTES = 16 * 2**20
# No fault of the game's sends these.
_SENT_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU)


class ReplayProcess:
    """It serves one replay, and must be closed."""

    def __init__(self, *also_writes_in: Path) -> None:
        root = _scratch_root()
        self._places = " or ".join(map(str, dict.fromkeys([root, *also_writes_in])))
        self._scratch = ScratchFolder(root)
        try:
            self._child = _start(self._scratch.path)
        except BaseException:
            self._scratch.cleanup()
            raise

    def send(self, message: dict[str, Any]) -> None:
        assert self._child.stdin is not None
        # A child that gave up early has still left its reason to be read.
        with contextlib.suppress(BrokenPipeError):
            marshal.dump(message, self._child.stdin)
            self._child.stdin.flush()

    def report(self, keys: int) -> dict[str, Any]:
        """What became of the game. Raises if the replay failed for a reason outside it."""
        tell = replays.reporter(keys)
        while isinstance(report := self._receive(), int):
            tell(report)
        status = report.get("status", 0)
        check_room(status, self._places)
        if is_lack_of_room(report.get("errno")):
            raise no_scratch(report["errno"], self._places)
        if -status in _SENT_FROM_OUTSIDE:
            raise SavescumError(f"the replay in plain nle was killed by signal {-status}")
        if "failure" in report:
            raise SavescumError(f"cannot replay in plain nle: {report['failure']}")
        return report

    def close(self) -> None:
        self._child.terminate()
        # Leaving the block closes the pipes, which fails if the child left a request unread.
        with self._scratch, contextlib.suppress(BrokenPipeError), self._child:
            pass

    def _receive(self) -> dict[str, Any] | int:
        assert self._child.stdout is not None
        try:
            message: dict[str, Any] | int = marshal.load(self._child.stdout)
        except EOFError:
            return {"failure": f"its process left no report (exit code {self._child.wait()})"}
        return message


def _start(scratch: Path) -> subprocess.Popen[bytes]:
    if not (_FOLDER / _PRELOAD).exists():
        raise SavescumError(f"{_FOLDER / _PRELOAD} is not built: install savescum with pip")
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    # LD_PRELOAD splits at spaces and colons, so it gets a name relative to the child's folder.
    environment |= {"LD_PRELOAD": f"./{_PRELOAD}", "TZ": "UTC0", "OPENBLAS_NUM_THREADS": "1"}
    # -S skips site-packages' start-up hooks; the child is told where packages are instead.
    # -B, since any write that finds no room ends the child.
    interpreter = [sys.executable, "-S", "-P", "-B"]
    search_path = [str(Path(entry).absolute()) for entry in sys.path]
    return subprocess.Popen(
        [*interpreter, "child.py", str(os.getpid()), scratch, *search_path],
        cwd=_FOLDER,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Out of reach of the terminal's Ctrl-C.
    )


def _scratch_root() -> Path:
    """In memory unless the user says otherwise: each change of level writes files."""
    if chosen := os.environ.get("TMPDIR"):
        return Path(chosen).absolute()
    if os.access(_MEMORY_FOLDER, os.W_OK):
        space = os.statvfs(_MEMORY_FOLDER)
        if space.f_bavail * space.f_frsize >= _SCRATCH_BYTES:
            return Path(_MEMORY_FOLDER)
    return Path("/tmp")

"""Any NetHack 3.6 binary, in a pseudo-terminal, with native/binary/repeatable.c preloaded."""

import contextlib
import ctypes
import os
import select
import subprocess
import termios
import tty
from pathlib import Path

from savescum.errors import InputError, SavescumError
from savescum.harness.backends.emulator import TERM, Emulator
from savescum.harness.backends.installation import find_binary, prepare_playground
from savescum.runs.check.room import check_room
from savescum.runs.run import Run
from savescum.seeing.terminal import COLUMNS, ROWS, Screen
from savescum.support import children
from savescum.support.scratch import ScratchFolder, writing_scratch

_PRELOAD = Path(__file__).absolute().with_name("_repeatable.abi3.so")
# Written each time the game asks for a key.
_WAITING = b"\x1b_key\x1b\\"
_SILENT_SECONDS = 30
_BYTES_PER_READ = 1 << 16
_PR_SET_NO_NEW_PRIVS = 38
_prctl = ctypes.CDLL(None).prctl


class BinaryTerminal:
    """Starts at the end of `run`. The engine may play another game from the same run."""

    def __init__(self, run: Run, binary: str) -> None:
        binary = find_binary(binary)
        self._emulator = Emulator()
        self._over = False
        self._partial_mark = b""
        with contextlib.ExitStack() as cleanup:
            playground = cleanup.enter_context(ScratchFolder())
            with writing_scratch(playground.parent):
                prepare_playground(playground, binary, run)
            self._log = playground / "xlogfile"
            self._keyboard, device = _open_terminal()
            cleanup.callback(os.close, self._keyboard)
            try:
                self._process = _launch(binary, run, playground, device)
                cleanup.callback(_stop, self._process)
            finally:
                os.close(device)
            self._exchange(b"", requests=1)
            if self._over:
                words = " ".join(self.screen().characters.decode("latin-1").split())
                raise InputError(f"{binary} did not start a game: {words:.200}")
            self.send(run.keys)
            self._cleanup = cleanup.pop_all()

    def send(self, keys: str) -> None:
        self._exchange(keys.encode("latin-1"), requests=len(keys))

    def screen(self) -> Screen:
        return self._emulator.screen()

    def is_over(self) -> bool:
        return self._over

    def to_run(self) -> None:
        return None

    def log_line(self) -> str:
        return self._log.read_text("latin-1")

    def close(self) -> None:
        self._over = True
        self._cleanup.close()

    def _exchange(self, keys: bytes, requests: int) -> None:
        """Type keys and read output until the game has asked for so many more, or has ended."""
        while requests > 0 and not self._over:
            writers = [self._keyboard] if keys else []
            readable, writable, _ = select.select([self._keyboard], writers, [], _SILENT_SECONDS)
            if not readable and not writable:
                raise SavescumError(
                    f"NetHack asked for no key in {_SILENT_SECONDS} s: it has hung, "
                    "or is not a dynamically linked build with the tty interface"
                )
            if writable:
                # If the game has gone, the read says so.
                with contextlib.suppress(OSError):
                    keys = keys[os.write(self._keyboard, keys) :]
            if readable:
                requests -= self._read()

    def _read(self) -> int:
        """How many keys the game asked for."""
        try:
            fresh = os.read(self._keyboard, _BYTES_PER_READ)
        except BlockingIOError:
            return 0
        except OSError:  # How Linux says that the other side is closed.
            fresh = b""
        self._over = not fresh
        if self._over:
            # The terminal closes only once the exit code is settled, so the kill cannot change it.
            check_room(_stop(self._process), self._log.parents[1])
        *pieces, last = (self._partial_mark + fresh).split(_WAITING)
        held = next(size for size in range(len(_WAITING))[::-1] if last.endswith(_WAITING[:size]))
        self._partial_mark = _WAITING[:held]
        self._emulator.feed(b"".join(pieces) + last[: len(last) - held])
        return len(pieces)


def _open_terminal() -> tuple[int, int]:
    """Every byte reaches the game as it is, as in the engine: none is a signal or is echoed."""
    keyboard, device = os.openpty()
    termios.tcsetwinsize(device, (ROWS, COLUMNS))
    output_modes = termios.tcgetattr(device)[tty.OFLAG]
    tty.setraw(device)
    modes = termios.tcgetattr(device)
    modes[tty.OFLAG] = output_modes
    termios.tcsetattr(device, termios.TCSANOW, modes)
    os.set_blocking(keyboard, False)
    return keyboard, device


def _launch(binary: str, run: Run, playground: Path, device: int) -> subprocess.Popen[bytes]:
    if not _PRELOAD.exists():
        raise SavescumError(f"{_PRELOAD} is not built: install savescum with pip")
    # LD_PRELOAD splits at spaces and colons, which the package's path may hold.
    preload = playground / _PRELOAD.name
    preload.symlink_to(_PRELOAD)
    environment = {
        "HOME": str(playground),
        "NETHACKOPTIONS": f"@{playground}/.nethackrc",
        "PATH": os.defpath,
        "SHELL": "/bin/false",  # The key `!` must not give a player a shell.
        "TERM": TERM,
        "TZ": "UTC0",
        "LD_PRELOAD": str(preload),
        "SAVESCUM_SEED": str(run.seed),
        "SAVESCUM_CLOCK": str(run.clock),
    }
    return subprocess.Popen(
        [binary, "-d", playground],
        stdin=device,
        stdout=device,
        stderr=device,
        env=environment,
        start_new_session=True,
        # A set-group-id game would ignore LD_PRELOAD, and in its own playground needs no group.
        preexec_fn=lambda: _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),  # noqa: PLW1509 (no locks)
    )


def _stop(process: subprocess.Popen[bytes]) -> int:
    children.kill(process)
    return process.wait()

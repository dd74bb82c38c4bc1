"""A process that keeps a long game open between calls from a shell, to spare each a replay.

It is only a cache. All is in the game's folder, so it may be killed at any moment.
"""

import contextlib
import hashlib
import json
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

from savescum.errors import InputError, SavescumError
from savescum.version import VERSION

# A few hundred intents. A shorter game replays in less time than Python takes to start.
LONG_TRAIL_BYTES = 256 << 10
_IDLE_SECONDS = 15 * 60
_REQUEST_SECONDS = 10
# Of requests. A keeper that was started before an upgrade is left to fall idle.
_FORMAT = 2


def call(folder: Path, verb: str, text: str = "", short: bool = False) -> str:
    """As `Seat.call`, through the game's keeper if it has or deserves one."""
    folder = folder.resolve()
    if (connection := _connect(folder)) is None and _is_long(folder):
        _start(folder)
        connection = _connect(folder)
    if connection is None:
        # Imported late: a call through a keeper needs neither the engine nor the skills.
        from savescum.harness.serving.seat import Seat

        with contextlib.closing(Seat(folder)) as seat:
            return seat.call(verb, text, short)
    with connection, connection.makefile("rb") as replies:
        try:
            connection.sendall(json.dumps([verb, text, short]).encode() + b"\n")
            kind, answer = json.loads(replies.readline())
        except (OSError, ValueError):
            raise SavescumError("the call was cut short: look before you send it again") from None
    if kind != "answer":
        raise (InputError if kind == "refusal" else SavescumError)(answer)
    return str(answer)


def _is_long(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        long = (folder / "trail.jsonl").stat().st_size >= LONG_TRAIL_BYTES
        return long and not (folder / "run.json").exists()
    return False


def _address(folder: Path) -> bytes:
    """An abstract socket: it has no file to go stale, and no limit on the folder's name."""
    identity = os.fsencode(f"{os.getuid()}:{VERSION}:{_FORMAT}:{folder}")
    return b"\0savescum-" + hashlib.sha256(identity).hexdigest().encode()


def _is_ours(connection: socket.socket) -> bool:
    """Such a socket has no permissions, so both sides check the other's user."""
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    _process, user, _group = struct.unpack("iII", credentials)
    return bool(user == os.getuid())


def _connect(folder: Path) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    if connection.connect_ex(_address(folder)) == 0 and _is_ours(connection):
        return connection
    connection.close()
    return None


def _start(folder: Path) -> None:
    """The socket listens before the keeper has started, so nobody has to wait for it."""
    with socket.socket(socket.AF_UNIX) as listener, contextlib.suppress(OSError):
        listener.bind(_address(folder))
        listener.listen()
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, folder],
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _serve(folder: Path, listener: socket.socket) -> None:
    from savescum.harness.serving.seat import Seat

    listener.settimeout(_IDLE_SECONDS)
    with contextlib.closing(Seat(folder)) as seat, contextlib.suppress(TimeoutError):
        while True:
            # A caller that has gone away loses its answer, and nothing else.
            with listener.accept()[0] as connection, contextlib.suppress(OSError, ValueError):
                if not _is_ours(connection):
                    continue
                connection.settimeout(_REQUEST_SECONDS)
                with connection.makefile("rb") as requests:
                    verb, text, short = json.loads(requests.readline())
                try:
                    reply = "answer", seat.call(verb, text, short)
                except (SavescumError, OSError) as error:
                    reply = "refusal" if isinstance(error, InputError) else "failure", str(error)
                if not seat.is_playing:
                    listener.close()
                connection.sendall(json.dumps(reply).encode() + b"\n")
            if not seat.is_playing:
                return


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), socket.socket(fileno=sys.stdin.fileno()))

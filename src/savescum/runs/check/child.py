"""The script that replays one run in plain nle: `child.py PARENT_PID SCRATCH SYS_PATH...`.

It reads a marshalled request from standard input, then batches of keys. To standard output it
writes the number of keys pressed, now and then, and at last a report, all marshalled. A report's
`error` is about the run, and its `failure` is about savescum or the machine.
It imports nothing of savescum, and expects native/plain to be preloaded.

It runs as two processes. The player holds the game, so it may crash or hang. The keeper
outlives it, to report such an end and to remove the scratch folder even if the parent is killed.
"""

from __future__ import annotations

import ctypes
import hashlib
import marshal
import os
import resource
import signal
import sys
import time
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

# Start-up is paid for every run, so typing, pathlib, shutil and tempfile are left unimported.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, BinaryIO

NLE_VERSION = "1.3.0"
SCREEN_SHAPE = (24, 80)
DESCRIPTIONS_SHAPE = (21, 79, 80)
# Where the core generator's isaac64_ctx lies within `rnglist` (rnd.c: struct rnglist_t).
CORE_RNG = slice(16, 16 + 4128)
# Among the integers of `program_state` (decl.h: struct sinfo).
DONE_HUP = 2
# "Shall I pick?" and "Is this ok?" (wintty.c: tty_player_selection).
QUESTIONS_OF_PICKING = 2
KEEPER_SIGNALS = {signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT}
PARENT_POLL_SECONDS = 0.2
KEYS_BETWEEN_COUNTS = 2048


def main(parent: int, scratch: str) -> None:
    # The game prints, so the report needs a descriptor of its own.
    channel = os.dup(1)
    os.dup2(2, 1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_BLOCK, KEEPER_SIGNALS)
    try:
        os.chdir(scratch)
        player = os.fork()
        if player == 0:
            try:
                send(channel, play(channel))
                os._exit(0)
            finally:
                os._exit(1)
        if status := outlive(player, parent):
            send(channel, {"status": status, "paniclog": read_log("paniclog")})
    finally:
        remove_folder(scratch)


def outlive(player: int, parent: int) -> int | None:
    """The player's exit code, or None if it had to be ended because nobody wants its report."""
    while os.getppid() == parent:
        received = signal.sigtimedwait(KEEPER_SIGNALS, PARENT_POLL_SECONDS)
        if received and received.si_signo != signal.SIGCHLD:
            break
        ended, status = os.waitpid(player, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
    os.kill(player, signal.SIGKILL)
    os.waitpid(player, 0)
    return None


def play(channel: int) -> dict[str, Any]:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        nle_folder, pynethack = load_nle()
        furnish_playground(nle_folder)
        with open(os.dup(0), "rb") as inbox:
            # Before its windows are up, the game waits for Return on standard input.
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            library_path = os.path.join(nle_folder, "libnethack.so")
            report = replay(marshal.load(inbox), Keyboard(inbox, channel), pynethack, library_path)
    except OSError as error:
        report = {"errno": error.errno, "failure": str(error)}
    except (ImportError, MemoryError) as error:
        report = {"failure": str(error) or type(error).__name__}
    except Exception as error:  # Whatever went wrong, the parent is owed a report.
        report = {"error": str(error) or type(error).__name__}
    signal.setitimer(signal.ITIMER_REAL, 0)
    return report | {"paniclog": read_log("paniclog")}


class Keyboard:
    """The run's keys, as they arrive. Time spent waiting for more is not the replay's."""

    def __init__(self, inbox: BinaryIO, channel: int) -> None:
        self._inbox, self._channel = inbox, channel
        self._pressed = 0
        self.seconds_idle = 0.0
        self._batch = self._receive()

    def _receive(self) -> dict[str, Any]:
        signal.setitimer(signal.ITIMER_REAL, 0)
        batch: dict[str, Any] = marshal.load(self._inbox)
        signal.setitimer(signal.ITIMER_REAL, batch["time_limit"])
        return batch

    def __iter__(self) -> Iterator[int]:
        while True:
            keys = self._batch["keys"]
            for at in range(0, len(keys), KEYS_BETWEEN_COUNTS):
                if at:
                    os.write(self._channel, marshal.dumps(self._pressed + at))
                yield from keys[at : at + KEYS_BETWEEN_COUNTS]
            if self._batch["last"]:
                return
            self._pressed += len(keys)
            asked = time.perf_counter()
            self._batch = self._receive()
            self.seconds_idle += time.perf_counter() - asked


def load_nle() -> tuple[str, Any]:
    """nle's folder and its extension module, without the package, which imports Gymnasium."""
    package = PathFinder.find_spec("nle")
    if package is None or not package.submodule_search_locations:
        raise ImportError(f"needs nle {NLE_VERSION}, which is not installed")
    folder = package.submodule_search_locations[0]
    version = load_module("nle.version", folder).__version__
    if version != NLE_VERSION:
        raise ImportError(f"needs nle {NLE_VERSION}, found {version}")
    return folder, load_module("nle._pynethack", folder)


def load_module(name: str, folder: str) -> Any:
    spec = PathFinder.find_spec(name, [folder])
    if spec is None or spec.loader is None:
        raise ImportError(f"{name} is missing from {folder}")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def furnish_playground(nle_folder: str) -> None:
    """The game opens these files but never creates them (files.c: lock_file)."""
    os.symlink(os.path.join(nle_folder, "nethackdir", "nhdat"), "nhdat")
    os.mkdir("save")
    for name in ("perm", "record", "logfile", "xlogfile"):
        open(name, "x").close()


def replay(
    request: dict[str, Any], keyboard: Keyboard, pynethack: Any, library_path: str
) -> dict[str, Any]:
    buffers = observation_buffers(request)
    started = time.perf_counter()
    # PyDLL, because releasing the GIL would cost more than these calls do.
    outside = ctypes.PyDLL(None)
    outside.outside_begin(ctypes.c_uint64(request["seed"]), ctypes.c_long(request["clock"]))

    settings = (request[name] for name in ("options", "spawn_monsters", "fix_moon_phase"))
    game = bare_game = pynethack.Nethack(library_path, ".", *settings)
    # Unloading the game takes time and can crash, so it is never freed.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(game))
    if request["seeds"]:
        game.set_initial_seeds(*request["seeds"])
    if recording := request.get("recording"):
        game = load_module("recorder", os.path.dirname(__file__)).Recorder(game, **recording)
    game.set_buffers(**buffers)
    game.reset()
    library = ctypes.CDLL(library_path)
    # The birthday is set only once a hero exists (u_init.c: u_init).
    birthday, answers = ctypes.c_long.in_dll(library, "ubirthday"), 0
    while request["picks"] and answers < QUESTIONS_OF_PICKING and not (birthday or game.done()):
        bare_game.step(ord(" "))
        answers += 1
    if birthday.value != request["clock"]:
        raise RuntimeError(
            "NetHack did not start the game: impossible character or bad option value"
        )
    if recording:
        game.write_rows()
    outside.outside_attach(library.set_random, library.rn2)

    core_rng = memoryview((ctypes.c_char * CORE_RNG.stop).in_dll(library, "rnglist"))[CORE_RNG]
    digest = hashlib.sha256(core_rng)
    pressed = press_keys(request, keyboard, game, outside, digest.update, core_rng)
    screen = buffers.get("tty_chars")
    report = {
        "answers": answers,
        "pressed": pressed,
        "over": game.done(),
        "turns": ctypes.c_long.in_dll(library, "moves").value,
        "rng_digest": digest.hexdigest()[:16],
        "xlogfile": read_log("xlogfile"),
        "screen": None if screen is None else [bytes(row).decode("latin-1") for row in screen],
        "seconds": time.perf_counter() - started - keyboard.seconds_idle,
    }
    if recording:
        game.finish()
    if request.get("sanity_check"):
        check_sanity(library)
    return report


def observation_buffers(request: dict[str, Any]) -> dict[str, Any]:
    """Only those asked for, since numpy takes longer to import than a win takes to replay."""
    shapes = {"tty_chars": SCREEN_SHAPE} if request["screen"] else {}
    descriptions = {"screen_descriptions": DESCRIPTIONS_SHAPE} if request["describe"] else {}
    if not shapes and not descriptions:
        return {}
    import numpy as np

    return {name: np.zeros(shape, np.uint8) for name, shape in (shapes | descriptions).items()}


def press_keys(
    request: dict[str, Any],
    keyboard: Keyboard,
    game: Any,
    outside: ctypes.PyDLL,
    record: Callable[[memoryview], None],
    core_rng: memoryview,
) -> int:
    """Type keys until they or the game end, and return how many were typed."""
    tempered = request["rng"] == "tempered"
    announce = outside.outside_tempered_key if tempered else outside.outside_stock_key
    reseeds, step, is_over = dict(request["reseed"]), game.step, game.done
    index = -1
    for index, key in enumerate(keyboard):
        if index in reseeds:
            outside.outside_mix(ctypes.c_uint64(reseeds[index]))
            outside.outside_tempered_key(key)
        else:
            announce(key)
        step(key)
        record(core_rng)
        if is_over():
            break
    return index + 1


def check_sanity(library: ctypes.CDLL) -> None:
    """Outside its coroutine the game cannot wait for a key, so it is told that it has hung up."""
    (ctypes.c_int * (DONE_HUP + 1)).in_dll(library, "program_state")[DONE_HUP] = 1
    library.sanity_check()


def read_log(name: str) -> str:
    try:
        with open(name, encoding="latin-1", newline="") as log:
            return log.read()
    except FileNotFoundError:
        return ""


def send(channel: int, report: dict[str, Any]) -> None:
    with open(channel, "wb") as stream:
        marshal.dump(report, stream)


def remove_folder(top: str) -> None:
    for folder, _, files in os.walk(top, topdown=False):
        for name in files:
            os.unlink(os.path.join(folder, name))
        os.rmdir(folder)


if __name__ == "__main__":
    sys.path += sys.argv[3:]
    main(parent=int(sys.argv[1]), scratch=sys.argv[2])
    os._exit(0)

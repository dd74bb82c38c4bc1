"""Serve a game of the engine, and keep its seed to ourselves."""

import itertools
from typing import IO

import msgspec

from savescum.engine import timeline
from savescum.engine.rewindable import EngineRewindable
from savescum.errors import InputError
from savescum.nethack.character import parse_character
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run
from savescum.seeing.rewindable import Frame
from savescum.support.checks import as_type
from savescum.support.text import printable
from savescum.terminal.protocol import LONGEST_REQUEST, Request, Shown, Start

# An error may quote its request, and must still fit in a reply.
_LONGEST_ERROR = 400


class Server:
    def __init__(self, path: str, seed: int, clock: int) -> None:
        self._path, self._seed, self._clock = path, seed, clock
        self._game: EngineRewindable | None = None
        self._frames: dict[int, Frame] = {}
        self._numbers = itertools.count()

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> bool:
        """Until a timeline is kept, which gives True, or the requests end."""
        while line := requests.readline(LONGEST_REQUEST):
            if line.isspace() and not _is_cut(line):
                continue
            try:
                request = _request_in(line, requests)
                reply, is_kept = self._answer(request), request.keep is not None
            except (msgspec.DecodeError, InputError, UnicodeError, OSError) as problem:
                reply, is_kept = {"error": printable(f"{problem!s:.{_LONGEST_ERROR}}")}, False
            replies.write(msgspec.json.encode(reply) + b"\n")
            replies.flush()
            if is_kept:
                return True
        return False

    def _answer(self, request: Request) -> object:
        match msgspec.structs.astuple(request), self._game:
            case (Start() as start, None, None, None, None), None:
                self._game = EngineRewindable(self._new_run(start))
                return self._show(self._game.first)
            case (None, int(origin), str(keys), None, None), EngineRewindable() as game:
                if (highest := max(keys, default="")) > "\xff":
                    raise InputError(f"keys must be U+0000 to U+00FF, not {highest!a}")
                game.hold(self._frame(origin))
                return self._show(game.press(self._frame(origin), keys))
            case (None, None, None, list(numbers), None), EngineRewindable():
                for number in numbers:
                    self._frame(number)
                for number in set(numbers):
                    del self._frames[number]
            case (None, None, None, None, int(number)), EngineRewindable() as game:
                timeline.run_to(game.snapshot_of(self._frame(number))).save(self._path)
            case _:
                raise InputError("send `start` once, then `from` with `keys`, `forget` or `keep`")
        return {}

    def _new_run(self, start: Start) -> Run:
        if DEBUG_MODE in start.options:
            raise InputError("debug mode is not offered")
        # A character that the seed settled would give some of the seed away.
        fields = {"character": parse_character(start.character, 0), "rng": start.rng}
        secrets = {"seed": self._seed, "clock": self._clock}
        return as_type(fields | secrets | {"options": start.options}, Run)

    def _frame(self, number: int) -> Frame:
        if number not in self._frames:
            raise InputError(f"there is no frame {number}")
        return self._frames[number]

    def _show(self, frame: Frame) -> Shown:
        number = next(self._numbers)
        self._frames[number] = frame
        return Shown.of(number, frame.screen, frame.over)


def _is_cut(line: bytes) -> bool:
    return len(line) == LONGEST_REQUEST and not line.endswith(b"\n")


def _request_in(line: bytes, rest: IO[bytes]) -> Request:
    if not _is_cut(line):
        return msgspec.json.decode(line, type=Request)
    while _is_cut(rest.readline(LONGEST_REQUEST)):
        pass  # One request gets one reply, however long it is.
    raise InputError(f"a request must be shorter than {LONGEST_REQUEST:,} bytes")

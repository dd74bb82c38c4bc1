"""Another program's terminal, as a Rewindable."""

import contextlib
from collections.abc import Callable
from typing import Self

import msgspec

from savescum.errors import TerminalError
from savescum.seeing.rewindable import Frame, Rewindable
from savescum.terminal.pipe import Pipe
from savescum.terminal.protocol import Request, Shown, Start

# A request waits this long for its reply. The engine calls a key of 10 s a hang.
PATIENCE = 30.0
_FORGOTTEN_AT_ONCE = 256
# msgspec recurses through a field that it skips.
_UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)
_decode_frame = msgspec.json.Decoder(Shown).decode


class _Lease:
    """A frame's handle. When the search lets go of it, the terminal may too."""

    __slots__ = ("_ended", "number")

    def __init__(self, number: int, ended: list[int]) -> None:
        self.number, self._ended = number, ended

    def __del__(self) -> None:
        self._ended.append(self.number)


class RemoteTerminal(Rewindable):
    def __init__(
        self,
        command: str,
        patience: float = PATIENCE,
        is_hurried: Callable[[], bool] = lambda: False,
    ) -> None:
        """While `is_hurried` says so, as after a Ctrl-C, it has little patience."""
        self._pipe = Pipe(command, patience, is_hurried)
        self._held: set[int] = set()
        self._unneeded: list[int] = []
        self._first_press: tuple[Frame, str, Frame] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        with contextlib.closing(self._pipe):
            # Nonsense on the screen can trip whoever reads it.
            if isinstance(error, Exception) and not isinstance(error, TerminalError):
                self._spot_check()

    def start(self, character: str, rng: str, options: tuple[str, ...]) -> Frame:
        return self._frame(Request(start=Start(character, rng, list(options))))

    def press(self, frame: Frame, keys: str) -> Frame:
        if len(self._unneeded) >= _FORGOTTEN_AT_ONCE:
            self._spot_check()
            numbers, self._unneeded[:] = self._unneeded[:], []
            self._tell(Request(forget=numbers))
            self._held.difference_update(numbers)
        after = self._frame(Request(origin=_number_of(frame), keys=keys))
        self._first_press = self._first_press or (frame, keys, after)
        return after

    def keep(self, frame: Frame) -> None:
        self._spot_check()
        self._tell(Request(keep=_number_of(frame)))

    def _spot_check(self) -> None:
        """A terminal that has frozen, gone wild or stopped rewinding cannot repeat itself."""
        if self._first_press:
            frame, keys, once = self._first_press
            again = self._frame(Request(origin=_number_of(frame), keys=keys))
            if (again.screen, again.over) != (once.screen, once.over):
                raise TerminalError(
                    "the terminal does not go back: the same keys from the same frame "
                    "gave another screen"
                )

    def _frame(self, request: Request) -> Frame:
        reply = self._pipe.ask(msgspec.json.encode(request))
        try:
            shown = _decode_frame(reply)
            screen = shown.screen()
        except _UNREADABLE as problem:
            _object_in(reply)
            raise TerminalError(f"the terminal sent a bad frame: {problem!s:.200}") from None
        if shown.id in self._held:
            raise TerminalError(f"the terminal gave two frames the id {shown.id!s:.40}")
        self._held.add(shown.id)
        return Frame(screen, shown.over, _Lease(shown.id, self._unneeded))

    def _tell(self, request: Request) -> None:
        if _object_in(reply := self._pipe.ask(msgspec.json.encode(request))):
            raise TerminalError(f"the terminal sent {_quoted(reply)} in place of {{}}")


def _object_in(reply: bytes) -> dict[str, object]:
    """Raises if it is no JSON object, or is a refusal."""
    try:
        fields = msgspec.json.decode(reply, type=dict[str, object])
    except _UNREADABLE:
        raise TerminalError(f"the terminal sent {_quoted(reply)}, not a JSON object") from None
    if "error" in fields:
        raise TerminalError(f"the terminal refused: {fields['error']!s:.200}")
    return fields


def _quoted(reply: bytes) -> str:
    return repr(reply.decode(errors="replace")[:60])


def _number_of(frame: Frame) -> int:
    assert isinstance(frame.handle, _Lease)
    return frame.handle.number

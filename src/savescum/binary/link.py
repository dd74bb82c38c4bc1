"""One process of a program, and how to bring its game to any moment."""

import array
from collections.abc import Callable

from savescum.binary.code import code_of
from savescum.binary.holds import ROOT, Copies, Forks
from savescum.binary.moment import Alarm, Moment, Start, Trail
from savescum.binary.process import Process
from savescum.binary.program import Program
from savescum.binary.protocol import ENDING, PACKET_BYTES, WATCH, News, Order, records
from savescum.errors import SavescumError
from savescum.seeing.terminal import COLUMNS, Screen

_OFFSETS_PER_PACKET = 8192


class NoLuckError(SavescumError):
    """The program has no generator of a kind that is known."""


class Coverage:
    """It outlives any one process."""

    def __init__(self) -> None:
        self.unreached: set[int] = set()
        self.reached: list[int] = []


class Link:
    """Orders wait until one needs an answer. After any exception it can only be closed."""

    def __init__(
        self, program: Program, coverage: Coverage, *, forks: bool, hang_seconds: float
    ) -> None:
        code = code_of(program)
        self._program, self._coverage = program, coverage
        self.process = Process(program, forks=forks)
        self._holds = Forks() if forks else Copies()
        self._live: Trail | None = None
        self._command_depth = self._depth = 0
        self._orders = Order.WATCH.of(
            WATCH.pack(round(hang_seconds * 1000), *code.impossible, *code.panic)
        )
        offsets = array.array("I", coverage.unreached)
        for at in range(0, len(offsets), _OFFSETS_PER_PACKET):
            self._exchange(Order.PLANT.of(offsets[at : at + _OFFSETS_PER_PACKET].tobytes()))
        self._orders += Order.HOLD.of_number(ROOT)

    def learn_command_prompt(self) -> None:
        """The game is at it. The depth of the stack tells it from every other prompt."""
        self._command_depth = self._depth

    def go_to(self, moment: Moment | None, opening: Callable[[Start], bytes]) -> None:
        """None is the moment before `main`."""
        trail = wanted = moment.trail if moment else None
        if trail and trail is self._live:
            return
        events, slot = [], None
        while trail and (slot := self._holds.slot_of(trail)) is None:
            events.append(trail.event)
            trail = trail.earlier
        self._queue(self._holds.restore(slot or ROOT))
        for event in reversed(events):
            if isinstance(event, Start):
                self._queue(opening(event))
            elif isinstance(event, bytes):
                self._queue(Order.PRESS.of(event))
            else:
                self._queue(Order.RESEED.of_number(event))
        self._live = wanted
        if moment and events:
            self._flush()
            self.hold(moment)

    def hold(self, moment: Moment) -> None:
        """The game is at it."""
        moment.hold, order = self._holds.hold(moment.trail)
        self._queue(order)

    def read_file(self, name: str) -> bytes:
        return self._listen(self._exchange(Order.READ.of(f"{name}\0".encode())))[0][News.CONTENT]

    def advance(self, before: Moment | None, event: Start | bytes | int, order: bytes) -> Moment:
        """The game is at `before`."""
        packet = self._exchange(order)
        last = len(packet) - ENDING.size
        stage, pressed, depth, characters, colors, row, column, status = ENDING.unpack_from(
            packet, last
        )
        news, said, alarms = self._listen(packet) if last else ({}, (), ())
        if news and News.NO_LUCK in news:
            raise NoLuckError(f"no random number generator was found in {self._program.name}")
        if before and isinstance(event, bytes):
            event = (news.get(News.TYPED, event) if news else event)[: pressed - before.pressed]
        self._depth = depth
        self._live = trail = Trail(before.trail if before else None, event)
        screen = Screen(characters, colors, (row, column - (column == COLUMNS)))
        wants_command = depth == self._command_depth != 0
        hold = before and before.hold
        return Moment(trail, stage, pressed, wants_command, screen, said, alarms, hold, status)

    def _queue(self, order: bytes) -> None:
        if len(self._orders) > PACKET_BYTES // 4:
            self._flush()
        self._orders += order

    def _flush(self) -> None:
        # What a replay says again is not news, but the code that it reaches may be.
        self._listen(self._exchange(b""))

    def _exchange(self, order: bytes) -> bytes:
        orders, self._orders = self._orders + order, b""
        return self.process.exchange(orders)

    def _listen(self, packet: bytes) -> tuple[dict[int, bytes], tuple[str, ...], tuple[Alarm, ...]]:
        news: dict[int, bytes] = {}
        said, alarms = [], []
        for kind, content in records(packet[: -ENDING.size]):
            news[kind] = content
            if kind == News.SAID:
                said.append(message_in(content))
            elif kind == News.REACHED:
                reached = array.array("I", content)
                self._coverage.reached += reached
                self._coverage.unreached.difference_update(reached)
            elif News.IMPOSSIBLE <= kind <= News.STOPPED and content:
                alarms.append(self._alarm(kind, content.decode("latin-1"), news))
        return news, tuple(said), tuple(alarms)

    def _alarm(self, kind: int, text: str, news: dict[int, bytes]) -> Alarm:
        stack = array.array("I", news.pop(News.STACK, b""))
        if kind == News.STOPPED:
            return Alarm(News.STOPPED, text, self.process.take_errors(), stack)
        return Alarm(News(kind), text, news.pop(News.FORMAT, b"").decode("latin-1"), stack[1:])


def message_in(rows: bytes) -> str:
    """They end in --More--."""
    return " ".join(rows.decode("latin-1").removesuffix("--More--").split())

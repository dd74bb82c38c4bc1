"""Play any number of games of one program, from any of their moments."""

import array
import functools
import re
from collections.abc import Iterable

from savescum.binary.code import code_of
from savescum.binary.holds import ROOT, Copies, Forks
from savescum.binary.moment import Alarm, Moment, Start, Trail
from savescum.binary.process import Process
from savescum.binary.program import Program
from savescum.binary.protocol import PACKET_BYTES, STATUS, WATCH, News, Order, records
from savescum.binary.setting import opening_orders
from savescum.errors import InputError, SavescumError
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import DEFAULT_CLOCK, Run
from savescum.seeing.terminal import COLUMNS, ROWS, Screen
from savescum.support import replays

HANG_SECONDS = 10.0
ANYONE = "random-random-random-random"

_CELLS = ROWS * COLUMNS
_KEYS_PER_PACKET, _OFFSETS_PER_PACKET = 1024, 8192
_MOST_OPENING_KEYS = 12
_USER = "wizard"
# unixmain.c: wd_message
_REFUSAL = re.compile(r'Only user "([!-~]+)" may access debug')
_PAUSE = re.compile(rb"--More--|\(end\)|\(\d of \d\)|Hit \w+ to continue|\[yn")
# version.c: doextversion
_VERSION = re.compile(
    r"(?:Unix |Linux )?([A-Z][\w' -]*?) (?:Beta |Work-in-progress )?[Vv]ersion (\d[\w.-]*\w)"
)
# options.c: badoption, files.c: config_error_done
_BAD_OPTION = re.compile(rb"Bad syntax|\d errors? in |Bad option line")


class Host:
    """Each call takes a moment and returns the next. A snapshot is taken of one that is returned
    to, or held. If the process dies it is started again, and moments are found again by replay.
    """

    def __init__(
        self, program: Program, *, forks: bool = False, hang_seconds: float = HANG_SECONDS
    ) -> None:
        """With `forks`, as for any sanitizer's build, the game has its own heap and stack."""
        self.program, self.forks = program, forks or program.is_sanitized
        self._hang_seconds = hang_seconds
        self._process: Process | None = None
        self._live: Trail | None = None
        self._orders = b""
        self._unreached: set[int] = set()
        self._reached: list[int] = []

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = self._live = None

    @functools.cached_property
    def game(self) -> str:
        """Its name and version, as it gives them."""
        shown = self.press(self._first_command(()), b"#version\n")
        named = _VERSION.search(" ".join(shown.rows))
        return f"{named[1]} {named[2]}"[:60] if named else "an unnamed NetHack"

    def new_run(
        self, character: str, seed: int, options: Iterable[str] = (), clock: int = DEFAULT_CLOCK
    ) -> Run:
        return _blank(self.program, character, seed, options).replace(game=self.game, clock=clock)

    def begin(self, run: Run, *, spoils_freed: bool = False) -> Moment:
        """The moment before the run's first key."""
        if run.game_hash != self.program.sha256:
            theirs = f"{run.game} with the hash {run.game_hash:.12}" if run.game else "nle's build"
            raise InputError(
                f"the run is of {theirs}, but {self.program.name} is {self.game} with the hash "
                f"{self.program.sha256:.12}"
            )
        trail = Trail(None, Start(run.replace(keys="", reseed=()), spoils_freed))
        self._go_to(None)
        first = self._advance(None, trail, self._order_for(trail.event))
        if first.is_over or _BAD_OPTION.search(first.screen.characters):
            words = " ".join([*(it.text for it in first.alarms), *first.rows]).split()
            raise InputError(f"{self.program.name} did not start a game: {' '.join(words):.200}")
        return first

    def replay(self, run: Run, *, spoils_freed: bool = False) -> Moment:
        """The run's last moment, with all the alarms on the way."""
        moment, keys = self.begin(run, spoils_freed=spoils_freed), run.keys.encode("latin-1")
        alarms, done, report = list(moment.alarms), 0, replays.reporter(len(keys))
        for index, luck in (*run.reseed, (len(keys), None)):
            for at in range(done, index, _KEYS_PER_PACKET):
                report(at)
                moment = self.press(moment, keys[at : min(at + _KEYS_PER_PACKET, index)])
                alarms += moment.alarms
                if moment.is_over:
                    break
            done = index
            if moment.is_over:
                break
            if luck is not None:
                moment = self.reseed(moment, luck)
        moment.alarms = tuple(alarms)
        return moment

    def press(self, moment: Moment, keys: bytes) -> Moment:
        alarms: tuple[Alarm, ...] = ()
        for at in range(0, len(keys) or 1, _KEYS_PER_PACKET):
            stretch = keys[at : at + _KEYS_PER_PACKET]
            self._go_to(moment)
            moment = self._advance(moment, Trail(moment.trail, stretch), Order.PRESS.of(stretch))
            moment.alarms = alarms = alarms + moment.alarms
        return moment

    def type(self, moment: Moment, keys: bytes, dismissal: bytes = b" ") -> Moment:
        """As `press`, for up to 4,096 keys, and `dismissal` at each --More--."""
        self._go_to(moment)
        return self._advance(moment, Trail(moment.trail, keys), Order.TYPE.of(dismissal + keys))

    def reseed(self, moment: Moment, luck: int) -> Moment:
        """Fresh luck. It takes the place of any that was given since the last key."""
        self._go_to(moment)
        return self._advance(moment, Trail(moment.trail, luck), Order.RESEED.of_number(luck))

    def hold(self, moment: Moment) -> Moment:
        """A hint that it will be returned to."""
        if self._process and self._holds.is_eager:
            self._go_to(moment)
            self._hold(moment)
        return moment

    def read_file(self, moment: Moment, name: str) -> str:
        """The start of one that the game has written, such as its xlogfile."""
        self._go_to(moment)
        news = dict(records(self._exchange(Order.READ.of(f"{name}\0".encode()))))
        return news[News.CONTENT].decode("latin-1")

    def plant(self, offsets: Iterable[int]) -> None:
        """Set a breakpoint at each. It starts the process again."""
        self._unreached = set(offsets)
        self.close()

    def take_reached(self) -> list[int]:
        reached, self._reached = self._reached, []
        return reached

    def _start(self) -> None:
        self._process = Process(self.program, forks=self.forks)
        self._holds = Forks() if self.forks else Copies()
        self._command_depth = self._depth = 0
        code, milliseconds = code_of(self.program), round(self._hang_seconds * 1000)
        self._orders = Order.WATCH.of(WATCH.pack(milliseconds, *code.impossible, *code.panic))
        offsets = array.array("I", self._unreached)
        for at in range(0, len(offsets), _OFFSETS_PER_PACKET):
            self._exchange(Order.PLANT.of(offsets[at : at + _OFFSETS_PER_PACKET].tobytes()))
        self._orders += Order.HOLD.of_number(ROOT)
        self._first_command(())

    def _first_command(self, options: Iterable[str]) -> Moment:
        """It also learns that prompt, by the depth of the game's stack."""
        moment, said = self.begin(_blank(self.program, ANYONE, 0, options)), []
        for _ in range(_MOST_OPENING_KEYS):
            said.append(moment.rows[0])
            if not (pause := _PAUSE.search(moment.screen.characters)):
                self._command_depth, moment.said = self._depth, tuple(said)
                return moment
            moment = self.press(moment, b" " if pause[0] == b"--More--" else b"\x1b")
        words = " ".join(" ".join(moment.rows).split())
        raise InputError(f"{self.program.name} did not start a game: {words:.200}")

    @functools.cached_property
    def _debugger(self) -> str:
        """Before 3.6 only one user may debug, and the game says who."""
        with Host(self.program) as other:
            other._debugger = _USER
            refusal = _REFUSAL.search(" ".join(other._first_command([DEBUG_MODE]).said))
        return refusal[1] if refusal else _USER

    def _go_to(self, moment: Moment | None) -> None:
        """None is the moment before `main`."""
        if not self._process:
            self._start()
        trail = wanted = moment.trail if moment else None
        if trail and trail is self._live:
            return
        events, slot = [], None
        while trail and (slot := self._holds.slot_of(trail)) is None:
            events.append(trail.event)
            trail = trail.earlier
        self._live = None
        self._queue(self._holds.restore(slot or ROOT))
        for event in reversed(events):
            self._queue(self._order_for(event))
        self._live = wanted
        if moment and events:
            # What the replay says again is not news.
            self._listen(self._exchange(b""))
            self._hold(moment)

    def _hold(self, moment: Moment) -> None:
        moment.hold, order = self._holds.hold(moment.trail)
        self._queue(order)

    def _order_for(self, event: Start | bytes | int) -> bytes:
        if isinstance(event, Start):
            user = self._debugger if DEBUG_MODE in event.run.options else _USER
            return opening_orders(self.program, event, user)
        return Order.PRESS.of(event) if isinstance(event, bytes) else Order.RESEED.of_number(event)

    def _queue(self, order: bytes) -> None:
        if len(self._orders) > PACKET_BYTES // 4:
            self._listen(self._exchange(b""))
        self._orders += order

    def _exchange(self, order: bytes) -> bytes:
        assert self._process
        orders, self._orders = self._orders + order, b""
        try:
            return self._process.exchange(orders)
        except BaseException:
            # Even after Ctrl-C: an answer that comes late would be taken for the next.
            self.close()
            raise

    def _advance(self, before: Moment | None, trail: Trail, order: bytes) -> Moment:
        self._live = None
        news, said, alarms = self._listen(self._exchange(order))
        if News.NO_LUCK in news:
            raise SavescumError(f"no random number generator was found in {self.program.name}")
        stage, pressed, self._depth = STATUS.unpack(news[News.STATUS])
        if before and isinstance(trail.event, bytes):
            trail.event = news.get(News.TYPED, trail.event)[: pressed - before.pressed]
        shown = news[News.SCREEN]
        cursor = shown[-2], min(shown[-1], COLUMNS - 1)
        screen = Screen(shown[:_CELLS], shown[_CELLS:-2], cursor)
        wants_command = self._depth == self._command_depth != 0
        self._live = trail
        hold = before and before.hold
        return Moment(trail, stage, pressed, wants_command, screen, said, alarms, hold)

    def _listen(self, packet: bytes) -> tuple[dict[int, bytes], tuple[str, ...], tuple[Alarm, ...]]:
        assert self._process
        news: dict[int, bytes] = {}
        said, alarms = [], []
        for kind, content in records(packet):
            news[kind] = content
            if kind == News.SAID:
                said.append(" ".join(content.decode("latin-1").removesuffix("--More--").split()))
            elif kind == News.REACHED:
                reached = array.array("I", content)
                self._reached += reached
                self._unreached.difference_update(reached)
            elif kind in (News.IMPOSSIBLE, News.PANIC, News.STOPPED):
                alarms.append(self._alarm(kind, content.decode("latin-1"), news))
        return news, tuple(said), tuple(it for it in alarms if it.text)

    def _alarm(self, kind: int, text: str, news: dict[int, bytes]) -> Alarm:
        assert self._process
        stack = array.array("I", news.get(News.STACK, b""))
        if kind == News.STOPPED:
            return Alarm(News.STOPPED, text, self._process.take_errors(), stack)
        return Alarm(News(kind), text, news.get(News.FORMAT, b"").decode("latin-1"), stack[1:])


def _blank(program: Program, character: str, seed: int, options: Iterable[str]) -> Run:
    return Run(
        character=character, seed=seed, options=tuple(options), game="?", game_hash=program.sha256
    )

"""Play any number of games of one program, from any of their moments."""

import array
import dataclasses
import functools
import os
import weakref
from collections.abc import Callable, Iterable
from typing import TypeVar

from savescum.binary import opening
from savescum.binary.link import Coverage, Link, message_in
from savescum.binary.moment import Alarm, Moment, Start, Trail
from savescum.binary.process import LostError
from savescum.binary.program import Program
from savescum.binary.protocol import MOST_DISMISSALS, MOST_TYPED_KEYS, News, Order, Stage
from savescum.binary.setting import opening_orders
from savescum.errors import InputError
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import DEFAULT_CLOCK, Run
from savescum.seeing.terminal import COLUMNS
from savescum.support import replays

HANG_SECONDS = 10.0
ANYONE = "random-random-random-random"

_KEYS_PER_PACKET = 1024
_MOST_OPENING_KEYS = 12
_MESSAGE_ROWS = 4  # keyboard.c
_USER = "wizard"

_Result = TypeVar("_Result")


class Host:
    """Each call takes a moment and returns the next. A snapshot is taken of one that is returned
    to, or held. If the process dies it is started again, and moments are found again by replay.
    A key that kills that one too ends its timeline, as a crash.
    """

    def __init__(
        self, program: Program, *, forks: bool = False, hang_seconds: float = HANG_SECONDS
    ) -> None:
        """With `forks`, as for any sanitizer's build, the game has its own heap and stack."""
        self.program, self.forks = program, forks or program.is_sanitized
        self._hang_seconds = hang_seconds
        self._link: Link | None = None
        self._coverage = Coverage()
        self._fatal: weakref.WeakSet[Trail] = weakref.WeakSet()
        _hosts.add(self)

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.process.close()

    @functools.cached_property
    def game(self) -> str:
        """Its name and version, as it gives them."""
        return opening.name_in(self.press(self._first_command(()), b"#version\n"))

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
        start = Start(run.replace(keys="", reseed=()), spoils_freed)
        first = self._twice(None, Link.advance, None, start, self._opening(start))
        opening.check_began(self.program, run.character, first)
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
        if len(keys) > _KEYS_PER_PACKET:
            return self._in_stretches(moment, keys, b"", _KEYS_PER_PACKET)
        return self._offer(moment, keys, b"", Order.PRESS.of(keys))

    def type(self, moment: Moment, keys: bytes, dismissal: bytes = b" ") -> Moment:
        """As `press`, and `dismissal` at each --More--."""
        if len(keys) > MOST_TYPED_KEYS:
            return self._in_stretches(moment, keys, dismissal, MOST_TYPED_KEYS)
        return self._offer(moment, keys, dismissal, Order.TYPE.of(dismissal + keys))

    def reseed(self, moment: Moment, luck: int) -> Moment:
        """Fresh luck. It takes the place of any that was given since the last key."""
        if moment.is_over:
            return _with_no_news(moment)
        return self._twice(moment, Link.advance, moment, luck, Order.RESEED.of_number(luck))

    def hold(self, moment: Moment) -> Moment:
        """A hint that it will be returned to."""
        # A chain of forks is short, so it is spent only on moments that are returned to.
        if self._link and not self.forks and not moment.is_over:
            self._twice(moment, Link.hold, moment)
        return moment

    def read_file(self, moment: Moment, name: str) -> str:
        """The start of one that the game has written, such as its xlogfile."""
        if moment.trail in self._fatal:
            return ""
        return self._twice(moment, Link.read_file, name).decode("latin-1")

    def plant(self, offsets: Iterable[int]) -> None:
        """Set a breakpoint at each. It starts the process again."""
        self._coverage.unreached = set(offsets)
        self.close()

    def take_reached(self) -> list[int]:
        reached, self._coverage.reached = self._coverage.reached, []
        return reached

    def _offer(self, moment: Moment, keys: bytes, dismissal: bytes, order: bytes) -> Moment:
        if moment.stage != Stage.PLAYING:
            return _with_no_news(moment)
        try:
            return self._at(moment, Link.advance, moment, keys, order)
        except LostError:
            return self._one_by_one(moment, keys, dismissal)

    def _in_stretches(self, moment: Moment, keys: bytes, dismissal: bytes, size: int) -> Moment:
        said: list[str] = []
        alarms: list[Alarm] = []
        for at in range(0, len(keys), size):
            part = keys[at : at + size]
            moment = self.type(moment, part, dismissal) if dismissal else self.press(moment, part)
            said += moment.said
            alarms += moment.alarms
        return dataclasses.replace(moment, said=tuple(said), alarms=tuple(alarms))

    def _one_by_one(self, moment: Moment, keys: bytes, dismissal: bytes) -> Moment:
        """In a new process, as keyboard.c would, so that a key that kills it is known."""
        said: list[str] = []
        alarms: list[Alarm] = []
        pressed = dismissed = 0
        # If even this fails, no key is to blame.
        self._at(moment, Link.read_file, "")
        while not moment.is_over:
            row, column = moment.screen.cursor
            shown = moment.screen.characters[: row * COLUMNS + column]
            if dismissal and dismissed < MOST_DISMISSALS and shown.endswith(b"--More--"):
                said += [message_in(shown)] * (row < _MESSAGE_ROWS)
                key, dismissed = dismissal, dismissed + 1
            elif pressed < len(keys):
                key, pressed = keys[pressed : pressed + 1], pressed + 1
            else:
                break
            try:
                moment = self._at(moment, Link.advance, moment, key, Order.PRESS.of(key))
            except LostError as error:
                moment = _lost(moment, key, str(error))
                self._fatal.add(moment.trail)
            alarms += moment.alarms
        return dataclasses.replace(moment, said=tuple(said), alarms=tuple(alarms))

    def _twice(self, moment: Moment | None, act: Callable[..., _Result], *given: object) -> _Result:
        try:
            return self._at(moment, act, *given)
        except LostError:
            return self._at(moment, act, *given)

    def _at(self, moment: Moment | None, act: Callable[..., _Result], *given: object) -> _Result:
        """Bring the game to the moment, and call one of Link's methods."""
        try:
            link = self._link or self._start()
            link.go_to(moment, self._opening)
            return act(link, *given)
        except BaseException:
            # Even after Ctrl-C: an answer that comes late would be taken for the next.
            self.close()
            raise

    def _start(self) -> Link:
        link = Link(self.program, self._coverage, forks=self.forks, hang_seconds=self._hang_seconds)
        self._link = link
        # Not by `begin` and `press`, which would answer a loss by starting yet another process.
        start = Start(_blank(self.program, ANYONE, 0, ()), spoils_freed=False)
        link.go_to(None, self._opening)
        first = link.advance(None, start, self._opening(start))
        opening.check_began(self.program, ANYONE, first)
        self._past_pauses(first, lambda moment, key: link.advance(moment, key, Order.PRESS.of(key)))
        link.learn_command_prompt()
        return link

    def _first_command(self, options: Iterable[str]) -> Moment:
        return self._past_pauses(self.begin(_blank(self.program, ANYONE, 0, options)), self.press)

    def _past_pauses(self, moment: Moment, press: Callable[[Moment, bytes], Moment]) -> Moment:
        said = []
        for _ in range(_MOST_OPENING_KEYS):
            said.append(moment.rows[0])
            if moment.is_over:
                break
            if not (key := opening.key_for_pause(moment)):
                return dataclasses.replace(moment, said=tuple(said))
            moment = press(moment, key)
        raise opening.failure_to_start(self.program, moment)

    @functools.cached_property
    def _debugger(self) -> str:
        with Host(self.program) as other:
            other._debugger = _USER
            return opening.debugger_in(other._first_command([DEBUG_MODE]).said) or _USER

    def _opening(self, start: Start) -> bytes:
        user = self._debugger if DEBUG_MODE in start.run.options else _USER
        return opening_orders(self.program, start, user)


def _blank(program: Program, character: str, seed: int, options: Iterable[str]) -> Run:
    return Run(
        character=character, seed=seed, options=tuple(options), game="?", game_hash=program.sha256
    )


def _with_no_news(moment: Moment) -> Moment:
    return dataclasses.replace(moment, said=(), alarms=())


def _lost(before: Moment, key: bytes, cause: str) -> Moment:
    return dataclasses.replace(
        before,
        trail=Trail(before.trail, key),
        stage=Stage.CRASHED,
        pressed=before.pressed + 1,
        wants_command=False,
        alarms=(Alarm(News.STOPPED, cause, "", array.array("I")),),
    )


def _leave_processes_to_parent() -> None:
    """Two that shared a socket would take each other's answers."""
    for host in list(_hosts):
        host.close()


_hosts: weakref.WeakSet[Host] = weakref.WeakSet()
os.register_at_fork(after_in_child=_leave_processes_to_parent)

"""Another executable as a `Build`. All that is known of its game comes from the screen."""

import contextlib
import functools
import os
import re
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

from savescum.binary.characters import choose_character
from savescum.binary.host import ANYONE, Host
from savescum.binary.logs import logged_death
from savescum.binary.moment import Moment
from savescum.binary.program import Program, find_program
from savescum.binary.protocol import MOST_DISMISSALS, News, Stage
from savescum.binary.status import read_status
from savescum.engine.builds import Binary, Typist, replayed
from savescum.engine.reads import Terminal
from savescum.engine.views import Outcome, Prompt, PromptKind
from savescum.engine.views.state import outcome_after
from savescum.runs.options import option_name
from savescum.runs.run import DEFAULT_CLOCK, Run
from savescum.seeing.screen import windows
from savescum.seeing.terminal import COLUMNS, ROWS

# The turn is on the status line only if it is asked for.
WATCHING_OPTIONS = ("color", "time")

_MAP_ROWS = range(1, ROWS - 2)
_KINDS = {
    "choice": PromptKind.CHOICE,
    "item": PromptKind.CHOICE,
    "direction": PromptKind.CHOICE,
    "position": PromptKind.POSITION,
    "text": PromptKind.LINE,
}
_COUNT = "Count: "
# allmain.c: welcome
_WELCOME = re.compile(r"welcome to .*? You are an? (.*?)\.")
_GENDER = re.compile(r"\b(?:fe)?male ")

# One game runs at a time, as in the engine. A fork must not leave the lock with a lost thread.
_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


class ShownHero(NamedTuple):
    position: tuple[int, int]
    place: str
    depth: int
    hit_points: int
    max_hit_points: int
    experience_level: int
    experience: int
    turn: int


class Shown:
    """One moment of a game, and its snapshot too. It never changes."""

    def __init__(self, build: "Hosted", options: tuple[str, ...], moment: Moment) -> None:
        self.build, self.options, self.moment, self.is_counting = build, options, moment, False
        self._panic = next((it.text for it in moment.alarms if it.kind == News.PANIC), "")

    def followed_by(self, moment: Moment, *, is_counting: bool) -> "Shown":
        later = Shown(self.build, self.options, moment)
        # The game waits for keys between a panic and its end.
        later.is_counting, later._panic = is_counting, self._panic or later._panic
        return later

    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle a snapshot: send a Game or a Run")

    @property
    def terminal(self) -> Terminal:
        return Terminal._make(self.moment.screen)

    @functools.cached_property
    def hero(self) -> ShownHero:
        characters, _, (row, column) = self.moment.screen
        if row not in _MAP_ROWS:
            at = characters.find(b"@", _MAP_ROWS.start * COLUMNS, _MAP_ROWS.stop * COLUMNS)
            row, column = divmod(max(at, COLUMNS), COLUMNS)
        return ShownHero((column + 1, row - 1), *read_status(self.moment.status_line))

    @functools.cached_property
    def prompt(self) -> Prompt:
        waiting = self._waiting
        if self.moment.is_over:
            return Prompt(PromptKind.NONE, "")
        if self.moment.wants_command:
            is_counting = self.is_counting or self._text.startswith(_COUNT)
            return Prompt(PromptKind.OTHER if is_counting else PromptKind.COMMAND, "")
        if isinstance(waiting, windows.More | windows.Menu):
            is_more = isinstance(waiting, windows.More)
            return Prompt(PromptKind.MORE if is_more else PromptKind.MENU, "")
        if waiting is None:
            # Only the choice of a place leaves the cursor on the map.
            return Prompt(PromptKind.POSITION, "")
        is_extended = waiting.question.startswith("#")
        kind = PromptKind.EXTENDED_COMMAND if is_extended else _KINDS[waiting.kind]
        return Prompt(kind, waiting.question)

    @property
    def message(self) -> str:
        return "  ".join(self._messages)

    @property
    def outcome(self) -> Outcome:
        stage = self.moment.stage
        if stage in (Stage.PLAYING, Stage.HUNG):
            return Outcome.PLAYING if stage == Stage.PLAYING else Outcome.HUNG
        if self._panic:
            return Outcome.PANICKED
        return Outcome.CRASHED if self._fault else outcome_after(self._death)

    @property
    def cause(self) -> str | None:
        return (self._panic or self._fault or self._death) if self.moment.is_over else None

    def messages_since(self, before: "Shown", key: bytes) -> tuple[str, ...]:
        """What one key has brought, without what only stays on the top line or is echoed there."""
        kind, question = self.prompt
        if kind is PromptKind.EXTENDED_COMMAND or (kind is PromptKind.OTHER and key.isdigit()):
            return ()
        asked = before.prompt
        if asked.kind is PromptKind.LINE and kind is PromptKind.LINE and key not in b"\n\r\x1b":
            return ()
        if asked.question and kind is not PromptKind.MORE and not question:
            # The question keeps its row until a message replaces it.
            return () if self.message.startswith(asked.question[:40].rstrip()) else self._messages
        is_cleared = asked.kind in (PromptKind.COMMAND, PromptKind.OTHER, PromptKind.MORE)
        return self._messages if is_cleared or self._messages != before._messages else ()

    @functools.cached_property
    def _text(self) -> str:
        return self.moment.screen.characters.decode("latin-1")

    @functools.cached_property
    def _waiting(self) -> windows.More | windows.Menu | windows.Prompt | None:
        row, column = self.moment.screen.cursor
        if self.moment.wants_command or self.moment.is_over:
            return None
        return windows.waiting_for(self._text, row * COLUMNS + column)

    @functools.cached_property
    def _messages(self) -> tuple[str, ...]:
        waiting = self._waiting
        if isinstance(waiting, windows.More):
            return () if waiting.is_window else waiting.lines
        if isinstance(waiting, windows.Prompt) and waiting.kind != "position":
            return (waiting.question,)
        if isinstance(waiting, windows.Menu) or self.moment.is_over or self._text[0] == " ":
            return ()
        return windows.split_messages(self._text[:COLUMNS])

    @property
    def _fault(self) -> str:
        return next((it.text for it in self.moment.alarms if it.kind == News.STOPPED), "")

    @functools.cached_property
    def _death(self) -> str | None:
        with _lock:
            return logged_death(self.build.host, self.moment)


class HostedMachine:
    def __init__(self, now: Shown) -> None:
        self.now = now

    def press(self, keys: bytes, /) -> int:
        before = self.now
        keys = bytes(memoryview(keys))
        if not keys or before.moment.is_over:
            return 0
        with _lock:
            moment = before.build.host.press(before.moment, keys)
        # The first digit of a count shows nothing. With `number_pad` it moves the hero.
        is_counting = keys[-1:].isdigit() and not _has_number_pad(before.options)
        self.now = before.followed_by(moment, is_counting=is_counting)
        return moment.pressed - before.moment.pressed

    def reseed(self, value: int, /) -> None:
        before = self.now
        if not before.moment.is_over:
            with _lock:
                moment = before.build.host.reseed(before.moment, value)
            self.now = before.followed_by(moment, is_counting=before.is_counting)

    def snapshot(self) -> Shown:
        with _lock:
            self.now.build.host.hold(self.now.moment)
        return self.now

    def restore(self, snapshot: Shown, /) -> None:
        if not isinstance(snapshot, Shown):
            raise TypeError(f"expected a Snapshot, not {type(snapshot).__name__}")
        self.now = snapshot


class Hosted:
    def __init__(self, program: Program) -> None:
        self.host, self.binary = Host(program), str(program.found_at)

    def new_run(
        self, character: str, seed: int, options: Iterable[str], clock: int = DEFAULT_CLOCK
    ) -> Run:
        with _lock:
            # Run checks the seed before it is used to complete the character.
            run = self.host.new_run(ANYONE, seed, options, clock)
            return run.replace(character=choose_character(self.host, character, run.seed))

    def hero_name(self, run: Run) -> str:
        """As the game greets it, such as `chaotic doppelganger Necromancer`."""
        with _lock:
            greeted = self.host.type(self.host.begin(run), b"")
        named = _WELCOME.search(" ".join([*greeted.said, greeted.rows[0]]))
        return _GENDER.sub("", named[1]) if named else run.character

    def begin(self, run: Run, *, drawn: bool = True) -> HostedMachine:
        with _lock:
            return HostedMachine(Shown(self, run.options, self.host.begin(run)))

    def machine_at(self, snapshot: Shown) -> HostedMachine:
        return HostedMachine(snapshot)

    def state_of(self, machine: HostedMachine) -> Shown:
        return machine.now

    def terminal_of(self, machine: HostedMachine) -> Terminal:
        return machine.now.terminal

    def run_of(self, machine: HostedMachine) -> Run:
        return machine.now.moment.to_run()

    def for_watching(self, run: Run) -> Run:
        named = set(map(option_name, run.options))
        added = [option for option in WATCHING_OPTIONS if option not in named]
        fuller = run.replace(options=(*run.options, *added))
        return fuller if added and self._ending(run) == self._ending(fuller) else run

    def listening(self) -> contextlib.AbstractContextManager[Typist]:
        return contextlib.nullcontext(_type_all)

    def _ending(self, run: Run) -> object:
        machine = replayed(self, run)
        assert isinstance(machine, HostedMachine)
        end = machine.now
        above_status = end.moment.screen.characters[: _MAP_ROWS.stop * COLUMNS]
        return above_status, end.moment.pressed, end.hero._replace(turn=0), end.cause


def _type_all(machine: HostedMachine, strokes: Sequence[bytes]) -> tuple[tuple[str, ...], bool]:
    messages: list[str] = []

    def press(key: bytes) -> None:
        before = machine.now
        if machine.press(key):
            messages.extend(machine.now.messages_since(before, key))

    def dismiss() -> None:
        # By Space, since Escape would hide the messages that follow.
        for _ in range(MOST_DISMISSALS):
            if machine.now.prompt.kind is not PromptKind.MORE:
                break
            press(b" ")

    dismiss()
    for stroke in strokes:
        press(stroke)
        dismiss()
    return tuple(messages), machine.now.moment.is_over


@functools.lru_cache(maxsize=16)
def _has_number_pad(options: tuple[str, ...]) -> bool:
    settings = dict(option.partition(":")[::2] for option in options)
    return settings.get("number_pad", "0").strip() not in ("0", "-1")


_builds: weakref.WeakValueDictionary[Program, Hosted] = weakref.WeakValueDictionary()


def hosted(binary: Binary) -> Hosted:
    """All the games of a program share one process, which ends with the last of them."""
    program = find_program(binary)
    with _lock:
        return _builds.get(program) or _builds.setdefault(program, Hosted(program))

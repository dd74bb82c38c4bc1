"""A move: what to type at which prompt, and what must be true afterwards."""

import enum
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from savescum.engine.views.gauges import Gauge
from savescum.engine.views.items import Item
from savescum.engine.views.prompt import PromptKind
from savescum.engine.views.squares import offset

if TYPE_CHECKING:
    from savescum.ascent.tactics.situation import Situation

# The prompt's kind, the start of its question, the keys, and whether it may be skipped.
Step = tuple[int, bytes, bytes, bool]
# The gauge, its argument, and the least and most that it may read.
Clause = tuple[int, int, int, int]
# A kind of item, and where the rolls for its class and its type start and stop (retry.h).
Drop = tuple[int, int, int, int, int]

_UNBOUNDED = 2**62
_DIRECTIONS = {
    (-1, 0): b"h", (0, 1): b"j", (0, -1): b"k", (1, 0): b"l",
    (-1, -1): b"y", (1, -1): b"u", (-1, 1): b"b", (1, 1): b"n",
}  # fmt: skip
HEADINGS = {
    key: ("north", "", "south")[down + 1] + ("west", "", "east")[across + 1]
    for (across, down), key in _DIRECTIONS.items()
}


def command(keys: bytes) -> Step:
    return PromptKind.COMMAND, b"", keys, False


def answer(question: bytes, keys: bytes, *, if_asked: bool = False) -> Step:
    return PromptKind.CHOICE, question, keys, if_asked


def reply(question: bytes, keys: bytes) -> Step:
    """To a question of any kind (retry.h: ANY_QUESTION)."""
    return -1, question, keys, False


def choose(item: Item, *, if_asked: bool = False) -> Step:
    return answer(b"What do you want to", bytes((item.letter_code,)), if_asked=if_asked)


def aim(keys: bytes) -> Step:
    return answer(b"In what direction", keys)


def line(question: bytes, text: bytes, *, if_asked: bool = False) -> Step:
    return PromptKind.LINE, question, text + b"\n", if_asked


def direction(origin: int, neighbour: int) -> bytes:
    return _DIRECTIONS[offset(origin, neighbour)]


def heading(origin: int, neighbour: int) -> str:
    return HEADINGS[direction(origin, neighbour)]


def cursor_keys(origin: int, target: int) -> bytes:
    """Capital letters move the cursor eight squares (do_name.c: getpos)."""
    across, down = offset(origin, target)
    keys = b""
    for length, key in ((across, b"l"), (-across, b"h"), (down, b"j"), (-down, b"k")):
        if length > 0:
            keys += key.upper() * (length // 8) + key * (length % 8)
    return keys


def between(gauge: Gauge, least: int, most: int, of: int = 0) -> Clause:
    return gauge, of, least, most


def exactly(gauge: Gauge, value: int, of: int = 0) -> Clause:
    return gauge, of, value, value


def at_least(gauge: Gauge, value: int, of: int = 0) -> Clause:
    return gauge, of, value, _UNBOUNDED


def at_most(gauge: Gauge, value: int, of: int = 0) -> Clause:
    return gauge, of, -_UNBOUNDED, value


# Questions that luck can bring at any time.
ASIDES: tuple[Step, ...] = (
    (PromptKind.LINE, b"Call ", b"\x1b", False),
    (PromptKind.MENU, b"", b"\x1b", False),
    answer(b"You have a little trouble", b"y"),
    answer(b"Are you sure you want to enter", b"y"),
    answer(b"Do you want", b"n"),
)

Check = Callable[["Situation"], bool]


class Sign(NamedTuple):
    """How a move's first message begins unless it has failed, for one who reads the screen."""

    openings: tuple[str, ...]  # `?` stands for any character
    wanted: bool = True  # if False, it begins in any other way


class Move(NamedTuple):
    """Besides its own clauses, every move must leave the hero safe (see safety.py)."""

    act: enum.Enum  # an Act, or one that a source of supplies adds
    script: tuple[Step, ...]
    accept: tuple[Clause, ...] = ()
    early: tuple[Clause, ...] = ()  # tested before the monsters get their turn
    watching: bool = False  # whether `early` is tested on every turn
    prefer: tuple[Clause, ...] = ()  # worth a few more tries
    tries: int = 24
    spends: int = 0  # pieces of gear that it uses up or puts down; negative for a gain
    curses: int = 0  # cursed gear that it may gain
    allows: int = 0  # troubles that it may bring
    lucky_draw: int = 0  # it can work only if its first draw is a multiple of this
    drops: tuple[Drop, ...] = ()  # it has to leave one of these on the floor
    sign: Sign | None = None
    changes_level: bool = False
    counted: bool = False  # whether each try puts a higher count before its command
    careless: bool = False  # whether it is enough that the hero lives
    asides: tuple[Step, ...] = ()  # questions that may come at any point
    ends_at: Step = command(b"")
    then: "Move | None" = None  # carries on from `ends_at`, with re-rolls of its own
    check: Check | None = None  # for what clauses cannot say
    about: Hashable = None  # the monster, item or heading, if that makes it another move

    @property
    def why(self) -> str:
        """A label for people. Nothing in a run depends on it."""
        return str(self.act.value).format(self.about)


Moves = Iterator[Move]
Tactic = Callable[["Situation"], Moves]

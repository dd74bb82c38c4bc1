"""A run as whole commands: what each asked, what was answered, and what came of it."""

from typing import NamedTuple

from savescum.ascent.tactics.moves import direction
from savescum.engine import timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.reads import form_of
from savescum.engine.views import Item, PromptKind, State
from savescum.engine.views.glance import Glance
from savescum.engine.views.squares import around
from savescum.runs.run import Run

Facts = frozenset[tuple[str, int]]


class Exchange(NamedTuple):
    prompt: int
    question: str
    keys: bytes
    item: Item | None = None  # that the keys chose
    species: int | None = None  # of the neighbour that the last key points at


class Step(NamedTuple):
    """From one command prompt to the next. Keys typed at --More-- are left out."""

    exchanges: tuple[Exchange, ...]
    gains: Facts  # true after it, and not before


class Script(NamedTuple):
    steps: list[Step]
    starts: list[int]  # the index of each step's first key


def facts_at(snapshot: Snapshot) -> Facts:
    """What a later step is likeliest to depend on."""
    state = State(snapshot)
    troubles = state.hero.troubles
    species, riding = form_of(snapshot)
    return frozenset((
        ("level", state.hero.level), ("form", species), ("riding", riding),
        *(("trouble", bit) for bit in range(troubles.bit_length()) if troubles >> bit & 1),
        *(("item", item.type << 2 | item.blessing + 1) for item in state.inventory),
        *(("neighbour", kind) for kind in neighbours(snapshot).values()),
    ))  # fmt: skip


def neighbours(snapshot: Snapshot) -> dict[bytes, int]:
    """The species next to the hero, by direction key."""
    view = Glance(snapshot)
    found = filter(None, map(view.monster_on, around(view.hero.square)))
    return {direction(view.hero.square, monster.square): monster.species for monster in found}


def script_of(run: Run, first: Snapshot, skip: int = 0) -> Script:
    """`first` is the moment after `skip` keys. The last key is never pressed: it may hang."""
    reader = _Reader(run.keys.encode("latin-1"), skip)
    if run.keys[skip:]:
        timeline.play_out(first, timeline.part_of(run, len(run.keys) - 1, skip), reader.before_key)
        reader.close_step(frozenset())
    return reader.script


class _Reader:
    def __init__(self, keys: bytes, skip: int) -> None:
        self.script = Script([], [])
        self._keys = keys
        self._next = self._start = skip
        self._exchanges: list[Exchange] = []
        self._facts: Facts = frozenset()

    def before_key(self, machine: Machine) -> None:
        snapshot = machine.snapshot()
        prompt, question = State(snapshot).prompt
        if prompt == PromptKind.COMMAND:
            before, self._facts = self._facts, facts_at(snapshot)
            self.close_step(self._facts - before)
        key = self._keys[self._next : self._next + 1]
        self._next += 1
        if prompt != PromptKind.MORE:
            self._note(snapshot, prompt, question, key)

    def close_step(self, gains: Facts) -> None:
        if self._exchanges:
            self.script.steps.append(Step(tuple(self._exchanges), gains))
            self.script.starts.append(self._start)
            self._exchanges, self._start = [], self._next

    def _note(self, snapshot: Snapshot, prompt: int, question: str, key: bytes) -> None:
        last = self._exchanges[-1] if self._exchanges else None
        item = species = None
        if prompt == PromptKind.CHOICE and question.endswith("*]"):
            item = next((it for it in State(snapshot).inventory if it.letter_code == key[0]), None)
        elif prompt in (PromptKind.COMMAND, PromptKind.OTHER) or "direction" in question:
            species = neighbours(snapshot).get(key)
        goes_on = last and last[:2] == (prompt, question) and prompt != PromptKind.CHOICE
        if last and (goes_on or prompt == PromptKind.OTHER):
            self._exchanges[-1] = last._replace(keys=last.keys + key, species=species)
        else:
            self._exchanges.append(Exchange(prompt, question, key, item, species))

"""Find the first step at which two traces disagree, in what both of them hold."""

import collections
import contextlib
import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from savescum.errors import InputError
from savescum.hunt.trace.format import ENTITIES, MAPS, PARTS, POPULATIONS, ROWS
from savescum.hunt.trace.reader import GENERATORS, Call, Reader

_SHOWN = ("screen", "colors", "cursor")


class Difference(NamedTuple):
    entity: str  # such as "hero", "monster" or "rng"
    id: str | None
    name: str | None
    field: str
    expected: Any
    actual: Any


class PlacedCall(NamedTuple):
    step: int
    number: int  # within the step, from 0
    call: Call


class Side(NamedTuple):
    """One trace, as far as it was read."""

    path: str
    steps: int
    last_step: int
    unmatched: list[str]  # the parts and fields that were held, but never compared
    nearest_call: PlacedCall | None
    screen: list[str] | None


@dataclasses.dataclass(frozen=True)
class Comparison:
    expected: Side
    actual: Side
    steps: int  # how many both hold
    compared: list[str]
    step: int  # where it stopped
    key: int | None
    differences: list[Difference]  # those of that step, the likeliest cause first
    calls_differ: bool
    callers: list[str]  # the functions that drew in that step, in order of their first call


def compare(expected: str, actual: str, *, allow_shorter: bool = False) -> Comparison:
    """An InputError if either file is no trace, or if they have nothing in common."""
    with contextlib.closing(Reader(expected)) as one, contextlib.closing(Reader(actual)) as other:
        return _Pair(one, other).run(allow_shorter)


class _Pair:
    def __init__(self, one: Reader, other: Reader) -> None:
        self._readers = one, other
        self._steps = 0
        self._compared: dict[str, set[str]] = collections.defaultdict(set)

    def run(self, allow_shorter: bool) -> Comparison:
        one, other = self._readers
        while self._next_common_step():
            self._steps += 1
            if differences := list(self._differences()):
                return self._result(one.step, differences)
        for reader in self._readers:
            while reader.advance():
                reader.changed.clear()
        if not self._compared.keys() - {"key"}:
            raise InputError(f"nothing to compare: {self._lack()}")
        shorter = min(self._readers, key=lambda reader: reader.step)
        # One that skips steps is a sample. One that has them all, and then no more, has stopped.
        if one.step != other.step and not shorter.skips_keys and not allow_shorter:
            ending = Difference("trace", None, None, "last step", one.step, other.step)
            return self._result(shorter.step + 1, [ending], ended=True)
        return self._result(shorter.step, [], ended=True)

    def _next_common_step(self) -> bool:
        one, other = self._readers
        going = one.advance() and other.advance()
        while going and one.step != other.step:
            going = (one if one.step < other.step else other).advance()
        return going

    def _lack(self) -> str:
        if empty := [reader.path for reader in self._readers if not reader.step_count]:
            return f"{empty[0]} has no steps"
        if not self._steps:
            return "the traces have no step in common"
        return "at the steps that both traces have, they hold no field in common"

    def _differences(self) -> Iterator[Difference]:
        """Hidden state first, since that is what names a fault; what the player sees last."""
        one, other = self._readers
        if "key" in one.events and "key" in other.events:
            self._compared.setdefault("key", set())
            if (keys := (one.events["key"], other.events["key"]))[0] != keys[1]:
                yield Difference("input", None, None, "key", *keys)
        parts = [
            part for part in dict.fromkeys((*PARTS, *one.state))
            if part in one.state and part in other.state
        ]  # fmt: skip
        for part in parts:
            if part not in _SHOWN:
                yield from self._in_part(part)
        for name in (*GENERATORS, "messages"):
            yield from self._in_events(name)
        for part in parts:
            if part in _SHOWN:
                yield from self._in_part(part)
        one.changed.clear()
        other.changed.clear()

    def _in_events(self, name: str) -> Iterator[Difference]:
        ours, theirs = (reader.events.get(name) for reader in self._readers)
        if ours is None or theirs is None:
            return
        self._compared.setdefault(name, set())
        if name != "messages":
            if found := _first_unlike_call(ours, theirs):
                yield Difference(name, str(found[0]), None, *found[1:])
            return
        for number, texts in enumerate(itertools.zip_longest(ours, theirs)):
            if texts[0] != texts[1]:
                yield Difference("message", str(number), None, "text", *texts)
                return

    def _in_part(self, part: str) -> Iterator[Difference]:
        one, other = self._readers
        ours, theirs = one.state[part], other.state[part]
        keys = one.changed.get(part, set()) | other.changed.get(part, set())
        if part in POPULATIONS:
            self._compared.setdefault(part, set())
            if ours.keys() != theirs.keys():
                for key in sorted(ours.keys() ^ theirs.keys(), key=_in_order):
                    yield self._of_entity(part, key, "exists", key in ours, key in theirs)
        common = [key for key in keys if key in ours and key in theirs]
        for key in common:
            self._note_compared(part, key, ours[key], theirs[key])
        for key in sorted((key for key in common if ours[key] != theirs[key]), key=_in_order):
            yield from self._in_entry(part, key, ours[key], theirs[key])

    def _note_compared(self, part: str, key: str, ours: Any, theirs: Any) -> None:
        if not (isinstance(ours, dict) and isinstance(theirs, dict)):
            self._compared[part].update(() if part in ROWS else (key,))
        elif fields := ours.keys() & theirs.keys():
            self._compared[part] |= fields

    def _in_entry(self, part: str, key: str, ours: Any, theirs: Any) -> Iterator[Difference]:
        if isinstance(ours, dict) and isinstance(theirs, dict):
            for field, value in ours.items():
                if theirs.get(field, value) != value:
                    yield self._of_entity(part, key, field, value, theirs[field])
        elif part in ROWS:
            width = max(len(ours), len(theirs))
            cells = enumerate(zip(ours.ljust(width), theirs.ljust(width), strict=True))
            column, pair = next((at, pair) for at, pair in cells if pair[0] != pair[1])
            place = f"{column},{key}" if part in MAPS else f"row {key}, column {column}"
            yield Difference(part, None, None, place, *pair)
        else:
            yield Difference(part, None, None, key, ours, theirs)

    def _of_entity(self, part: str, key: str, field: str, ours: Any, theirs: Any) -> Difference:
        table = "monsters" if part == "pets" else part
        entities = (reader.state.get(table, {}).get(key) for reader in self._readers)
        names = (str(it["name"]) for it in entities if isinstance(it, dict) and "name" in it)
        return Difference(ENTITIES.get(part, part), key, next(names, None), field, ours, theirs)

    def _result(self, step: int, found: list[Difference], *, ended: bool = False) -> Comparison:
        one, other = self._readers
        unlike = next((int(it.id) for it in found if it.entity == "rng" and it.id), None)
        return Comparison(
            expected=self._side(one, unlike, ended),
            actual=self._side(other, unlike, ended),
            steps=self._steps,
            compared=list(self._compared),
            step=step,
            key=None if ended else one.events.get("key", other.events.get("key")),
            differences=found,
            calls_differ=unlike is not None,
            callers=[] if ended else _callers(one) or _callers(other),
        )

    def _side(self, reader: Reader, unlike: int | None, ended: bool) -> Side:
        unmatched = []
        for part, fields in reader.held.items():
            if part in self._compared:
                unmatched += [f"{part}.{it}" for it in sorted(fields - self._compared[part])]
            else:
                unmatched.append(part)
        seen = (None, None) if ended else (_nearest_call(reader, unlike), _screen(reader))
        return Side(reader.path, reader.step_count, reader.step, unmatched, *seen)


def _first_unlike_call(ours: list[Call], theirs: list[Call]) -> tuple[int, str, Any, Any] | None:
    if ours == theirs:
        return None
    for number, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        # The caller is left out: another implementation names its functions as it likes.
        for field, expected, actual in zip(Call._fields[:-1], one, other, strict=False):
            if expected != actual and expected is not None and actual is not None:
                return number, field, expected, actual
    number = min(len(ours), len(theirs))
    if len(ours) == len(theirs):
        return None
    return number, "exists", number < len(ours), number < len(theirs)


def _nearest_call(reader: Reader, unlike: int | None) -> PlacedCall | None:
    """The first that differs. If all agree, the last one made."""
    if unlike is None:
        return PlacedCall(*reader.last_call) if reader.last_call else None
    calls = reader.events["rng"]
    return PlacedCall(reader.step, unlike, calls[unlike]) if unlike < len(calls) else None


def _callers(reader: Reader) -> list[str]:
    return list(dict.fromkeys(call.caller for call in reader.events.get("rng", ()) if call.caller))


def _screen(reader: Reader) -> list[str] | None:
    if not (rows := reader.state.get("screen")):
        return None
    return [rows.get(str(row), "") for row in range(max(map(int, rows)) + 1)]


def _in_order(key: str) -> tuple[int, str]:
    """Numbers by value, and names by spelling."""
    return len(key) if key.isdigit() else 0, key

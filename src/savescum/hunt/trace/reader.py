"""Step through a trace, ours or another implementation's, holding one step at a time."""

import collections
from typing import Annotated, Any, NamedTuple, Required, TypedDict

from msgspec import Meta

from savescum.errors import InputError
from savescum.hunt.trace.format import ENTITIES, FORMAT, KIND, ROWS, Parts
from savescum.hunt.trace.lines import objects_in
from savescum.support.checks import as_type, check_fields, check_format, errors_in

GENERATORS = ("rng", "display_rng")
_VALUES = {int, bool, float, str, type(None)}


class Call(NamedTuple):
    """A call of a random number generator. What the trace does not hold is None."""

    function: str | None = None
    arguments: list[int] | None = None
    result: int | bool | None = None
    caller: str | None = None


class _Step(TypedDict, total=False):
    step: Required[Annotated[int, Meta(ge=0, le=2**63 - 1)]]
    key: Annotated[int, Meta(ge=0, le=255)]
    messages: list[str]
    rng: list[Call]
    display_rng: list[Call]
    state: dict[str, Any]
    patch: dict[str, Any]


class Reader:
    def __init__(self, path: str) -> None:
        self.path = path
        self.step = -1
        self.step_count = 0
        # Step 0 may be left out without skipping a key.
        self.skips_keys = False
        self.events: dict[str, Any] = {}  # the key, messages and calls of this step
        self.state: Parts = {}
        # The entries of each part that have changed since the caller last emptied this.
        self.changed: dict[str, set[str]] = collections.defaultdict(set)
        # Everything that it has held so far: parts, with the names of their fields.
        self.held: dict[str, set[str]] = collections.defaultdict(set)
        # The step, index and call of the latest use of the core generator.
        self.last_call: tuple[int, int, Call] | None = None
        self._has_state = False
        self._lines = objects_in(path)
        try:
            with errors_in(path):
                _check_header(next(self._lines, (0, None))[1])
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._lines.close()

    def advance(self) -> bool:
        """Go to the next step. False if there is none."""
        with errors_in(self.path):
            number, line = next(self._lines, (0, None))
            if line is not None:
                with errors_in(f"line {number}"):
                    self._take({name: value for name, value in line.items() if value is not None})
        return line is not None

    def _take(self, line: dict[str, Any]) -> None:
        line = _checked_step(line, self.step)
        step, state, patch = line.pop("step"), line.pop("state", None), line.pop("patch", None)
        if patch is None:
            self._replace(state or {})
        elif self._has_state and step == self.step + 1:
            self._merge(patch)
        else:
            raise InputError(
                f"a patch needs the state of step {step - 1} on the line before; "
                "only a trace of whole states can skip steps"
            )
        self._has_state = state is not None or patch is not None
        if calls := line.get("rng"):
            self.last_call = step, len(calls) - 1, calls[-1]
        for name in line:
            self.held.setdefault(name, set())
        self.skips_keys |= step > max(self.step, 0) + 1
        self.step, self.events = step, line
        self.step_count += 1

    def _replace(self, state: dict[str, Any]) -> None:
        before, self.state = self.state, {}
        for part, entries in state.items():
            if entries is not None:
                self._replace_part(part, entries, before.get(part, {}))

    def _replace_part(self, part: str, entries: object, before: dict[str, Any]) -> None:
        self.state[part] = {}
        for key, value in _entries(part, entries).items():
            if value is not None and value == before.get(key):
                self.state[part][key] = before[key]
            else:
                self._merge_entry(part, key, value)

    def _merge(self, patch: dict[str, Any]) -> None:
        for part, entries in patch.items():
            if entries is None:
                self.state.pop(part, None)
            elif isinstance(entries, dict) and part in self.state:
                for key, value in entries.items():
                    self._merge_entry(part, key, value)
            else:
                self._replace_part(part, entries, {})

    def _merge_entry(self, part: str, key: str, value: Any) -> None:
        entries = self.state[part]
        if value is None:
            entries.pop(key, None)
            return
        _check_entry(part, key, value)
        self.changed[part].add(key)
        held = self.held[part]
        if isinstance(value, dict):
            held.update(value)
            before = entries.get(key)
            value = before | value if isinstance(before, dict) else value
            if None in value.values():
                value = {field: it for field, it in value.items() if it is not None}
        elif part in ROWS:
            value = value.rstrip(" ")
        else:
            held.add(key)
        entries[key] = value


def _check_header(header: dict[str, Any] | None) -> None:
    if header is None:
        raise InputError("the file is empty")
    if header.get("kind") != KIND:
        if "keys" in header:
            raise InputError("a run, not a trace: make one with `savescum trace`")
        raise InputError(f'not a trace: it must begin {{"format": {FORMAT}, "kind": "{KIND}"}}')
    check_format(header.get("format"), FORMAT)


def _checked_step(line: dict[str, Any], previous: int) -> dict[str, Any]:
    check_fields(line, (), _Step.__annotations__)
    step = as_type(line, _Step)
    if step["step"] <= previous:
        raise InputError(f"steps must rise, but {step['step']} follows {previous}")
    if "state" in step and "patch" in step:
        raise InputError("a step has a state or a patch, not both")
    return dict(step)


def _entries(part: str, entries: object) -> dict[str, Any]:
    if isinstance(entries, list) and part in ROWS:
        return {str(row): text for row, text in enumerate(entries)}
    if not isinstance(entries, dict):
        by_id = ", keyed by id" if part in ENTITIES else ""
        raise InputError(f"{part:.40} must be an object{by_id}, not {entries!r:.40}")
    return entries


def _check_entry(part: str, key: str, value: object) -> None:
    if part in ROWS:
        if not (isinstance(value, str) and key.isascii() and key.isdigit() and len(key) <= 2):
            raise InputError(f"{part} must hold strings for rows 0 to 99, not {key!r:.20}")
    elif isinstance(value, dict) and part not in ("hero", "game", "cursor"):
        if not {*map(type, value.values())} <= _VALUES:
            raise InputError(f"the fields of {part:.40} {key:.40} must be numbers or strings")
    elif part in ENTITIES:
        raise InputError(f"{part} {key:.40} must be an object of fields, not {value!r:.40}")
    elif type(value) not in _VALUES:
        raise InputError(f"{part:.40} {key:.40} must be a number or a string, not {value!r:.40}")

"""A short reply: an observation, without what the one before it has already said."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence

from savescum.seeing.observation import Observation, Sighting

_MESSAGE_ROW, _ATTRIBUTE_ROW, _STATUS_ROW = 0, 22, 23


def what_changed(before: Observation, after: Observation) -> str:
    """Health, monsters, messages and any prompt are always given: a life may hang on them."""
    pack = _differences("Inventory", before.inventory, after.inventory)
    if not before.status or not after.status or before.status.level != after.status.level:
        return "\n".join([dataclasses.replace(after, inventory=()).text(), *pack])
    old, new = _in_words(before), _in_words(after)
    new["Status"] = f"Status: {', '.join(_status(old['Status'], new['Status']))}"
    if before.cursor == after.cursor:
        del new["Cursor"]
    lines = [*_rows(before, after), *new.values()]
    # Under a menu or a prompt an observation lists nothing, though nothing has gone.
    if not _is_covered(after):
        for title, earlier, now in (
            ("Features", _placed(before.features), _placed(after.features)),
            ("Objects", _placed(before.objects), _placed(after.objects)),
        ):
            if _is_covered(before):
                lines.append(f"{title}: {'; '.join(now) or 'none'}")
            else:
                lines += _differences(title, earlier, now)
    return "\n".join([*lines, *pack])


def _in_words(seen: Observation) -> dict[str, str]:
    """The lines below the screen by their titles, but for the three long lists."""
    counts = collections.Counter(seen.messages)
    messages = tuple(said if times == 1 else f"{said} (x{times})" for said, times in counts.items())
    brief = dataclasses.replace(
        seen, rows=("",), messages=messages, features=(), objects=(), inventory=()
    )
    _ruler, *lines = brief.text().split("\n")
    return {line.partition(":")[0]: line for line in lines}


def _status(old_line: str, new_line: str) -> Iterator[str]:
    old, new = (line.removeprefix("Status: ").split(", ") for line in (old_line, new_line))
    # A word with no number is a hunger, a burden or a condition.
    yield from (part for part in new if part not in old or part.startswith("HP") or part.isalpha())
    yield from (f"no longer {part}" for part in old if part not in new and part.isalpha())


def _rows(before: Observation, after: Observation) -> Iterator[str]:
    for y, (old, new) in enumerate(zip(before.rows, after.rows, strict=True)):
        if old == new:
            continue
        if _MESSAGE_ROW < y < _ATTRIBUTE_ROW:
            shown = new.ljust(len(old))
            changed = [x for x, was in enumerate(old.ljust(len(new))) if was != shown[x]]
            yield f"{changed[0]},{y} [{shown[changed[0] : changed[-1] + 1]}]"
        elif new and not _is_said_in_words(y, before, after):
            # Whole, since what stood there before may have been left out.
            yield f"{len(new) - len(new.lstrip())},{y} [{new.lstrip()}]"


def _is_said_in_words(y: int, before: Observation, after: Observation) -> bool:
    old, new = before.status, after.status
    if after.menu or after.over or not old or not new:
        return False
    if y == _MESSAGE_ROW:
        said = [*after.messages, after.prompt.question if after.prompt else ""]
        return " ".join(after.rows[y].split()) in " ".join(said)
    # The score and the points of experience are not worth a line.
    return y == _STATUS_ROW or (old.attributes, old.alignment) == (new.attributes, new.alignment)


def _is_covered(seen: Observation) -> bool:
    return bool(seen.menu or seen.prompt or seen.over)


def _placed(things: Sequence[Sighting]) -> list[str]:
    """Without the symbol, which changes whenever someone walks over the thing."""
    return [f"{name} {x},{y}" for x, y, _, name in things]


def _differences(title: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    for word, ours, theirs in (("gone", old, new), ("new", new, old)):
        if entries := [entry for entry in ours if entry not in theirs]:
            yield f"{title} {word}: {'; '.join(entries)}"

"""Read what a model wants out of whatever it wrote."""

import json
import re
from typing import NamedTuple

ACTIONS = ("intent", "keys", "lookup")
_MOST_OBJECTS_TRIED = 200
_LABELLED_LINE = re.compile(r"^\W*(intent|keys|lookup|note)\W*?:[ *]*(.+)$", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


class Wish(NamedTuple):
    """A malformed reply has no action."""

    action: str | None = None
    text: str = ""
    note: str = ""


def parse_reply(reply: str) -> Wish:
    """The last JSON object with an action; or lines such as `intent: rest`; or one bare line."""
    answer = without_thoughts(reply)
    for fields in (*reversed(_objects(answer)), _labelled_lines(answer)):
        texts = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
        chosen = [action for action in ACTIONS if texts.get(action)]
        if len(chosen) == 1:
            return Wish(chosen[0], texts[chosen[0]], texts.get("note", ""))
        if chosen:
            return Wish()
    bare = answer.strip("`\"'. \n")
    return Wish("intent", bare) if bare and not re.search(r"[\n{]", bare) else Wish()


def without_thoughts(reply: str) -> str:
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def _objects(text: str) -> list[dict[str, object]]:
    found, end = [], 0
    for opening in list(re.finditer(r'\{\s*"', text))[-_MOST_OBJECTS_TRIED:]:
        if opening.start() >= end:
            try:
                fields, end = _DECODER.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            found.append(fields)
    return found


def _labelled_lines(text: str) -> dict[str, object]:
    lines = (_LABELLED_LINE.match(line[:4000]) for line in text.splitlines())
    return {line[1].lower(): line[2].strip(" `") for line in lines if line and "{" not in line[0]}

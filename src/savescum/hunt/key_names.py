"""Keys, as a person would name them."""

import itertools

from savescum.seeing.terminal import ESCAPE

WAYS = {
    "h": "west", "j": "south", "k": "north", "l": "east",
    "y": "northwest", "u": "northeast", "b": "southwest", "n": "southeast",
}  # fmt: skip
AIMS = WAYS | {".": "self", "s": "self", "<": "up", ">": "down"}
_KEY_NAMES = {ESCAPE: "Escape", "\n": "Enter", "\r": "Enter", " ": "Space"}


def spelled(keys: str) -> str:
    runs = itertools.groupby(keys, lambda key: " " <= key <= "~")
    return " ".join(
        "".join(run).strip() or "Space" if is_plain else " ".join(map(_key_name, run))
        for is_plain, run in runs
    )


def _key_name(key: str) -> str:
    if key in _KEY_NAMES or " " < key <= "~":
        return _KEY_NAMES.get(key, key)
    code = ord(key)
    return f"Alt-{_key_name(chr(code - 128))}" if code >= 128 else f"Ctrl-{chr(code ^ 64)}"

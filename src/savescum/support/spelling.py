"""Keys as they can be written in a shell or in JSON: `<esc>`, `<ctrl-d>`, `\\n`, `\\x04`."""

import re

_NAMED = {"esc": "\x1b", "escape": "\x1b", "enter": "\r", "return": "\r", "cr": "\r", "space": " "}
_ESCAPED = {"e": "\x1b", "n": "\n", "r": "\r", "\\": "\\"}
_SPELLED = re.compile(
    rf"(?ai:<(?P<name>{'|'.join(_NAMED)})>|<c(?:trl)?[-+](?P<control>[a-z])>)"
    r"|\\(?P<escape>[enr\\])|\\x(?P<code>[0-9a-fA-F]{2})"
)


def unspell(text: str) -> str:
    """All else stands for itself, since `<`, `^` and a lone backslash are keys of the game."""
    return _SPELLED.sub(_key, text)


def _key(match: re.Match[str]) -> str:
    if match["name"]:
        return _NAMED[match["name"].lower()]
    if match["control"]:
        return chr(ord(match["control"]) & 0x1F)
    return _ESCAPED[match["escape"]] if match["escape"] else chr(int(match["code"], 16))

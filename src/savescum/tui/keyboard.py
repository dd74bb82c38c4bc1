"""Tell apart the keys in the bytes that a terminal sends.

curses would do this for arrows, but it knows neither Alt nor a paste, and it takes the keypad.
"""

import codecs
import enum
import re
from typing import NamedTuple

ESCAPE = "\x1b"
# xterm's bracketed paste, which terminals without it ignore.
ANNOUNCE_PASTES, STOP_ANNOUNCING_PASTES = b"\x1b[?2004h", b"\x1b[?2004l"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"

_KEY_SECONDS, _PASTE_SECONDS = 0.05, 1.0
_OPENING = r"(?:\[\[?|O)[0-?]{0,32}"
_UNFINISHED = re.compile(rf"\x1b(?:{_OPENING})?")
_SEQUENCE = re.compile(rf"\x1b{_OPENING}[@-~]")
_ALT = re.compile(r"\x1b[ -~]")
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_PAGES = {"\x1b[5~": "page up", "\x1b[6~": "page down"}
# How surrogateescape spells a byte that is not UTF-8.
_STRAY_BYTES = {0xDC00 + byte: byte for byte in range(128, 256)}


class Kind(enum.Enum):
    TYPED = enum.auto()
    ALT = enum.auto()
    PASTED = enum.auto()
    NAMED = enum.auto()


class Key(NamedTuple):
    text: str  # one character, unless the key is NAMED
    kind: Kind = Kind.TYPED


class Decoder:
    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._held = ""
        self._pasting = False

    @property
    def patience(self) -> float | None:
        """Seconds of silence after which to call `feed` with nothing. None between keys."""
        if self._pasting:
            return _PASTE_SECONDS
        return _KEY_SECONDS if self._held or self._utf8.getstate()[0] else None

    def feed(self, data: bytes) -> list[Key]:
        """The keys that are now complete. No data means that nothing more is coming."""
        text = self._held + self._utf8.decode(data, final=not data).translate(_STRAY_BYTES)
        keys: list[Key] = []
        at = 0
        while at < len(text) and not (data and _UNFINISHED.fullmatch(text, at)):
            at += self._take(text, at, keys)
        self._held = text[at:]
        self._pasting &= bool(data)
        return keys

    def _take(self, text: str, at: int, keys: list[Key]) -> int:
        """Returns the number of characters used."""
        for bracket in (_PASTE_START, _PASTE_END):
            if text.startswith(bracket, at):
                self._pasting = bracket == _PASTE_START
                return len(bracket)
        if self._pasting:
            keys.append(Key(text[at], Kind.PASTED))
        elif match := _SEQUENCE.match(text, at):
            keys.append(Key(_name_of(match[0]), Kind.NAMED))
            return len(match[0])
        elif _ALT.match(text, at):
            keys.append(Key(text[at + 1], Kind.ALT))
            return 2
        else:
            keys.append(Key(text[at]))
        return 1


def _name_of(sequence: str) -> str:
    # The Linux console sends F1 to F4 as arrows with a second bracket.
    if sequence[-1] in _ARROWS and "[[" not in sequence:
        return _ARROWS[sequence[-1]]
    return _PAGES.get(sequence, "unknown")

"""What the viewer's keys and the passing of time do to a tape."""

import re

from savescum.errors import InputError
from savescum.tui.tape import Tape

SLOWEST, FASTEST = 0.25, 100_000.0  # keys a second

HELP = (
    "space        pause or play",
    "right, left  one key forward, back (also . and ,)",
    "up, down     twice, half as fast (also + and -)",
    "PgDn, PgUp   5% forward, back (also ] and [)",
    "0 to 9       go to 0% to 90%",
    "Home, End    go to the start, the end (also ^ and $)",
    "g            go to a key (1200), a turn (t300) or a share (75%)",
    "?            show or hide this help",
    "q            quit",
)

_ALIASES = {
    "KEY_RIGHT": ".", "KEY_LEFT": ",", "KEY_UP": "+", "=": "+", "KEY_DOWN": "-",
    "KEY_NPAGE": "]", "KEY_PPAGE": "[", "KEY_HOME": "^", "KEY_END": "$",
    "KEY_ENTER": "^J", "^M": "^J", "KEY_BACKSPACE": "^H", "^?": "^H",
}  # fmt: skip
_PLACE = re.compile(r"(?P<key>\d{1,12})|t(?P<turn>\d{1,12})|(?P<percent>100|\d\d?(\.\d+)?)%|end")
_LONGEST_PLACE = 13
_JUMPS_PER_RUN = 20


def go_to(tape: Tape, place: str) -> None:
    """Seek to a place as a person writes it: `1200`, `t300`, `75%` or `end`."""
    match = _PLACE.fullmatch(place.strip().lower())
    if match is None:
        raise InputError(f"{place!r:.20} is not a key (1200), a turn (t300), a share (75%) or end")
    if match["key"]:
        tape.seek(int(match["key"]))
    elif match["turn"]:
        tape.seek_turn(int(match["turn"]))
    else:
        tape.seek(int(tape.length * float(match["percent"] or 100) / 100))


class Controls:
    def __init__(self, tape: Tape, speed: float, *, paused: bool) -> None:
        self.tape = tape
        self.speed = speed
        self.paused = paused
        self.showing_help = False
        self.finished = False
        self.typed_place: str | None = None
        self.complaint = ""
        self._keys_due = 0.0

    @property
    def playing(self) -> bool:
        busy = self.paused or self.showing_help or self.typed_place is not None
        return not busy and self.tape.position < self.tape.length

    def let_pass(self, seconds: float) -> None:
        if self.playing:
            keys, self._keys_due = divmod(self._keys_due + seconds * self.speed, 1)
            self.tape.seek(self.tape.position + int(keys))

    def obey(self, key: str) -> None:
        """Act on a key, named as by `curses.keyname`."""
        key = _ALIASES.get(key, key)
        self.complaint = ""
        if self.typed_place is not None:
            self._edit_place(self.typed_place, key)
            return
        self.showing_help = key == "?" and not self.showing_help
        tape = self.tape
        jump = max(1, tape.length // _JUMPS_PER_RUN)
        match key:
            case "q":
                self.finished = True
            case " ":
                self.paused = not self.paused
            case "." | ",":
                self.paused = True
                tape.seek(tape.position + (1 if key == "." else -1))
            case "+" | "-":
                self.speed = max(SLOWEST, min(self.speed * (2 if key == "+" else 0.5), FASTEST))
            case "]" | "[":
                tape.seek(tape.position + (jump if key == "]" else -jump))
            case "^" | "$":
                tape.seek(0 if key == "^" else tape.length)
            case "g":
                self.typed_place = ""
            case _ if key.isdigit():
                tape.seek(tape.length * int(key) // 10)

    def _edit_place(self, typed: str, key: str) -> None:
        if key == "^H":
            self.typed_place = typed[:-1]
        elif len(key) == 1:
            self.typed_place = (typed + key)[:_LONGEST_PLACE]
        elif key in ("^J", "^["):
            self.typed_place = None
            if key == "^J" and typed:
                self.paused = True
                try:
                    go_to(self.tape, typed)
                except InputError as error:
                    self.complaint = str(error)

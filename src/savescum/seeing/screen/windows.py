"""What the game is waiting for: a command, --More--, a menu or an answer."""

import re
from typing import Literal, NamedTuple

from savescum.seeing.terminal import COLUMNS

MORE = "--More--"

_MENU_END = re.compile(r"\((?:end|(\d+) of (\d+))\) ?$")
_ENTRY = re.compile(r"(\S) ([-+#]) (.*)")
_CHOICES = re.compile(r"\[([^\]]*)\](?: \((.)\))?(?: \S*)?$")
_POSITION = re.compile(
    r"For instructions type a|Pick an object\.$|Where do you want to (travel|jump|be tele)"
    r"|Move cursor to|the desired position"
)
_BETWEEN_MESSAGES = re.compile(r"(?<=[.!?\"')])  +")
# A message is at most 255 characters (BUFSZ).
_MESSAGE_ROWS = 5


class Entry(NamedTuple):
    key: str
    text: str
    selected: bool
    heading: str


class Menu(NamedTuple):
    """The page that is shown."""

    title: str
    entries: tuple[Entry, ...]
    lines: tuple[str, ...]
    page: int
    pages: int


class Prompt(NamedTuple):
    kind: Literal["choice", "item", "direction", "position", "text"]
    question: str
    choices: str = ""
    default: str = ""


class More(NamedTuple):
    lines: tuple[str, ...]
    is_window: bool


def waiting_for(text: str, cursor: int) -> More | Menu | Prompt | None:
    """None stands for a command. `text` is the screen as one string, `cursor` an index into it."""
    row = cursor // COLUMNS
    if text.endswith(MORE, 0, cursor):
        start = cursor - len(MORE)
        if row == 0 or (row < _MESSAGE_ROWS and text[0] != " "):
            return More(split_messages(text[:start]), is_window=False)
        return More(_window(text, start), is_window=True)
    if ")" in text[cursor - 2 : cursor] and (end := _MENU_END.search(text, row * COLUMNS, cursor)):
        return _menu(_window(text, end.start()), int(end[1] or 1), int(end[2] or 1))
    if text[0] == " ":
        return None
    # The hero can stand in the rows that a long question runs into, but is never a blank.
    if row == 0 or (row < 3 and text[cursor] == " " and text[COLUMNS - 25 : COLUMNS].strip()):
        return _prompt(" ".join(text[:cursor].split()))
    if _POSITION.search(top := text[:COLUMNS].rstrip()):
        return Prompt("position", top)
    return None


def split_messages(text: str) -> tuple[str, ...]:
    return tuple(" ".join(part.split()) for part in _BETWEEN_MESSAGES.split(text) if part.strip())


def _window(text: str, marker: int) -> tuple[str, ...]:
    """The lines above a window's last, which starts at the window's left edge."""
    rows, left = divmod(marker, COLUMNS)
    left = 0 if left == 1 else left
    lines = (text[row * COLUMNS + left : (row + 1) * COLUMNS].strip() for row in range(rows))
    return tuple(line for line in lines if line)


def _menu(lines: tuple[str, ...], page: int, pages: int) -> Menu:
    entries, heading = [], ""
    for line in lines:
        if entry := _ENTRY.fullmatch(line):
            entries.append(Entry(entry[1], entry[3], entry[2] != "-", heading))
        else:
            heading = line
    title = lines[0] if lines and page == 1 and not _ENTRY.fullmatch(lines[0]) else ""
    return Menu(title, tuple(entries), lines, page, pages)


def _prompt(question: str) -> Prompt:
    if "what direction" in question:
        return Prompt("direction", question)
    if found := _CHOICES.search(question):
        if found[1].endswith("*"):
            return Prompt("item", question, re.sub(r"( or )?\??\*$", "", found[1]))
        return Prompt("choice", question, found[1], found[2] or "")
    return Prompt("text", question)

"""The screen as read, with what the command under way has shown so far."""

import msgspec

from savescum.seeing.screen.ending import without_tombstone
from savescum.seeing.screen.status import Status, parse_status
from savescum.seeing.screen.windows import Menu, More, Prompt, split_messages, waiting_for
from savescum.seeing.terminal import COLUMNS, REDRAW, ROWS, Screen
from savescum.seeing.value import Value

_STATUS = (ROWS - 2) * COLUMNS


class Display(Value, frozen=True):
    text: str = " " * ROWS * COLUMNS
    colors: bytes = bytes(ROWS * COLUMNS)
    cursor: int = 0
    over: bool = False
    waiting: More | Menu | Prompt | None = None
    status: Status | None = None  # the last that could be read
    # nle's terminal does not return the carriage in a long message, which then spoils the map.
    smudged: bool = False
    # Since the game last waited for a command:
    command: str = ""
    transcript: tuple[str, ...] = ()
    pages: tuple[Menu, ...] = ()
    # Since the last keys that did more than turn a page:
    said: tuple[str, ...] = ()
    answered: str = ""  # the question that those keys were typed at

    @property
    def menu(self) -> Menu | None:
        return self.waiting if isinstance(self.waiting, Menu) else None

    @property
    def prompt(self) -> Prompt | None:
        return self.waiting if isinstance(self.waiting, Prompt) else None

    @property
    def wants_command(self) -> bool:
        return self.waiting is None and not self.over

    @property
    def needs_redraw(self) -> bool:
        return self.smudged and self.wants_command

    @property
    def has_more_to_show(self) -> bool:
        return isinstance(self.waiting, More) or self.needs_redraw

    @property
    def is_crowded(self) -> bool:
        """The status line is full, and may have lost its end (wintty.c: make_things_fit)."""
        return not self.text.endswith("   ")

    @property
    def on_rogue_level(self) -> bool:
        """Its symbols differ, the one for gold in the status line included."""
        return " *:" in self.text[-COLUMNS:]

    def rows(self) -> list[str]:
        return [self.text[at : at + COLUMNS].rstrip() for at in range(0, len(self.text), COLUMNS)]

    def top_line(self) -> tuple[str, ...]:
        return _top_line(self.text) if self.wants_command else ()


def read_display(before: Display, keys: str, screen: Screen, over: bool) -> Display:
    """What follows `before`, once the keys have led to the screen."""
    text = screen.characters.decode("latin-1").replace("\0", " ")
    cursor = min(screen.cursor[0] * COLUMNS + screen.cursor[1], len(text) - 1)
    waiting = None if over else waiting_for(text, cursor) or _run_over(before, keys, cursor)
    if isinstance(waiting, Prompt) and _is_left_over(before, text):
        waiting = None
    status = before.status
    if not before.text.endswith(lines := text[_STATUS:]):
        status = parse_status(lines[:COLUMNS], lines[COLUMNS:]) or status
    shown = text, screen.colors, cursor, over, waiting, status
    if not keys:
        return Display(*shown, *msgspec.structs.astuple(before)[len(shown) :])

    smudged = _smudges(before) or (before.smudged and keys != REDRAW)
    if before.has_more_to_show:
        said, answered = before.said, before.answered
    else:
        said, answered = (), before.prompt.question if before.prompt else ""
    news = without_tombstone(before.waiting.lines) if isinstance(before.waiting, More) else ()
    if waiting is None and not over and (top := _top_line(text)):
        # An answered question stays on the top line until something replaces it, a count leaves
        # the last message standing, and a smudge leaves the start of one.
        is_old = (
            (answered and text.startswith(answered[:40]))
            or (keys.isdigit() and top == before.top_line())
            or (smudged and any(old.startswith(top[-1]) for old in said + news))
        )
        news += () if is_old else top

    if before.wants_command and not before.smudged:
        command, transcript, pages = keys, news, before.pages[:0]
    else:
        command, transcript, pages = before.command + keys, before.transcript + news, before.pages
    if isinstance(waiting, Menu):
        pages = (*pages[: waiting.page - 1], waiting)
    return Display(*shown, smudged, command, transcript, pages, said + news, answered)


def _run_over(before: Display, keys: str, cursor: int) -> Prompt | None:
    """An answer that runs into the map can leave the cursor on a wall, as if on the hero."""
    prompt = before.prompt
    is_typing = prompt and prompt.kind == "text" and keys.isprintable() and cursor < 3 * COLUMNS
    return prompt if is_typing and before.cursor + len(keys) >= COLUMNS - 1 else None


def _is_left_over(before: Display, text: str) -> bool:
    """A long message keeps its first line and wipes the next, where the hero then is a blank."""
    was_long = isinstance(before.waiting, More) and _smudges(before)
    return was_long and text[:COLUMNS] == before.text[:COLUMNS]


def _top_line(text: str) -> tuple[str, ...]:
    return () if text[0] == " " else split_messages(text[:COLUMNS])


def _smudges(display: Display) -> bool:
    waiting = display.waiting
    is_message = isinstance(waiting, Prompt) or (
        isinstance(waiting, More) and not waiting.is_window
    )
    return is_message and display.cursor >= COLUMNS

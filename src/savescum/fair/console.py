"""A terminal that turns its own pages and keeps what they said."""

from savescum.errors import SavescumError
from savescum.seeing.screen.ending import Result, without_tombstone
from savescum.seeing.screen.status import Status, parse_status
from savescum.seeing.screen.windows import Menu, More, Prompt, split_messages, waiting_for
from savescum.seeing.terminal import COLUMNS, ROWS, Terminal

ESCAPE, ENTER = "\x1b", "\r"

_REDRAW = "\x12"
_STATUS = (ROWS - 2) * COLUMNS
_MOST_PAGES = 5000


class Console:
    def __init__(self, terminal: Terminal, result: Result) -> None:
        self._terminal = terminal
        self.result = result
        self.status: Status | None = None  # the last that could be read
        # nle's terminal does not return the carriage in a long message, which then spoils the map.
        self._smudged = False
        self._status_text = ""
        self.read()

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
    def on_rogue_level(self) -> bool:
        """Its symbols differ, the one for gold in the status line included."""
        return " *:" in self.text[-COLUMNS:]

    def read(self) -> None:
        screen = self._terminal.screen()
        self.over = self._terminal.is_over()
        self.text = screen.characters.decode("latin-1").replace("\0", " ")
        self.colors = screen.colors
        self.cursor = min(screen.cursor[0] * COLUMNS + screen.cursor[1], len(self.text) - 1)
        self.waiting: More | Menu | Prompt | None = (
            None if self.over else waiting_for(self.text, self.cursor)
        )
        if (lines := self.text[_STATUS:]) != self._status_text:
            self._status_text = lines
            if status := parse_status(lines[:COLUMNS], lines[COLUMNS:]):
                self.status = status
                self.result.note_status(status)
        if self.over:
            self.result.note_last_screen(self.text, self.status)

    def rows(self) -> list[str]:
        return [self.text[at : at + COLUMNS].rstrip() for at in range(0, len(self.text), COLUMNS)]

    def top_line(self) -> list[str]:
        if not self.wants_command or self.text[0] == " ":
            return []
        return split_messages(self.text[:COLUMNS])

    def send(self, keys: str) -> list[str]:
        """Type keys, pass every --More--, and return what the game said."""
        asked = self.prompt
        self._send(keys)
        said = self.turn_pages()
        # An answered question stays on the top line until something replaces it.
        if not (asked and asked.question and self.text.startswith(asked.question[:40])):
            top = self.top_line()
            is_remnant = self._smudged and top and any(old.startswith(top[-1]) for old in said)
            said += [] if is_remnant else top
        if self._smudged and self.wants_command:
            self._smudged = False
            self._send(_REDRAW)
            said += self.turn_pages()
        return said

    def turn_pages(self) -> list[str]:
        said: list[str] = []
        for _ in range(_MOST_PAGES):
            if not isinstance(more := self.waiting, More):
                return said
            said += without_tombstone(more.lines)
            if more.is_window:
                self.result.note_window(more.lines)
            self._send(" ")
        raise SavescumError(f"the game still shows --More-- after {_MOST_PAGES} pages")

    def read_menu(self) -> list[Menu]:
        """Every page of the open menu, which is then closed."""
        pages: list[Menu] = []
        while (menu := self.menu) and len(pages) < menu.pages:
            pages.append(menu)
            self.send(">" if menu.page < menu.pages else ESCAPE)
        return pages

    def cancel(self) -> list[str]:
        """Back out of whatever is open. After a death this leads through the closing screens."""
        said = self.turn_pages()
        for _ in range(_MOST_PAGES):
            if self.waiting is None:
                return said
            # Escape would mean `q`, which also skips the tombstone (end.c: disclose).
            closing = self.prompt and self.prompt.question.startswith("Do you want ")
            said += self.send("n" if closing and self.prompt and self.prompt.choices else ESCAPE)
        raise SavescumError("the game does not return to its command prompt")

    def _send(self, keys: str) -> None:
        if self.over:
            return
        waiting = self.waiting
        is_message = isinstance(waiting, Prompt) or (
            isinstance(waiting, More) and not waiting.is_window
        )
        self._smudged |= is_message and self.cursor >= COLUMNS
        self._terminal.send(keys)
        self.read()

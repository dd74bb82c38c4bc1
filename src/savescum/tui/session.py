"""What the keys of someone playing by hand do. Nothing here touches the terminal."""

from collections.abc import Callable

from savescum.engine.builds import NLE, Build
from savescum.engine.views import Outcome, PromptKind, State
from savescum.errors import SavescumError
from savescum.runs.run import Run
from savescum.tui import keymap
from savescum.tui.autopilot import Autopilot
from savescum.tui.history import Bookmark, History
from savescum.tui.keyboard import ESCAPE, Key, Kind

# Ctrl-], which no mode of the game binds (cmd.c: extcmdlist, commands_init).
PREFIX = Key("\x1d")
CONTROL_C = Key("\x03")

HELP = (
    "Ctrl-] u   undo a command, or a whole hand-over (also PgUp)",
    "Ctrl-] r   redo it (also PgDn)",
    "Ctrl-] b   set a bookmark",
    "Ctrl-] g   go to the bookmark",
    "Ctrl-] h   hand over to the search until the next milestone",
    "Ctrl-] s   save",
    "Ctrl-] q   save and quit (Q quits without saving)",
    "Ctrl-] ?   show this help",
    "",
    "A number before u, r or h is a count: Ctrl-] 20u, or Ctrl-] 99h to win.",
    "Before b or g it names a bookmark, 1 to 9. 0 is where the last g came from.",
    "Every other key goes to NetHack, whose own help is on ?.",
)
HELP_WITH_NO_SEARCH = (
    "Ctrl-] u   undo a command (also PgUp)",
    *HELP[1:4],
    *HELP[5:9],
    "A number before u or r is a count: Ctrl-] 20u.",
    *HELP[10:],
)

_SHORTCUTS = {Key("page up", Kind.NAMED): "u", Key("page down", Kind.NAMED): "r"}
_MOST_DIGITS = 4
_LAST_BOOKMARK, _WAY_BACK = 9, 0

# Writes a run to the file named, or else to a new one, and returns the name.
Writer = Callable[[Run, str | None], str]


class Session:
    def __init__(self, run: Run, out: str | None, write: Writer, build: Build = NLE) -> None:
        self._history = History(run, build)
        # The search reads the game's memory.
        self.can_hand_over = self._is_nles = build is NLE
        self._autopilot = Autopilot(run) if self.can_hand_over else None
        self._bookmarks: dict[int, Bookmark] = {}
        self._moves = keymap.moves_under(run.options)
        self._write = write
        self._saved_win: Run | None = None
        self.tape = self._history.tape
        self._path = out
        self.final_path: str | None = None  # where quitting saved the run, if it did
        self.finished = False
        self.showing_help = False
        self.number: str | None = None  # the digits typed since the prefix, while it is open
        self.milestones_passed = 0
        self.note = (
            f"{run.character}, seed {run.seed}, {run.game or run.rng}. For help, Ctrl-] then ?"
        )
        # Called all through a search, to show the note and to ask whether to go on.
        self.attend: Callable[[], bool] = lambda: True
        # A run may end at any prompt, and its milestones can be counted only at a command.
        if self.tape.state().prompt.kind != PromptKind.COMMAND:
            self._history.undo(1)
            self.look_around()
            self.tape.seek(self.tape.length)
        self.look_around()

    def obey(self, key: Key) -> None:
        """Whatever goes wrong becomes the note: the game is never lost to it."""
        self.note = ""
        number, self.number = self.number, None
        showed_help, self.showing_help = self.showing_help, False
        try:
            if number is not None and key.kind is Kind.TYPED and key != PREFIX:
                self._command(key.text, number)
            elif key == PREFIX and number is None:
                self.number = ""
            elif key in _SHORTCUTS:
                self._command(_SHORTCUTS[key], number or "")
            elif not showed_help:
                self._press(key)
        except SavescumError as error:
            self.note = f"Cannot go on: {error}."

    def look_around(self) -> None:
        """Bring `milestones_passed` up to date."""
        state = self.tape.state()
        if self._autopilot and isinstance(state, State) and state.prompt.kind == PromptKind.COMMAND:
            self.milestones_passed = self._autopilot.milestones_passed(state)

    def save(self) -> str:
        """Returns the file's name. A saved win is never replaced by a game played on from it."""
        run = self.tape.run()
        keeps_win = self._saved_win not in (None, run)
        self._path = self._write(run, None if keeps_win else self._path)
        self._saved_win = run if self.tape.state().outcome is Outcome.ASCENDED else None
        return self._path

    def _command(self, name: str, number: str) -> None:
        count = int(number or 1)
        match name:
            case _ if "0" <= name <= "9":
                self.number = (number + name)[:_MOST_DIGITS]
            case "u":
                if not self._history.undo(count):
                    self.note = "Nothing to undo."
            case "r":
                if not self._history.redo(count):
                    self.note = "Nothing to redo."
            case "b":
                self._set_bookmark(count)
            case "g":
                self._go_to_bookmark(count)
            case "h":
                self._hand_over(max(count, 1))
            case "s":
                self._try_to_save()
            case "q":
                if self._try_to_save():
                    self.finished, self.final_path = True, self._path
            case "Q":
                self.finished = True
            case "?":
                self.showing_help = True
            case _ if name != ESCAPE:
                self.note = "No such command. For help, Ctrl-] then ?"

    def _press(self, key: Key) -> None:
        state = self.tape.state()
        if state.outcome is not Outcome.PLAYING:
            self.note = "The game is over. Ctrl-] u undoes, and Ctrl-] q quits."
            return
        if keys := keymap.translate(key, state.prompt, self._moves, is_nles=self._is_nles):
            self._history.record(keys)
        if key == CONTROL_C:
            self.note = "To save and quit, Ctrl-] then q."
        self._save_if_over()

    def _set_bookmark(self, number: int) -> None:
        if 1 <= number <= _LAST_BOOKMARK:
            self._bookmarks[number] = self._history.bookmark()
            self.note = f"Bookmark {number} is set, {self._when()}."
        else:
            self.note = f"Bookmarks are numbered 1 to {_LAST_BOOKMARK}."

    def _go_to_bookmark(self, number: int) -> None:
        if bookmark := self._bookmarks.get(number):
            self._bookmarks[_WAY_BACK] = self._history.bookmark()
            self._history.return_to(bookmark)
            self.note = f"At bookmark {number}, {self._when()}. Ctrl-] 0g goes back."
        else:
            self.note = f"Bookmark {number} is not set."

    def _hand_over(self, milestones: int) -> None:
        def carry_on(milestone: str) -> bool:
            self.note = f"Searching for {milestone}. Escape stops."
            return self.attend()

        try:
            if not self._autopilot:
                raise SavescumError("the search plays here only in nle's build")
            if (outcome := self.tape.state().outcome) is not Outcome.PLAYING:
                raise SavescumError(f"the game is over ({outcome})")
            leg = self._autopilot.search(self.tape.run(), milestones, carry_on)
        except SavescumError as error:
            self.note = f"Cannot hand over: {error}."
            return
        if leg is None:
            self.note = "Search stopped. The game is as you left it."
            return
        self._history.record(leg.keys, as_one_step=True)
        self.note = f"Reached {leg.milestone} {self._when()}. Your move."
        self._save_if_over()

    def _save_if_over(self) -> None:
        state = self.tape.state()
        if state.outcome is not Outcome.PLAYING:
            self._try_to_save()
            self.note = f"Game over: {state.cause or state.outcome}. {self.note}"

    def _try_to_save(self) -> bool:
        try:
            self.note = f"Saved to {self.save()}"
        except OSError as error:
            self.note = f"Cannot save {error.filename}: {error.strerror}. Ctrl-] Q quits anyway."
            return False
        return True

    def _when(self) -> str:
        turn = self.tape.state().hero.turn
        return f"on turn {turn}" if turn else f"at key {self.tape.position}"

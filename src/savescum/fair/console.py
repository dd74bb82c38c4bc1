"""A terminal, and the belief that follows every key typed at it."""

from savescum.errors import SavescumError
from savescum.seeing.belief import Belief
from savescum.seeing.perception import perceive
from savescum.seeing.screen.windows import More
from savescum.seeing.terminal import ESCAPE, REDRAW, Terminal

_MOST_PAGES = 5000


class Console:
    """It knows nothing but `belief`, so setting that rewinds the player."""

    def __init__(self, terminal: Terminal, belief: Belief) -> None:
        self._terminal = terminal
        self.belief = belief

    def refresh(self) -> None:
        """Read the screen again, in case someone else has typed."""
        self.type("")

    def send(self, keys: str) -> list[str]:
        """Type keys, pass every --More--, and return what the game said."""
        if self.belief.display.over or not keys:
            return []
        self.type(keys)
        self.turn_pages()
        return list(self.belief.display.said)

    def turn_pages(self) -> None:
        for _ in range(_MOST_PAGES):
            if not (display := self.belief.display).has_more_to_show:
                return
            self.type(" " if isinstance(display.waiting, More) else REDRAW)
        raise SavescumError(f"the game still shows --More-- after {_MOST_PAGES} pages")

    def cancel(self) -> list[str]:
        """Back out of whatever is open. After a death this leads through the closing screens."""
        self.turn_pages()
        said: list[str] = []
        for _ in range(_MOST_PAGES):
            if self.belief.display.waiting is None:
                return said
            # Escape would mean `q`, which also skips the tombstone (end.c: disclose).
            prompt = self.belief.display.prompt
            closing = prompt and prompt.choices and prompt.question.startswith("Do you want ")
            said += self.send("n" if closing else ESCAPE)
        raise SavescumError("the game does not return to its command prompt")

    def type(self, keys: str) -> None:
        terminal = self._terminal
        if keys:
            terminal.send(keys)
        self.belief = perceive(self.belief, keys, terminal.screen(), terminal.is_over())

"""The game as tools of the Model Context Protocol."""

import dataclasses
import functools
import secrets
from collections.abc import Callable
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from savescum.errors import InputError, SavescumError
from savescum.harness.aids import pricing
from savescum.harness.record import current
from savescum.harness.record.folder import Setup, create_game, games_in, read_game
from savescum.harness.serving.game_thread import GameThread
from savescum.harness.serving.seat import Seat
from savescum.nethack.character import parse_character
from savescum.nethack.lookup import look_up
from savescum.runs.run import MAX_SEED
from savescum.version import VERSION

_INSTRUCTIONS = (
    "Play NetHack 3.6 through its terminal. Start with new_game, or with look to carry on an "
    "earlier game, and read guide once. Prefer do, whose skills stop at danger, to raw keys. "
    "Pass short to both for only what changed. Write down with note what you must not forget, "
    "and read notes and overview when you carry on. Nothing can be undone."
)


class _Table:
    def __init__(
        self, setup: Setup, out: Path | None, seed: int | None, before_keys: Callable[[], None]
    ) -> None:
        self._setup, self._out, self._seed = setup, out, seed
        self._seat_at = functools.partial(Seat, before_keys=before_keys)
        self._seat: Seat | None = None

    def start(self, character: str | None, abandon: bool) -> str:
        setup = self._setup
        if character is not None:
            named = parse_character(character, secrets.randbits(32))
            setup = dataclasses.replace(setup, character=named)
        if not abandon and self._is_under_way():
            raise InputError(
                "a game is under way: call look to carry it on, end_game to give it up, or "
                "new_game with abandon true to leave it unfinished"
            )
        earlier = len(games_in(self._out)) if self._out else 0
        seed = secrets.randbits(64) if self._seed is None else (self._seed + earlier) & MAX_SEED
        folder = current.claim_folder(self._out)
        create_game(folder, setup, seed)
        current.make_current(folder)
        if self._out is None and self._seed is not None:
            self._seed += 1
        self.close()
        self._seat = self._seat_at(folder)
        return self.call("look")

    def call(self, verb: str, text: str = "", short: bool = False) -> str:
        self._seat = self._seat or self._seat_at(self._latest())
        return self._seat.call(verb, text, short)

    def price(self, question: str) -> str:
        try:
            self._seat = self._seat or self._seat_at(self._latest())
        except InputError:
            return pricing.price(question)
        return self._seat.call("price", question)

    def close(self) -> None:
        if self._seat:
            self._seat.close()

    def _is_under_way(self) -> bool:
        try:
            return read_game(self._seat.folder if self._seat else self._latest()).result is None
        except InputError:  # There is none, or none that could be carried on.
            return False

    def _latest(self) -> Path:
        try:
            return games_in(self._out)[-1] if self._out else current.current_game()
        except (IndexError, InputError):
            raise InputError("there is no game yet: call new_game") from None


def serve(setup: Setup, out: Path | None, seed: int | None) -> None:
    """Over standard input and output, until the client hangs up."""
    thread = GameThread()
    table = _Table(setup, out, seed, thread.stop_if_cancelled)
    server = MCPServer("savescum", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING")
    tool = server.tool(structured_output=False)

    async def told(action: Callable[..., str], *arguments: object) -> str:
        """The SDK hides the message of any other error from the model."""
        try:
            return await thread.run(functools.partial(action, *arguments))
        except (SavescumError, OSError) as error:
            raise ToolError(str(error)) from None

    @tool
    async def new_game(character: str | None = None, abandon: bool = False) -> str:
        """Start a game and show its first screen. A character is such as "elf wizard".

        While a game is under way this is refused, unless abandon is true.
        """
        return await told(table.start, character, abandon)

    @tool
    async def look() -> str:
        """The screen, status, monsters, features, messages and any open prompt. Takes no turn."""
        return await told(table.call, "look")

    @tool
    async def do(intent: str, short: bool = False) -> str:
        """Carry out a skill, such as "explore", until it is done or stopped. See guide.

        With short, the reply has only what changed. `X,Y [text]` is new text on the screen.
        """
        return await told(table.call, "do", intent, short)

    @tool
    async def keys(keys: str, short: bool = False) -> str:
        """Type raw keys. Write special ones as <esc>, <enter>, <space> or <ctrl-d>.

        With short, the reply has only what changed, as for do.
        """
        return await told(table.call, "keys", keys, short)

    @tool
    async def guide() -> str:
        """The skills that do takes, the survival rulebook and the emergency sheet."""
        return await told(table.call, "guide")

    @tool
    async def lookup(name: str) -> str:
        """Facts about a monster or an item, from the game's own data."""
        return await told(look_up, name)

    @tool
    async def price(question: str) -> str:
        """What an unidentified item can be, by its price in a shop and this hero's Charisma.

        Ask as [COUNT] CLASS PRICE [offered] [charisma N]: "scroll 27", "2 potions 50 offered".
        """
        return await told(table.price, question)

    @tool
    async def overview(words: str = "") -> str:
        """The last prayer, the ages of corpses, and each level's stairs, altars, shops and stashes.

        With words, such as "altar", only the lines that have them. Takes no turn.
        """
        return await told(table.call, "overview", words)

    @tool
    async def note(text: str) -> str:
        """Keep a line of up to 300 characters with this game, for notes to give back."""
        return await told(table.call, "note", text)

    @tool
    async def notes(words: str = "") -> str:
        """The newest notes on this game, or the newest that have these words."""
        return await told(table.call, "notes", words)

    @tool
    async def end_game() -> str:
        """Give up the game for good, and close its record."""
        return await told(table.call, "end")

    try:
        server.run()
    finally:
        thread.close(table.close)

"""What a key of the terminal means to NetHack, which depends on what it is asking."""

from savescum.engine.views import Prompt, PromptKind
from savescum.tui.keyboard import ESCAPE, Key, Kind

# Left, down, up and right (cmd.c: reset_commands).
_ARROWS = ("left", "down", "up", "right")
_LETTERS = "hjkl"
_NUMBER_PADS = {"1": "4286", "2": "4286", "3": "4826", "4": "4826"}
_META = 0x80
# nle sets no erase or kill key, and Delete wipes the whole line (getline.c: hooked_tty_getlin).
_LINE_EDITING = {"\x7f": "\b", "\x15": "\x7f"}

_COMMANDS = (PromptKind.COMMAND, PromptKind.OTHER)
_LINES = (PromptKind.LINE, PromptKind.EXTENDED_COMMAND)


def moves_under(options: tuple[str, ...]) -> str:
    """The keys for the four arrows. nle has no options menu to change them (cmd.c: nle_doset)."""
    settings = dict(option.partition(":")[::2] for option in options)
    return _NUMBER_PADS.get(settings.get("number_pad", "").strip(), _LETTERS)


def translate(key: Key, prompt: Prompt, moves: str, *, is_nles: bool = True) -> bytes:
    """Nothing, if the game has no such key at this prompt."""
    text = key.text
    if key.kind is Kind.NAMED:
        text = moves[_ARROWS.index(text)] if text in _ARROWS and _wants_direction(prompt) else ""
    elif key.kind is Kind.ALT:
        # Only commands have Alt keys. Anywhere else this is Escape, with a key close behind it.
        text = chr(ord(text) | _META) if prompt.kind in _COMMANDS else ESCAPE + text
    elif key.kind is Kind.TYPED and prompt.kind in _LINES and is_nles:
        text = _LINE_EDITING.get(text, text)
    return text.encode("latin-1", "ignore")


def _wants_direction(prompt: Prompt) -> bool:
    if prompt.kind == PromptKind.CHOICE:
        return "direction" in prompt.question
    return prompt.kind in (*_COMMANDS, PromptKind.POSITION)

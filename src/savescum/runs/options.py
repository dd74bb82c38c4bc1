"""The NetHack options that a run may set: those that leave the game fair and portable."""

import re
from collections.abc import Iterable

from savescum.errors import InputError

DEBUG_MODE = "playmode:debug"
# In nle's build the engine calls the checks itself, so no run of it needs the option.
SANITY_CHECK = "sanity_check"

SWITCHES = frozenset({
    "acoustics", "altmeta", "autodescribe", "autodig", "autoopen", "autopickup", "autoquiver",
    "blind", "bones", "cmdassist", "color", "confirm", "dark_room", "extmenu", "fixinv",
    "force_invmenu", "goldX", "help", "hilite_pet", "hilite_pile", "implicit_uncursed", "legacy",
    "lit_corridor", "lootabc", "mention_walls", "menu_objsyms", "menu_overlay", "nudist",
    "pickup_thrown", "pushweapon", "rest_on_space", "safe_pet", "showexp", "showrace",
    "showscore", "silent", "sortpack", "sparkle", "standout", "status_updates", "time",
    "tombstone", "travel", "use_inverse", "verbose", "whatis_menu", "whatis_moveskip",
})  # fmt: skip
SETTINGS = frozenset({
    "disclose", "menustyle", "msg_window", "number_pad", "packorder", "paranoid_confirmation",
    "pettype", "pickup_burden", "pickup_types", "pile_limit", "runmode", "sortloot",
    "suppress_alert", "whatis_coord", "whatis_filter",
})  # fmt: skip

# Printable ASCII but the comma, which would start another option (options.c: parseoptions).
_VALUE = re.compile(r"[ -+\--~]{1,60}")


def option_name(option: str) -> str:
    """The bare name: `bones` for `!bones` and `nobones`, `pettype` for `pettype:none`."""
    name = option.partition(":")[0]
    return name[1:] if name.startswith("!") else name.removeprefix("no")


def check_options(options: Iterable[object], *, is_nles: bool = True) -> None:
    """Raise InputError at the first option that a run may not hold."""
    seen: set[str] = set()
    for option in options:
        if not isinstance(option, str):
            raise InputError(f"option {option!r:.80} is not a string")
        name = option_name(option)
        if (is_nles or option != SANITY_CHECK) and (problem := _problem(option, name)):
            raise InputError(f"option {option!r:.80} {problem}")
        if name in seen:
            raise InputError(f"option {name} is given twice")
        seen.add(name)


def _problem(option: str, name: str) -> str | None:
    if name in SWITCHES:
        return f"takes no value: write {name} or !{name}" if ":" in option else None
    if name in SETTINGS:
        before, _, value = option.partition(":")
        if before == name and _VALUE.fullmatch(value):
            return None
        return f"must be {name}:VALUE, with 1 to 60 printable ASCII characters and no comma"
    return None if option == DEBUG_MODE else "is not allowed in a run"

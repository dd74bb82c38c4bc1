"""What a game's first screens say: its name, who may debug it, and whether it began at all."""

import re
from collections.abc import Iterable

from savescum.binary.moment import Moment
from savescum.binary.program import Program
from savescum.errors import InputError

# version.c: doextversion
_VERSION = re.compile(
    r"(?:Unix |Linux )?([A-Z][\w' -]*?) (?:Beta |Work-in-progress )?[Vv]ersion (\d[\w.-]*\w)",
    re.ASCII,
)
# unixmain.c: wd_message
_REFUSAL = re.compile(r'Only user "([!-~]+)" may access debug')
_PAUSE = re.compile(rb"--More--|\(end\)|\(\d of \d\)|Hit \w+ to continue|\[yn")
# options.c: badoption, files.c: config_error_done
_BAD_OPTION = re.compile(rb"Bad syntax|\d errors? in |Bad option line")
# wintty.c: tty_player_selection
_CHOOSING = re.compile(rb"Pick (?:an?|the|your) (role|race|gender|align)|Shall I pick")
_LONGEST_NAME = 60


class RefusedError(InputError):
    """The game would not begin with this character or these options."""


class MismatchError(RefusedError):
    """It has each part of the character, but they do not go together."""


def name_in(moment: Moment) -> str:
    """After `#version`."""
    named = _VERSION.search(" ".join(moment.rows))
    return f"{named[1]} {named[2]}"[:_LONGEST_NAME] if named else "an unnamed NetHack"


def debugger_in(messages: Iterable[str]) -> str | None:
    """Before 3.6 only one user may debug, and the game says who."""
    refusal = _REFUSAL.search(" ".join(messages))
    return refusal and refusal[1]


def key_for_pause(moment: Moment) -> bytes | None:
    """None if nothing stands before the first command."""
    pause = _PAUSE.search(moment.screen.characters)
    return pause and (b" " if pause[0] == b"--More--" else b"\x1b")


def check_began(program: Program, character: str, first: Moment) -> None:
    if first.is_over or _BAD_OPTION.search(first.screen.characters):
        raise failure_to_start(program, first)
    if _CHOOSING.search(first.screen.characters):
        raise MismatchError(f"{program.name} has no character {character}")


def failure_to_start(program: Program, moment: Moment) -> RefusedError:
    words = " ".join([*(it.text for it in moment.alarms), *moment.rows])
    words = re.sub(r"Hit \w+ to continue:| in /savescum/\w+", "", " ".join(words.split()))
    return RefusedError(f"{program.name} did not start a game: {words.strip():.200}")

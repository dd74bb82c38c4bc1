"""Finding the tune that lowers the Castle's drawbridge."""

import functools
import itertools
import re
from collections import Counter

from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.using import use
from savescum.seeing.terminal import ENTER

INSTRUMENTS = (
    "wooden flute", "magic flute", "wooden harp", "magic harp", "bugle", "tooled horn",
    "frost horn", "fire horn",
)  # fmt: skip
_NOTES, _LENGTH, _OPENING = "ABCDEFG", 5, "AABBC"

Clue = tuple[str, int, int]  # a tune, its gears and its tumblers


@skill("play ITEM [TEXT]")
def play(player: Player, letter: str, tune: str | None = None) -> str:
    """Beside the Castle's drawbridge, play five notes, or else a tune that fits the clues."""
    if player.item(letter).name not in INSTRUMENTS:
        raise Stop(f"{player.item(letter).text} plays no tunes")
    if player.status.conditions & {"Conf", "Stun", "Hallu", "Deaf"}:
        raise Stop("the hero is in no state to play and listen")
    clues = player.level.clues
    # A tune that was played too far from the bridge gave a false clue.
    clues = clues if _fitting(clues) else ()
    tune = tune.upper() if tune else _fitting(clues)[0] if clues else _OPENING
    answers: dict[str, Answer] = {"Improvise|passtune": "n", "What tune": tune + ENTER}
    if "strange sound" not in (said := use(player, "a", letter, answers)):
        raise Stop(said or "nothing was played")
    gears, tumblers = (int(re.search(rf"(\d) {part}|$", said)[1] or 0) for part in ("gear", "tum"))  # type: ignore[index]
    gears = _LENGTH if re.search(r"drawbridge|chains rattling|gears turning", said) else gears
    if len(tune) == _LENGTH:
        player.note_on_level(clues=(*clues, (tune, gears, tumblers)))
    return f"{tune}: {gears} notes are right, and {tumblers} more are in the wrong place"


@functools.lru_cache(maxsize=16)
def _fitting(clues: tuple[Clue, ...]) -> list[str]:
    if not clues:
        return list(map("".join, itertools.product(_NOTES, repeat=_LENGTH)))
    return [tune for tune in _fitting(clues[:-1]) if _clue(clues[-1][0], tune) == clues[-1]]


def _clue(played: str, secret: str) -> Clue:
    """music.c: do_play_instrument"""
    gears = sum(map(str.__eq__, played, secret))
    return played, gears, (Counter(played) & Counter(secret)).total() - gears

"""Finding the tune that lowers the Castle's drawbridge."""

import functools
import itertools
import re

from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.using import note_spent, use
from savescum.seeing.level import Level
from savescum.seeing.terminal import ENTER

INSTRUMENTS = (
    "wooden flute", "magic flute", "wooden harp", "magic harp", "bugle", "tooled horn",
    "frost horn", "fire horn",
)  # fmt: skip
_NOTES, _LENGTH, _OPENING = "ABCDEFG", 5, "AABBC"
_MOST_TUNES = 14

Clue = tuple[str, int, int]  # a tune, its gears and its tumblers


@skill("play ITEM [TEXT]")
def play(player: Player, letter: str, tune: str | None = None) -> str:
    """Beside the Castle's drawbridge, play tunes until it moves, or else the five notes of TEXT."""
    if player.item(letter).name not in INSTRUMENTS:
        raise Stop(f"{player.item(letter).text} plays no tunes")
    for _ in range(_MOST_TUNES):
        played, gears, tumblers = _play_once(player, letter, tune)
        if tune or gears == _LENGTH:
            return f"{played}: {gears} notes are right, and {tumblers} more are in the wrong place"
        player.check()
    raise Stop("no drawbridge answers")


def _play_once(player: Player, letter: str, tune: str | None) -> Clue:
    if player.status.conditions & {"Conf", "Stun", "Hallu", "Deaf"}:
        raise Stop("the hero is in no state to play and listen")
    clues = player.level.clues
    # A tune that was played too far from the bridge gave a false clue.
    clues = clues if _fitting(clues) else ()
    tune = tune.upper() if tune else _fitting(clues)[0] if clues else _OPENING
    answers: dict[str, Answer] = {"Improvise|passtune": "n", "What tune": tune + ENTER}
    if "strange sound" not in (said := use(player, "a", letter, answers)):
        if re.search("spills? out|Nothing happens", said):
            note_spent(player, letter)  # A horn of plenty looks like any other.
        raise Stop(said or "nothing was played")
    player.note(last_tune=player.status.turn)
    heard = {part: int(count) for count, part in re.findall(r"(\d) (gear|tumbler)", said)}
    has_moved = re.search(r"drawbridge|chains rattling|gears turning", said)
    clue = tune, _LENGTH if has_moved else heard.get("gear", 0), heard.get("tumbler", 0)
    if len(tune) == _LENGTH:
        player.note_on_level(clues=(*clues, clue)[-_MOST_TUNES:])
    return clue


def knows_tune(level: Level) -> bool:
    return any(gears == _LENGTH for _, gears, _ in level.clues)


@functools.lru_cache(maxsize=16)
def _fitting(clues: tuple[Clue, ...]) -> list[str]:
    if not clues:
        return list(map("".join, itertools.product(_NOTES, repeat=_LENGTH)))
    return [tune for tune in _fitting(clues[:-1]) if _clue(clues[-1][0], tune) == clues[-1]]


def _clue(played: str, secret: str) -> Clue:
    """music.c: do_play_instrument"""
    gears = sum(map(str.__eq__, played, secret))
    shared = sum(min(played.count(note), secret.count(note)) for note in set(played))
    return played, gears, shared - gears

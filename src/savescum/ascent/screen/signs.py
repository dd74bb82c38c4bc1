"""Messages that give away harm which the status line does not show."""

import enum
import functools
import re

from savescum.seeing.hearing import THEFT

_HARMS = (
    # To the gear.
    "malignant aura", "need some help", "glows? with a black", "disintegrate", "yanks",
    "slips from your", "Your .* (crumbles|falls? apart|vanish)",
    # To the hero.
    "You feel feverish", "being punished", "Your brain is", "brain is eaten", r"You die\.",
    "Thinking of Maud", "Your memories", "You feel like a (new|hypocrite)",
    # A keeper may be lost from sight, or from the level.
    "Double Trouble", "turns transparent", "suddenly (disappears|becomes transparent)",
    "rises up, through", "escapes (up|down)",
)  # fmt: skip
_HARM = re.compile("|".join(_HARMS))
# A priest who is angered outside his temple dies murdered (priest.c: intemple).
_ILL_LUCK = re.compile(
    r"You murderer|sad feeling|distant thunder|You feel guilty|You drown the"
    r"|high priest\w* of Moloch gets angry"
)
# Each costs a point of the alignment record, of which the Quest needs all.
_SIN = re.compile(r"gets angry|be angry too|You caitiff|dishonorably")
_OLD_THEFT = re.compile(r"know now why|pressed back")  # dat/quest.txt


class Care(enum.IntEnum):
    """What is worth minding. Each includes those before it."""

    BODY_AND_GEAR = 0
    LUCK = 1
    RECORD = 2


def harm_in(said: tuple[str, ...], care: Care) -> bool:
    return any(_harms(message, care) for message in said)


@functools.lru_cache(maxsize=4096)
def _harms(message: str, care: Care) -> bool:
    if '"' in message:  # Speech and epitaphs do no harm.
        return False
    return bool(
        _HARM.search(message)
        or (THEFT.search(message) and not _OLD_THEFT.search(message))
        or (care >= Care.LUCK and _ILL_LUCK.search(message))
        or (care >= Care.RECORD and _SIN.search(message))
    )

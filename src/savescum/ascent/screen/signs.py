"""Messages that give away harm which the status line does not show."""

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
    # To the luck. One who is angered outside his temple dies murdered (priest.c: intemple).
    "You murderer", "sad feeling", "distant thunder", r"high priest\w* of Moloch gets angry",
    # A keeper may be lost from sight, or from the level.
    "Double Trouble", "turns transparent", "suddenly (disappears|becomes transparent)",
    "rises up, through", "escapes (up|down)",
)  # fmt: skip
_HARM = re.compile("|".join(_HARMS))
# Each costs a point of the alignment record, of which the Quest needs all.
_SIN = re.compile(r"gets angry|You caitiff|dishonorably|You feel guilty")
_OLD_THEFT = re.compile(r"know now why|pressed back")  # dat/quest.txt


def harm_in(said: tuple[str, ...], *, blameless: bool) -> bool:
    return any(_is_harm(message) or (blameless and _SIN.search(message)) for message in said)


@functools.lru_cache(maxsize=4096)
def _is_harm(message: str) -> bool:
    return bool(_HARM.search(message) or (THEFT.search(message) and not _OLD_THEFT.search(message)))

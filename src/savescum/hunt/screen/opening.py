"""A new game's options, and the way to its first command."""

import random

from savescum.hunt.screen.prompts import Asks, prompt_of
from savescum.hunt.screen.subject import Scene, Subject
from savescum.runs.options import DEBUG_MODE, SANITY_CHECK
from savescum.seeing.terminal import ESCAPE

_MOST_ESCAPES = 30
# Every version since 3.4 has these, and none changes what a key means.
_SOMETIMES = {
    "pettype:none": 0.5, "!autopickup": 0.6, "menustyle:traditional": 0.1, "pushweapon": 0.1,
    "autodig": 0.1, "autoquiver": 0.1, "!fixinv": 0.03, "!verbose": 0.05, "!safe_pet": 0.1,
    "!confirm": 0.1, "!sortpack": 0.05, "!cmdassist": 0.1,
}  # fmt: skip


def new_options(dice: random.Random, *, is_debugging: bool) -> list[str]:
    chosen = [option for option, share in _SOMETIMES.items() if dice.random() < share]
    return [*([DEBUG_MODE, SANITY_CHECK] if is_debugging else []), "!legacy", *chosen]


def way_out(scene: Scene) -> str:
    """Escape also declines to die."""
    return "\n" if prompt_of(scene).asks is Asks.PAUSE else ESCAPE


def to_first_command(subject: Subject, scene: Scene) -> Scene:
    """Or to the first fault, or the game's end."""
    for count in range(_MOST_ESCAPES):
        if scene.wants_command or scene.is_over or scene.faults:
            break
        scene = subject.type(way_out(scene) if count else "")
    return scene

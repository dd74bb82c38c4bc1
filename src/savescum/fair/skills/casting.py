"""Casting spells."""

import re

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.combat import deal
from savescum.seeing import grid

# spell.c: spelleffects, rejectcasting
_MISCAST = re.compile(
    r"You (fail to cast|don't have enough|are too (hungry|impaired)|lack the strength|are unable)"
    r"|Your (knowledge of this spell|concentration falters|arms are not free)"
)


@skill("cast ITEM [DIRECTION]", ignores=["hunger"])
def cast(player: Player, letter: str, direction: str | None = None) -> str:
    """Cast the spell with this letter, which `review` lists. `.` is at yourself."""
    if letter not in (spell.letter for spell in player.belief.spells):
        player.look.at_abilities()
    if not (spell := next((s for s in player.belief.spells if s.letter == letter), None)):
        raise Stop(f"no spell has the letter {letter}")
    player.guard(guards.against_casting(player.belief, spell, direction))
    step = grid.STEPS.get(direction or "", 0)
    in_line = (
        c.square for c in player.creatures if grid.line_step(player.square, c.square) == step
    )
    target = next(in_line, player.square)
    said = player.press("Z")
    if not player.menu:
        raise Stop(" ".join(said))
    # With no direction the game picks one, so the hero aims at the ceiling instead.
    outcome = deal(player, target, letter, {"direction": direction or "<"})
    if miscast := next(filter(_MISCAST.match, player.belief.messages), None):
        player.note(reviewed=None)
        raise Stop(miscast)
    return outcome

"""Reach level 10 on luck alone: a polymorph into a new self moves the level by up to 2."""

from collections.abc import Iterator

from savescum import Run
from savescum.goals import Press, Wish, solve
from savescum.state import State, Trouble


def zap_self(state: State) -> Iterator[Press | Wish]:
    level = state.hero.experience_level
    for item in state.inventory:
        if item.name == "wand of polymorph" and item.enchantment > 0:
            yield Press(
                "z",
                {"What do you want to zap": item.letter, "In what direction": "."},
                want=lambda after: after.hero.experience_level == level + 2,
                tries=400,
            )
            return
    yield Wish("wand of polymorph")


run = solve(
    Run(character="wiz-elf-cha-mal", seed=7, options=("pettype:none",)),
    tactics=[zap_self],
    value=lambda state: state.hero.experience_level,
    done=lambda state: state.hero.experience_level >= 10,
    doomed=lambda state: state.hero.troubles & Trouble.POLYMORPHED,
)
run.save("polymorph.json")

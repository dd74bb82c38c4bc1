"""Get Excalibur by dipping a long sword, which takes level 5 and one dip in six."""

from collections.abc import Iterator

from savescum import Run
from savescum.goals import Press, WalkTo, Wish, solve
from savescum.state import State, Terrain


def fountain(state: State) -> tuple[int, int] | None:
    squares = state.level.squares_of(Terrain.FOUNTAIN)
    return divmod(squares[0], 21) if squares else None


def has_excalibur(state: State) -> bool:
    return any(item.artifact == "Excalibur" for item in state.inventory)


def tactic(state: State) -> Iterator[Press | WalkTo | Wish]:
    letters = {item.name: item.letter for item in state.inventory if item.blessing == 0}
    if state.hero.experience_level < 5 and (potion := letters.get("potion of gain level")):
        yield Press("q", {"Drink from": "n", "What do you want to drink": potion})
    elif state.hero.experience_level < 5:
        yield Wish("4 uncursed potions of gain level")
    elif (spot := fountain(state)) and spot != state.hero.position:
        yield WalkTo(spot)
    else:
        yield Press("#dip\n", {"What do you want to dip": "a", "Dip": "y"}, want=has_excalibur)


run = solve(
    Run(character="val-dwa-law-fem", seed=7, rng="tempered", options=("pettype:none",)),
    tactics=[tactic],
    value=lambda state: state.hero.experience_level,
    done=has_excalibur,
    doomed=lambda state: not fountain(state) and not has_excalibur(state),
)
run.save("excalibur.json")

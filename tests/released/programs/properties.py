"""The two properties of docs/fuzzing.md, one that is soon met, and one that soon fails."""


def always_within_maximum(state):
    return state.hero.hit_points <= state.hero.max_hit_points


def sometimes_in_gehennom(state):
    return state.dungeon.branch(state.hero.level).name == "Gehennom"


def sometimes_past_the_first_turn(state):
    return state.hero.turn > 1


def always_tidy(state):
    underfoot = [item for item in state.floor_items if item.position == state.hero.position]
    assert state.hero.turn > 3 or "dagger" not in [item.name for item in underfoot]

"""Real shops, in debug mode."""

from piloting import staged

from savescum.engine.views.glance import Glance

# With these seeds the second level has a general store, whatever the character.
GENERAL_STORES = (3, 4, 11)


def goods_of(game):
    glance = Glance(game.snapshot())
    return [item for item in glance.floor if glance.tile(item.square).shop]


def teleport(game, pilot, position):
    (x, y), (to_x, to_y) = game.state.hero.position, position
    across = "l" * (to_x - x) + "h" * (x - to_x)
    pilot.keys("\x14" + across + "j" * (to_y - y) + "k" * (y - to_y) + ".")
    return game.state.hero.position == position


def in_shop(seed, character="val-dwa-law-fem"):
    """The game and its pilot, with the hero among the goods."""
    terminal, pilot = staged("\x162\r", seed=seed, character=character)
    game = terminal.game
    assert any(teleport(game, pilot, item.position) for item in goods_of(game))
    return game, pilot

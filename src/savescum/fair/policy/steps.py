"""The smallest decisions, after each of which the policy looks again."""

from savescum.fair import guards, paths
from savescum.fair.intents import Decision, Intent
from savescum.fair.policy.danger import can_write
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.recovery import elbereth, rest
from savescum.fair.skills.walking import move
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import Creature
from savescum.seeing.screen.symbols import Terrain


def wait(reason: str, turns: int = 1) -> Decision:
    return rest.intent(turns).insisting().because(reason)


def get_on_elbereth(now: Outlook, reason: str) -> Decisions:
    if can_write(now) and not now.belief.on_elbereth:
        yield elbereth.intent().because(reason)


def step_along(now: Outlook, path: list[int] | None, reason: str) -> Decisions:
    if path:
        yield move.intent(grid.KEYS[path[0] - now.here]).insisting().because(reason)


def close_in(now: Outlook, creature: Creature, reason: str) -> Decisions:
    path = paths.route(now.belief, grid.around(1 << creature.square), paths.EASY)
    yield from step_along(now, path, reason)


def free_neighbours(belief: Belief) -> int:
    """The squares to which a step is safe, and sure to succeed."""
    if guards.against_staggering(belief):
        return 0
    free = grid.neighbours(1 << belief.square, *paths.corners(belief))
    free &= next(paths.passable(belief))
    free &= ~(belief.level.squares(Terrain.CLOSED_DOOR) | belief.level.shops)
    return free & ~grid.set_of(creature.square for creature in belief.creatures)


def sidesteps(belief: Belief) -> list[Intent]:
    """For when anything will do, so long as it is different: a step, and then a pause."""
    return [
        move.intent(grid.KEYS[square - belief.square] + "s").insisting()
        for square in grid.members(free_neighbours(belief))
    ]

"""Exploring a level, and leaving it."""

from savescum.fair import paths
from savescum.fair.policy import campaign, journey, passage, puzzles
from savescum.fair.policy.flight import await_full_health
from savescum.fair.policy.lost import find_a_way
from savescum.fair.policy.obstacles import clear_the_way
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills import exploring
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.stairs import ascend, descend
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.level import SOKOBAN
from savescum.seeing.screen.symbols import Terrain

# Short, so that what lies near the way is fetched in passing.
_EXPLORING_TURNS = 15
_MOST_TURNS_FOR_A_PET = 20
_FIT_TO_ARRIVE = 0.95


def take_stairs(now: Outlook, stairs: int, reason: str) -> Decisions:
    yield from clear_the_way(now, stairs)
    if (path := paths.route(now.belief, stairs)) is None:
        return
    square = path[-1] if path else now.here
    way = (ascend if now.level.terrain[square] == Terrain.STAIRS_UP else descend).intent(square)
    if now.status.experience < now.settings["solitary_experience"]:
        yield way.because(reason)
        return
    pets = (c.square for c in now.belief.creatures if c.attitude == "tame")
    is_followed = grid.set_of(pets) & grid.around(1 << now.here)
    is_onward = (now.level.terrain[square] == Terrain.STAIRS_UP) == (now.level.branch == SOKOBAN)
    yield from () if path else await_full_health(now, square)
    if path:
        yield travel.intent(square).because(reason)
    elif is_onward and now.health < _FIT_TO_ARRIVE and not (now.threats or now.hunger):
        yield rest.intent(20).because("what lies beyond is best met in health")
    elif is_followed and not now.threats and now.status.turn % _MOST_TURNS_FOR_A_PET:
        yield rest.intent(1).because("a pet would take the kills and corpses that the hero needs")
    yield way.insisting(not path).because(reason)


def climb_back(now: Outlook) -> Decisions:
    """From a level that the hero fell to, or is not yet fit for."""
    if journey.is_out_of_depth(now) and not campaign.is_under_way(now):
        yield from take_stairs(now, _ways_back(now), "this level is too dangerous")


def _ways_back(now: Outlook) -> int:
    level = now.level
    if level.branch == SOKOBAN:
        return level.squares(Terrain.STAIRS_DOWN)
    onward = grid.set_of(at for at, key in level.exits.items() if key.startswith(SOKOBAN))
    up = level.squares(Terrain.STAIRS_UP) & ~onward if level.depth > 1 else 0
    return up & grid.set_of(level.exits) or up


def explore(now: Outlook) -> Decisions:
    level = now.level
    known_way = now.reaches(level.squares(Terrain.STAIRS_DOWN), paths.AWKWARD)
    is_stale = level.turns > now.settings["exploring_turns"] and level.branch != SOKOBAN
    if known_way and (level.haunted or is_stale):
        return
    edge = exploring.unknown(now.belief)
    if now.reaches(edge, paths.AWKWARD if known_way else paths.DESPERATE):
        yield from clear_the_way(now, edge)
        yield exploring.explore.intent(_EXPLORING_TURNS).because("part of the level is unseen")


def move_on(now: Outlook) -> Decisions:
    fitness, agenda = journey.fitness(now), journey.agenda(now)
    for errand, stairs in agenda:
        if errand.need <= fitness:
            yield from head_for(now, stairs, f"the way on is from {errand.level.key}")
    if now.level.branch == SOKOBAN or journey.is_out_of_depth(now):
        yield from head_for(now, _ways_back(now), "nothing is left to do here")


def head_for(now: Outlook, stairs: int, reason: str) -> Decisions:
    if now.reaches(stairs):
        yield from take_stairs(now, stairs, reason)
        return
    if now.level.branch == SOKOBAN:
        yield from puzzles.uncover(now, stairs)
    elif not now.level.watched:
        yield from passage.reach(now, stairs, reason)
    yield from find_a_way(now, stairs)

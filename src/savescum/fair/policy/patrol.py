"""Passing the time until the hero is fit to go deeper."""

from savescum.fair import paths
from savescum.fair.policy import journey, routes, worship
from savescum.fair.policy.obstacles import clear_the_way
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.exploring import search
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.atlas import MEDUSAS, plan_of
from savescum.seeing.level import MAIN_DUNGEON, MINES, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

_WATCH_TURNS = 80
# A level with fewer squares than this probably has rooms that were not found.
_SPARSE, _CRAMPED = 330, 160
_LONG_SEARCH, _SHORT_SEARCH = 600, 150
_REASON = "the hero is not yet fit to go on"


def find_quieter_level(now: Outlook) -> Decisions:
    """The deepest that is safe, since its monsters teach most.

    A nymph comes back until the pack is empty, and the Mines are dark and full of traps.
    """
    level, fitness = now.level, journey.fitness(now)
    agenda = journey.agenda(now)
    if any(errand.need <= fitness for errand, _ in agenda):
        return
    island = now.level_named(*MEDUSAS)
    quiet = [
        other
        for other in now.belief.other_levels.values()
        if other.branch == MAIN_DUNGEON and not (other.haunted or _is_cramped(other))
        if not plan_of(now.belief, other).name and not (island and other.depth > island.depth)
        if journey.need_for(now, other.branch, other.depth) <= fitness
    ]
    refuge = max(quiet, key=lambda other: other.depth, default=None)
    is_unfit = level.haunted or level.branch == MINES or _is_cramped(level)
    if refuge and (is_unfit or refuge.depth > level.depth):
        yield from routes.toward(now, refuge.depth, f"{refuge.key} is a better place to wait")


def _is_cramped(level: Level) -> bool:
    """Most of it is behind a door that was not found, and so are its monsters."""
    return level.turns_searched >= _LONG_SEARCH and level.squares(*WALKABLE).bit_count() < _CRAMPED


def keep_watch(now: Outlook) -> Decisions:
    """Monsters are made out of sight, and few find their own way, so the post keeps changing."""
    level, turn = now.level, now.status.turn
    is_sparse = level.squares(*WALKABLE).bit_count() < _SPARSE
    is_unsearched = level.turns_searched < (_LONG_SEARCH if is_sparse else _SHORT_SEARCH)
    if level.branch != MINES and (is_unsearched or _is_cramped(level)):
        yield search.intent().because("there may be hidden rooms")
    if turn % _WATCH_TURNS < _WATCH_TURNS // 2:
        yield from _go_to_post(now, turn // _WATCH_TURNS)
    yield rest.intent(40).because(_REASON)


def _go_to_post(now: Outlook, watch: int) -> Decisions:
    level = now.level
    posts = level.squares(Terrain.FLOOR) & level.visited & ~grid.around(level.shops)
    posts &= ~(grid.beside(level.squares(Terrain.CORRIDOR)) | grid.set_of(level.traps))
    is_idle = now.since(now.belief.last_kill) > _WATCH_TURNS
    favourites = 0
    if watch % 4 and worship.keeps_vigil(now):
        favourites = posts & grid.around(level.squares(Terrain.ALTAR))
    elif watch % 3 == 0 and level.depth > 1 and not is_idle:
        favourites = level.squares(Terrain.STAIRS_UP)  # They are a way out of any fight.
    near = now.reachable(paths.EASY)
    for choice in filter(None, (favourites, posts, posts & near)):
        # Any choice will do that stays the same for a watch, and differs in the next.
        post = min(grid.members(choice), key=lambda at: hash((at, watch)))
        if post == now.here:
            return
        if near >> post & 1 or (is_idle and _is_worth_some_fuss(now, post)):
            yield travel.intent(post).because(_REASON)
            return
        if is_idle:
            yield from clear_the_way(now, 1 << post)


def _is_worth_some_fuss(now: Outlook, post: int) -> bool:
    """A lock, a boulder or a mild trap is in the way, but no hole."""
    path = paths.route(now.belief, 1 << post, paths.AWKWARD)
    return path is not None and not grid.set_of(path) & now.level.holes and now.health > 0.9

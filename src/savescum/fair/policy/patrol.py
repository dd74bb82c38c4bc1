"""Passing the time until the hero is fit to go deeper."""

from savescum.fair import paths
from savescum.fair.policy import journey
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.progress import take_stairs
from savescum.fair.skills.exploring import search
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.level import MAIN_DUNGEON, MINES, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_WATCH_TURNS = 200
# A level with fewer squares than this probably has rooms that were not found.
_SPARSE = 330
_REASON = "the hero is not yet fit to go on"


def find_quieter_level(now: Outlook) -> Decisions:
    """A nymph comes back until the pack is empty, and the Mines are dark and full of traps."""
    level, fitness = now.level, journey.fitness(now)
    if not (level.haunted or level.branch == MINES):
        return
    if any(errand.need <= fitness for errand, _ in journey.agenda(now)):
        return
    ways = journey.ways_from_here(now)
    quiet = [
        other
        for other in now.belief.other_levels.values()
        if other.key in ways and other.branch == MAIN_DUNGEON and not other.haunted
        if journey.need_for(now, other.branch, other.depth) <= fitness
    ]
    if refuge := max(quiet, key=lambda other: other.depth, default=None):
        yield from take_stairs(now, ways[refuge.key][1], f"{refuge.key} is a better place to wait")


def keep_watch(now: Outlook) -> Decisions:
    """Monsters are made out of sight, and few find their own way, so the post keeps changing."""
    level, turn = now.level, now.status.turn
    is_sparse = level.squares(*WALKABLE).bit_count() < _SPARSE
    if level.branch != MINES and level.turns_searched < (600 if is_sparse else 150):
        yield search.intent().because("there may be hidden rooms")
    posts = level.squares(Terrain.FLOOR) & level.visited & ~grid.around(level.shops)
    posts &= ~(grid.beside(level.squares(Terrain.CORRIDOR)) | grid.set_of(level.traps))
    watch, elapsed = divmod(turn, _WATCH_TURNS)
    if posts and elapsed < _WATCH_TURNS // 2:
        # Any choice will do that stays the same for a watch, and differs in the next.
        post = min(grid.members(posts), key=lambda at: hash((at, watch)))
        if grid.distance(now.here, post) > 3 and now.reaches(1 << post, paths.EASY):
            yield travel.intent(post).because(_REASON)
    yield rest.intent(40).because(_REASON)

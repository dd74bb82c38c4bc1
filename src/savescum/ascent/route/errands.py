"""Short searches made on behalf of something else: a kit to check, or one of the user's moves."""

import math
from itertools import islice

from savescum.ascent.route.goals import SUPPLIED, Goal, Milestone, Route
from savescum.ascent.route.plan import ERRAND
from savescum.ascent.route.problem import Expedition
from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get
from savescum.ascent.wishes.bespoke import Wishlist
from savescum.errors import SavescumError
from savescum.search.timelines import Parts, Search

# Several times a whole ascension, and about a second of work.
_MOST_MOVES = 4000

# With luck of 0 or more, a wish gives what is asked; until then, a luckstone.
_LUCKY = Goal(lambda view: view.hero.luck >= 0, lambda view: get(view, supplies.LUCKSTONE))
ABLE_TO_WISH = ERRAND.through(
    Milestone("wishes", SUPPLIED.met, (SUPPLIED,)),
    Milestone("luck", _LUCKY.met, (_LUCKY,)),
)


class NoWishError(SavescumError):
    """From an earlier position there may be a way."""


def errand_for(goal: Goal, after: tuple[Milestone, ...] = ()) -> Route:
    return ERRAND.through(*after, Milestone("errand", goal.met, (goal,)))


def run_errand(
    view: Situation, route: Route, reroller: Reroller, most_keys: float = math.inf
) -> Situation | None:
    expedition = Expedition(route, reroller)
    search = Search(expedition, expedition.locate(view), Parts())
    for _ in islice(search.steps(), _MOST_MOVES):
        if reroller.keys_tried > most_keys:
            break
    end = search.furthest.state
    return end.view if expedition.solved(end) else None


def wishlist_from(view: Situation) -> Wishlist:
    # A copy, so that the rolls used here are not lost to the real search.
    able = run_errand(Situation(view.snapshot, view.rules), ABLE_TO_WISH, Reroller())
    if able is None:
        raise NoWishError("found no way to wish from this position")
    return Wishlist(able)

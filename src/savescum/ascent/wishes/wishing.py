"""Get anything by wishing: each blessed smoky potion holds a djinni, given enough luck."""

import enum
from collections.abc import Mapping

from savescum.ascent.tactics import gear, luck, quest, supplies
from savescum.ascent.tactics.moves import Move, Moves, Sign, Step, at_least, line
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Deed, Trouble
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.items import BLESSED, CURSED, UNCURSED
from savescum.engine.views.names import names
from savescum.engine.views.prompt import PromptKind

_QUESTION = b"For what do you wish"
AT_WISH: Step = (PromptKind.LINE, _QUESTION, b"", False)

# Then they are extinct (makemon.c: mbirth_limit).
_MOST_DJINN = 120
# What the climb and the Planes need, and the Planes alone.
_RESERVE, _RESERVE_GOING_UP = 40, 8
# Five potions, and room for the next five.
_HEAVIEST_WISH = 200
_REFILLED = (supplies.TELEPORTATION, supplies.DIGGING, supplies.CRYSTAL_BALL)
# Each can mean nothing else (objnam.c: readobjnam, rnd_otyp_by_namedesc).
_SHORT_WORDS = {
    "blessed": "holy",
    supplies.BOTTLES.name: "smoky",
    supplies.GAIN_LEVEL.name: "gain level",
    supplies.HEALING.name: "full healing",
    supplies.CHARGING.name: "charging",
}
_BLESSING_WORDS = {
    (CURSED,): "cursed",
    (UNCURSED,): "uncursed",
    (BLESSED,): "blessed",
    supplies.NOT_CURSED: "blessed",
}


@enum.unique
class WishAct(enum.Enum):
    DRINK = "drink from the fountain"
    LINGER = "let the luck turn"
    SUMMON = "summon a djinni"
    TRY_OUT = "try a wish"
    WISH = "wish for {}"


def wording(view: Situation, supply: Supply) -> bytes:
    if supply.text:
        return supply.text.encode()
    words = [supply.artifact or supply.name]
    # With bad luck any blessing asked for becomes a curse (objnam.c: readobjnam).
    lucky = view.hero.luck >= 0
    if supply.enchantment and lucky:
        words.insert(0, f"{supply.enchantment:+}")
    blessings = view.rules.kinds.blessings(supply)
    if blessings in _BLESSING_WORDS and (lucky or blessings == (CURSED,)):
        words.insert(0, _BLESSING_WORDS[blessings])
    # A stack of n is granted (6 - n)/6 of the time.
    if supply.amount > 1 and not supply.is_wand:
        words.insert(0, str(supply.amount))
    # A player learns what an item is from the words of its wish.
    short = {} if view.needs_eyes else _SHORT_WORDS
    return " ".join(short.get(word, word) for word in words).encode()


def saying(words: bytes) -> Step:
    return line(_QUESTION, words)


def wish(view: Situation, supply: Supply, *, bottles_used: int) -> Move:
    """The second half of a move: what to say at the wish prompt."""
    wanted = view.count(supply) + supply.amount
    is_bottles = supply.name == supplies.BOTTLES.name
    if is_bottles:
        wanted -= bottles_used
    granted = [at_least(Gauge.CARRIED, wanted, of=view.rules.kinds[supply])]
    if view.hero.luck >= 0:
        granted.append(at_least(Gauge.ENCHANTMENT, supply.enchantment, of=view.rules.kinds[supply]))
    is_gear = names().object_classes[view.rules.kinds.type_of(supply)] not in supplies.USED_UP
    is_stack = supply.amount > 1 and not supply.is_wand and not supply.text
    gear_gained = supply.amount if is_gear else 0
    return Move(
        WishAct.WISH,
        (saying(wording(view, supply)),),
        early=tuple(granted),
        tries=200 if view.hero.luck < 0 else 80,
        sign=Sign((f"? - {supply.amount} ", "You have")) if is_stack else None,
        spends=-gear_gained,
        curses=gear_gained if CURSED in supply.blessings else 0,
        about=supply.artifact or supply.name,
    )


def wishes_left(view: Situation) -> int:
    return _MOST_DJINN - view.gauge(Gauge.DJINN) if view.can.resupply else 0


def can_splurge(view: Situation) -> bool:
    return wishes_left(view) > (
        _RESERVE_GOING_UP if view.hero.deeds & Deed.HAS_AMULET else _RESERVE
    )


def can_get(view: Situation, supply: Supply) -> bool:
    if supply.artifact:
        which = view.rules.kinds.type_of(supply) << 8 | names().artifacts.index(supply.artifact)
        if view.rules.keeps("artiwishless") or view.gauge(Gauge.ARTIFACT_EXISTS, which):
            return False
    return wishes_left(view) > 0


def _djinni_odds(view: Situation) -> int:
    """One drink in this many has a djinni, by its first draw (potion.c: dodrink)."""
    return 13 + 2 * view.gauge(Gauge.DJINN)


def summon_djinni(view: Situation, tries: int, request: Move | None = None) -> Move:
    bottle = view.carried(supplies.BOTTLES)
    assert bottle is not None
    return Move(
        request.act if request else WishAct.SUMMON,
        gear.drinking(view, bottle),
        tries=tries,
        lucky_draw=_djinni_odds(view),
        sign=Sign(("In a cloud of smoke", "You smell acrid")),
        ends_at=AT_WISH,
        then=request,
        about=request and request.about,
    )


def stock_up(view: Situation, stock: Mapping[Supply, int]) -> Moves:
    """Wish ahead of need when luck is at hand, since each re-roll is two more keys in the run."""
    if not stock or not luck.is_good_moment(view, _djinni_odds(view)) or not can_splurge(view):
        return
    hero = view.hero
    for supply, least in stock.items():
        if _is_refillable(view, supply):
            supply, least = supplies.CHARGING, 1  # noqa: PLW2901
        wanted = min(least, hero.depth) if supply is supplies.RISING else least
        if view.count(supply) < wanted and hero.load + _HEAVIEST_WISH <= hero.capacity:
            yield from (move._replace(tries=1) for move in wish_for(view, supply))
            return


def _is_refillable(view: Situation, supply: Supply) -> bool:
    is_blind = view.rules.keeps("blind") or view.hero.troubles & Trouble.BLINDED
    # A scroll whose label has been seen can be read without eyes (read.c: doread).
    can_see = not (is_blind or view.is_whirlwind) or view.count(supplies.CHARGING) > 0
    is_held = supply in _REFILLED and any(view.inventory_of_kind(view.rules.kinds[supply]))
    return is_held and can_see and view.reads_scrolls


def _has_charges(view: Situation, supply: Supply) -> bool:
    return any(item.enchantment > 0 for item in view.inventory_of_kind(view.rules.kinds[supply]))


def obtain(view: Situation, supply: Supply) -> Moves:
    """One wish for scrolls of charging does the work of five for wands."""
    if _is_refillable(view, supply) and not _has_charges(view, supply):
        if scroll := view.carried(supplies.CHARGING):
            yield from gear.recharge(view, supply, scroll, least=1)
        else:
            yield from wish_for(view, supplies.CHARGING)
    yield from wish_for(view, supply)


def wish_for(view: Situation, supply: Supply) -> Moves:
    """Wish for the supply, or first for whatever keeps the wishes coming."""
    if not can_get(view, supply):
        return
    if view.count(supplies.BOTTLES) == 1:
        supply = supplies.BOTTLES if view.hero.luck >= 0 else supplies.FIRST_BOTTLES
    elif view.hero.luck < 0 and not view.count(supplies.LUCKSTONE):
        supply = supplies.LUCKSTONE  # worth 3 (attrib.c: set_moreluck)
    elif luck.needs_tool(view):
        supply = supplies.WHISTLE
    request = wish(view, supply, bottles_used=1)
    summons, odds = summon_djinni(view, request.tries, request), _djinni_odds(view)
    if _can_bide(view):
        if luck.is_at_hand(view, odds):
            yield summons._replace(tries=1)
        yield luck.biding(odds)
    yield summons


def _can_bide(view: Situation) -> bool:
    has_time = view.hero.turn < quest.OPENS_ON_TURN and not view.rules.hurried
    return has_time and luck.has_moments(view) and gear.is_sheltered(view)

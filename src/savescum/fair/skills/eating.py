"""Eating, from the pack or the floor."""

import re
from collections import Counter
from collections.abc import Callable

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.walking import walk_to
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import Item, parse_item

_OFFER = re.compile(r"There (?:is|are) (.*) here; eat")
_BEGUN = "partly eaten"
# eat.c: consume_tin
_TIN_EATEN = re.compile(r"You consume |makes you feel like")
# eat.c: doeat, eatcorpse, fprefx, done_eating
_BITE = re.compile(r"tastes?\b|Blecch|Ulch|Ecch|You finish eating|delicious|spot\b|is bland|Yak")


@skill("eat [ITEM] [X,Y]", ignores=["hunger"])
def eat(player: Player, letter: str | None = None, square: int | None = None) -> str:
    """Eat an item, or what lies at a square, or else safe food from underfoot or the pack."""
    if letter:
        return _eat_from_pack(player, player.item(letter))
    if square is not None:
        walk_to(player, square)
    player.look.here()
    belief = player.belief
    on_floor = [item for item in belief.underfoot if item.group == "food"]
    objections = [guards.against_eating(belief, item, belief.square) for item in on_floor]
    if square is None and all(objections) and (provisions := guards.provisions(belief)):
        return _eat_from_pack(player, provisions[0])
    if not on_floor:
        if player.status.hunger == "Satiated":
            player.guard(guards.CHOKING)
        raise Stop("there is no safe food here or in the pack" if square is None else "no food")
    if all(objections):
        player.guard(objections[0])

    def answer(question: str) -> str:
        offered = _OFFER.search(question)
        objection = not offered or guards.against_eating(
            belief, parse_item(offered[1]), belief.square
        )
        is_fatal = offered and on_floor[1:] and guards.against_touching(parse_item(offered[1]))
        return "n" if is_fatal or (objection and not all(objections)) else "y"

    return _have_meal(player, {"; eat (it|one)": answer}, lambda now: now.underfoot)


def _eat_from_pack(player: Player, food: Item) -> str:
    player.guard(guards.against_eating(player.belief, food))
    player.note(pack_changed=True)
    answers = {"; eat (it|one)": "n", "want to eat": food.letter}
    return _have_meal(player, dict(answers), lambda now: now.inventory)


def _have_meal(
    player: Player, answers: dict[str, Answer], larder: Callable[[Belief], list[Item]]
) -> str:
    """What became of the food is read from the `larder` that held it."""
    before, refusals = player.belief, []

    def judge_tin(question: str) -> str:
        # The smell shares the question's line, or came just before it.
        smell = " ".join([*player.belief.display.transcript, question])
        if not player.insists and (objection := guards.against_tin(player.belief, smell)):
            refusals.append(objection)
        return "n" if refusals else "y"

    said = player.command("e", answers | {"Continue eat": "n", "Eat it": judge_tin})
    player.look.here()
    if player.belief.pack_changed:
        player.look.at_pack()
    if refusals:
        raise Stop(f"the tin was opened and thrown away: {refusals[0]}", "guard")
    if "You stop " in said:
        raise Stop("the meal was interrupted", "creature")
    had, has = _portions(larder(before)), _portions(larder(player.belief))
    if has[_BEGUN] > had[_BEGUN]:
        raise Stop(f"only part of it was eaten: {said}")
    if had["tin"] > has["tin"]:
        is_eaten = bool(_TIN_EATEN.search(said))
    elif "Blind" in player.status.conditions and has == had:
        is_eaten = bool(_BITE.search(said))  # The floor cannot be read again.
    else:
        is_eaten = bool(had - has) and "rots away completely" not in said
    if not is_eaten:
        raise Stop(f"nothing was eaten: {said}".removesuffix(": "))
    return "eaten"


def _portions(items: list[Item]) -> Counter[str]:
    portions: Counter[str] = Counter()
    for item in items:
        portions[_BEGUN if _BEGUN in item.text else item.name] += item.count
    return portions

"""Answer a question such as `scroll 27`: what can an item of that price be?"""

import re

from savescum.errors import InputError
from savescum.nethack.prices import Customer, kinds_priced
from savescum.seeing.belief import Belief

_CLASSES = (
    "amulet", "armor", "food", "gem", "potion", "ring", "scroll", "spellbook", "tool", "wand",
    "weapon", "boots", "cloak", "gloves", "helmet", "shield", "shirt", "suit",
)  # fmt: skip
_QUESTION = re.compile(
    r"(?:(?P<count>[1-9]\d{0,3}) )?(?P<group>[a-z]+) (?P<price>[1-9]\d{0,8})"
    r"(?: (?P<side>asked|offered))?(?: charisma (?P<charisma>\d{1,2}))?",
    re.ASCII,
)
_CHARISMAS = range(3, 26)
_SEASONED_TOURIST = 15  # shk.c: get_cost
_DUPES = {
    True: ", and a tourist's or a dunce's rates",
    False: "",
    None: ", with or without a tourist's or a dunce's rates",
}


def price(question: str, belief: Belief | None = None) -> str:
    """With no belief, the answer holds for any hero."""
    if not (asked := _QUESTION.fullmatch(" ".join(question.lower().split()))):
        raise InputError(
            "ask for a price as [COUNT] CLASS PRICE [offered] [charisma N], such as: scroll 27"
        )
    group = next((name for name in _CLASSES if asked["group"] in (name, f"{name}s")), None)
    if group is None:
        raise InputError(f"no class is called {asked['group']!r:.40}: use {', '.join(_CLASSES)}")
    customer = _customer(belief) if belief and belief.display.status else Customer()
    if asked["charisma"]:
        if int(asked["charisma"]) not in _CHARISMAS:
            raise InputError(f"Charisma is from 3 to 25, not {asked['charisma']}")
        customer = customer._replace(charisma=int(asked["charisma"]))
    offered, count = asked["side"] == "offered", int(asked["count"] or 1)
    names: dict[int, list[str]] = {}
    for kind, plus in kinds_priced(
        group, int(asked["price"]), customer, offered=offered, count=count
    ):
        names.setdefault(kind.cost, []).append(f"+{plus} {kind.name}" if plus else kind.name)
    lines = [f"base price {cost}: {', '.join(names[cost])}" for cost in sorted(names)]
    charisma = (
        "any Charisma" if offered or not customer.charisma else f"Charisma {customer.charisma}"
    )
    heading = f"For {charisma}{_DUPES[customer.is_dupe]}:"
    return "\n".join([heading, *(lines or ["nothing has that price. Is it that of a stack?"])])


def _customer(belief: Belief) -> Customer:
    status = belief.status
    return Customer(int(status.attributes["Ch"]), _is_dupe(belief), status.hunger)


def _is_dupe(belief: Belief) -> bool | None:
    status = belief.status
    is_tourist = belief.role == "Tourist"
    if is_tourist and not status.polymorphed and status.experience < _SEASONED_TOURIST:
        return True
    if not belief.role or belief.pack_changed:
        return None
    worn = {item.slot: item.text for item in belief.inventory if item.worn}
    hat = worn.get("helmet", "")
    if "dunce cap" in hat or ("shirt" in worn and not worn.keys() & {"suit", "cloak"}):
        return True
    # A conical hat may be a dunce cap, and a changed form hides the experience level.
    return None if "conical hat" in hat or (is_tourist and status.polymorphed) else False

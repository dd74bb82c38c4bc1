"""What an unidentified item can still be."""

import functools
import re
from collections.abc import Iterable, Mapping

from savescum.nethack.items import Kind, kind_in, kinds_of
from savescum.nethack.prices import Customer, kinds_priced
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.value import keeping_the_last

_MOST_TESTS = 200
_LONGEST_LINE = 73
_PLUS = re.compile(r"(.* [-+]\d+ )(.*)")
_PRICED = ("scroll", "potion", "ring", "wand", "armor")
# o_init.c: obj_shuffle_range
_NOT_SHUFFLED = {
    "clear potion": ("potion of water",),
    "unlabeled scroll": ("scroll of blank paper",),
}


def suspects(belief: Belief, item: Item) -> tuple[Kind, ...]:
    if item.kind and not item.is_mystery:
        return (item.kind,)
    names = belief.suspects.get(item.appearance) or _NOT_SHUFFLED.get(item.appearance)
    # No two appearances are the same kind.
    taken = {
        others[0]
        for look, others in belief.suspects.items()
        if len(others) == 1 and look != item.appearance
    }
    kinds = (kind for kind in kinds_of(item.group) if kind.name not in taken)
    if item.slot:
        kinds = (kind for kind in kinds if kind.slot == item.slot and not kind.appearance)
    return tuple(kind for kind in kinds if names is None or kind.name in names)


def narrowed(belief: Belief, item: Item, names: Iterable[str]) -> Belief:
    """With evidence that the item is one of these. What contradicts all else is ignored."""
    named = set(names)
    left = tuple(kind.name for kind in suspects(belief, item) if kind.name in named)
    if not (item.is_mystery and left):
        return belief
    return belief.replace(suspects={**belief.suspects, item.appearance: left})


def priced(belief: Belief, item: Item) -> Belief:
    """With what a shop asks for the item."""
    if not (item.is_mystery and item.price and item.group in _PRICED):
        return belief
    # A shirt shows if nothing is worn over it (shk.c: get_cost).
    slots = {worn.slot for worn in belief.inventory if worn.worn}
    is_tourist = belief.role == "Tourist" and belief.status.experience < 15
    is_dupe = is_tourist or ("shirt" in slots and not slots & {"suit", "cloak"})
    customer = Customer(int(belief.status.attributes["Ch"]), is_dupe)
    matches = kinds_priced(item.slot or item.group, item.price, customer, count=item.count)
    return narrowed(belief, item, (match.kind.name for match in matches))


def having_wished(belief: Belief, pack_before: Mapping[str, str], wish: str) -> Belief:
    """What is granted comes unidentified."""
    kind = kind_in(wish)
    for item in belief.inventory:
        had = parse_item(pack_before[item.letter]).count if item.letter in pack_before else 0
        if kind and item.group == kind.group and item.count > had:
            belief = narrowed(belief, item, [kind.name])
    # It lengthens the wait for a prayer (zap.c: makewish).
    return belief.replace(wishes=(*belief.wishes, wish), reconciled=False)


def with_pack(belief: Belief, pack: Mapping[str, str]) -> Belief:
    """A name that comes or goes under one letter is that appearance's, and outlasts amnesia."""
    pack = {letter: _mended(text, belief.pack.get(letter, "")) for letter, text in pack.items()}
    for letter, text in pack.items():
        if (old := belief.pack.get(letter, text)) != text:
            one, other = sorted(map(parse_item, (old, text)), key=lambda item: item.is_mystery)
            is_same = (one.group, one.slot, one.count) == (other.group, other.slot, other.count)
            if is_same and one.kind and not one.is_mystery:
                belief = narrowed(belief, other, [one.name])
    return belief.replace(pack=pack)


def _mended(text: str, old: str) -> str:
    """A line of a menu is cut off at the screen's edge, as much erosion makes it."""
    if len(text) < _LONGEST_LINE or not (new := _PLUS.match(text)) or not (was := _PLUS.match(old)):
        return text
    return new[1] + was[2] if was[2].startswith(new[2]) else text


def is_tested(belief: Belief, test: str, what: str) -> bool:
    return f"{test} {what}" in belief.tested


def having_tested(belief: Belief, test: str, *what: str) -> Belief:
    news = (f"{test} {each}" for each in what if not is_tested(belief, test, each))
    return belief.replace(tested=(*belief.tested, *news)[-_MOST_TESTS:])


def as_inferred(belief: Belief, item: Item) -> Item:
    """With its kind, if only one is left."""
    if not item.is_mystery:
        return item
    if item.appearance not in belief.suspects and item.appearance not in _NOT_SHUFFLED:
        return item
    kinds = suspects(belief, item)
    return _as_kind(item, kinds[0]) if len(kinds) == 1 else item


@functools.lru_cache(maxsize=1024)
def _as_kind(item: Item, kind: Kind) -> Item:
    return item._replace(kind=kind)


def inferred_pack(belief: Belief) -> tuple[Item, ...]:
    """Without the gold."""
    return _inferred_from(belief.pack, belief.suspects)


@keeping_the_last
def _inferred_from(
    pack: Mapping[str, str], evidence: Mapping[str, tuple[str, ...]]
) -> tuple[Item, ...]:
    return _inferred(tuple(pack.items()), tuple(evidence.items()))


@functools.lru_cache(maxsize=64)
def _inferred(
    held: tuple[tuple[str, str], ...], evidence: tuple[tuple[str, tuple[str, ...]], ...]
) -> tuple[Item, ...]:
    belief = Belief(pack=dict(held), suspects=dict(evidence))
    return tuple(as_inferred(belief, item) for item in belief.inventory if item.letter != "$")


def spelling_of(belief: Belief, name: str) -> str | None:
    """What a marker must write for a scroll of this, if anything is sure to work.

    A label will do if it has been given a name, or is in the pack (write.c: label_known).
    """
    if f"scroll of {name}" in belief.discovered:
        return name
    scrolls = (*map(parse_item, belief.discovered), *belief.inventory)
    models = (it for it in scrolls if as_inferred(belief, it).name == f"scroll of {name}")
    # One that shows its name is discovered, even if the list was read before that.
    return next((re.sub("^scroll (labeled|of) ", "", it.appearance) for it in models), None)


def chance_of(belief: Belief, item: Item, names: Iterable[str]) -> float:
    """That it is one of these, by how often each kind is made."""
    kinds, named = suspects(belief, item), set(names)
    weights = [(kind.frequency or 1, kind.name in named) for kind in kinds]
    return sum(w for w, is_named in weights if is_named) / (sum(w for w, _ in weights) or 1)

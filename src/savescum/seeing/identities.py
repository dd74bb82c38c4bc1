"""What an unidentified item can still be."""

from collections.abc import Iterable

from savescum.nethack.items import Kind, kinds_of
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import Item

_MOST_TESTS = 200
# o_init.c: obj_shuffle_range
_NOT_SHUFFLED = {
    "clear potion": ("potion of water",),
    "unlabeled scroll": ("scroll of blank paper",),
}


def suspects(belief: Belief, item: Item) -> tuple[Kind, ...]:
    if item.kind:
        return (item.kind,)
    names = belief.suspects.get(item.appearance) or _NOT_SHUFFLED.get(item.appearance)
    # No two appearances are the same kind.
    taken = {
        others[0]
        for look, others in belief.suspects.items()
        if len(others) == 1 and look != item.appearance
    }
    kinds = (kind for kind in kinds_of(item.group) if kind.name not in taken)
    return tuple(kind for kind in kinds if names is None or kind.name in names)


def narrowed(belief: Belief, item: Item, names: Iterable[str]) -> Belief:
    """With evidence that the item is one of these. What contradicts all else is ignored."""
    named = set(names)
    left = tuple(kind.name for kind in suspects(belief, item) if kind.name in named)
    if item.kind or not left:
        return belief
    return belief.replace(suspects={**belief.suspects, item.appearance: left})


def is_tested(belief: Belief, test: str, what: str) -> bool:
    return f"{test} {what}" in belief.tested


def having_tested(belief: Belief, test: str, *what: str) -> Belief:
    news = (f"{test} {each}" for each in what if not is_tested(belief, test, each))
    return belief.replace(tested=(*belief.tested, *news)[-_MOST_TESTS:])


def as_inferred(belief: Belief, item: Item) -> Item:
    """With its kind, if only one is left."""
    if item.kind or not (item.appearance in belief.suspects or item.appearance in _NOT_SHUFFLED):
        return item
    kinds = suspects(belief, item)
    return item._replace(kind=kinds[0]) if len(kinds) == 1 else item


def chance_of(belief: Belief, item: Item, names: Iterable[str]) -> float:
    """That it is one of these, by how often each kind is made."""
    kinds, named = suspects(belief, item), set(names)
    weights = [(kind.frequency or 1, kind.name in named) for kind in kinds]
    return sum(w for w, is_named in weights if is_named) / (sum(w for w, _ in weights) or 1)

"""Which rolls make a random object of a given kind, outside Gehennom (mkobj.c: mkobj)."""

import functools
import itertools
from typing import NamedTuple

from savescum.nethack.item_names import CLASSES, full_name
from savescum.nethack.tables import Objclass, Objdescr, Permonst, table

# Percentages, in the order in which they are tried (mkobj.c: mkobjprobs).
_CLASS_SHARES = {
    "weapon": 10, "armor": 10, "food": 20, "tool": 8, "gem": 8, "potion": 16, "scroll": 16,
    "spellbook": 4, "wand": 4, "ring": 3, "amulet": 1,
}  # fmt: skip
_NO_CORPSE = 0x10  # monflag.h: G_NOCORPSE


class Odds(NamedTuple):
    class_rolls: range  # of 100
    type_rolls: range  # of 1000
    weight: int


@functools.cache
def random_items() -> dict[str, Odds]:
    """By name, those that can be made at all. Gems are left out: their odds change with depth."""
    rows, texts = table("objects", Objclass), table("obj_descr", Objdescr)
    indices = list(itertools.takewhile(lambda at: rows[at].group > 1, itertools.count(1)))
    odds = {}
    for group, class_rolls in zip(_CLASS_SHARES, _spans(list(_CLASS_SHARES.values())), strict=True):
        members = [at for at in indices if CLASSES[rows[at].group] == group and group != "gem"]
        chances = [rows[at].chance for at in members]
        if not any(chances):  # o_init.c: init_objects
            chances = [(1000 + place) // len(members) for place in range(len(members))]
        for at, type_rolls in zip(members, _spans(chances), strict=True):
            if type_rolls:
                name = full_name(texts[at].name.decode(), group)
                odds[name] = Odds(class_rolls, type_rolls, rows[at].weight)
    return odds


def may_drop_one(species: int) -> bool:
    """mon.c: xkilled"""
    return not table("mons", Permonst)[species].geno & _NO_CORPSE


def _spans(lengths: list[int]) -> list[range]:
    return [range(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(lengths)])]

"""Each role's Quest (role.c: roles)."""

from typing import NamedTuple


class Quest(NamedTuple):
    leader: str
    nemesis: str
    first_record: int  # the alignment record that the hero starts with


QUESTS = {
    "arc": Quest("Lord Carnarvon", "Minion of Huhetotl", 10),
    "bar": Quest("Pelias", "Thoth Amon", 10),
    "cav": Quest("Shaman Karnov", "Chromatic Dragon", 0),
    "hea": Quest("Hippocrates", "Cyclops", 10),
    "kni": Quest("King Arthur", "Ixoth", 10),
    "mon": Quest("Grand Master", "Master Kaen", 10),
    "pri": Quest("Arch Priest", "Nalzok", 0),
    "ran": Quest("Orion", "Scorpius", 10),
    "rog": Quest("Master of Thieves", "Master Assassin", 10),
    "sam": Quest("Lord Sato", "Ashikaga Takauji", 10),
    "tou": Quest("Twoflower", "Master of Thieves", 0),
    "val": Quest("Norn", "Lord Surtur", 0),
    "wiz": Quest("Neferet the Green", "Dark One", 0),
}

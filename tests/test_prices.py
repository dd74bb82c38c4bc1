"""Prices, against what real shopkeepers ask and offer."""

import re

import pytest
from piloting import wish
from shops import GENERAL_STORES, goods_of, in_shop, teleport

from savescum.nethack.prices import Customer, kinds_priced

CHARACTERS = ("val-dwa-law-fem", "tou-hum-neu-mal", "kni-hum-law-mal", "wiz-orc-cha-mal")
WARES = (
    "scroll of light", "3 scrolls of enchant armor", "potion of healing", "uncursed potion of oil",
    "ring of conflict", "wand of death", "+3 speed boots", "7 +1 elven arrows", "magic lamp",
    "2 rubies", "worthless piece of red glass", "luckstone", "spellbook of dig",
)  # fmt: skip


def customer_in(pilot, character):
    return Customer(int(pilot.look().status.attributes["Ch"]), character.startswith("tou"))


def is_found(item, price, customer, offered=False):
    found = kinds_priced(item.object_class, price, customer, offered=offered, count=item.quantity)
    plus = max(0, item.enchantment) * (item.object_class in ("weapon", "armor"))
    return (item.name, plus) in [(kind.name, enchantment) for kind, enchantment in found]


@pytest.mark.parametrize("character", CHARACTERS)
@pytest.mark.parametrize("seed", GENERAL_STORES)
def test_goods_are_found_by_the_price_asked(seed, character):
    game, pilot = in_shop(seed, character)
    customer, goods, arrival = customer_in(pilot, character), goods_of(game), game.snapshot()
    checked = 0
    for item in goods:
        game.restore(arrival)
        is_alone = sum(other.square == item.square for other in goods) == 1
        if is_alone and teleport(game, pilot, item.position):
            price = int(re.search(r"for sale, (\d+)", " ".join(pilot.keys(":").messages))[1])
            assert is_found(item, price, customer), (item.name, price)
            assert is_found(item, price, Customer())
            assert not is_found(item, 2 * price + 1, customer)
            checked += 1
    assert checked >= 5


@pytest.mark.parametrize("character", CHARACTERS[:2])
def test_wares_are_found_by_the_price_offered(character):
    game, pilot = in_shop(4, character)
    pilot.keys(wish(*WARES))
    customer, arrival = customer_in(pilot, character), game.snapshot()
    wares = sorted(game.state.inventory, key=lambda item: item.id)[-len(WARES) :]
    for item in wares:
        game.restore(arrival)
        pilot.keys("d" + item.letter)
        price = int(re.search(r"offers (\d+) gold", pilot.look().prompt.question)[1])
        assert is_found(item, price, customer, offered=True), (item.name, price)
        assert not is_found(item, 9 * price, customer, offered=True)


def names(*arguments, **more):
    return {match.kind.name for match in kinds_priced(*arguments, **more)}


def test_a_price_leaves_few_kinds():
    plain = Customer(charisma=12, is_dupe=False)
    assert names("scroll", 20, plain) == names("scroll", 27, plain) == {"scroll of identify"}
    assert names("scroll", 21, plain) == set()
    assert names("wand", 188, plain, offered=True) == {"wand of wishing", "wand of death"}
    assert names("boots", 8, plain) == {"low boots", "elven boots", "kicking boots"}
    assert "potion of water" in names("potion", 5, plain) & names("potion", 100, plain)
    assert "food ration" in names("food", 90, plain._replace(hunger="Hungry"))
    assert "food ration" not in names("food", 90, plain)

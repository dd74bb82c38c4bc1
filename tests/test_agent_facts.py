"""Monster and item facts, against nle's own bindings."""

import pytest
from games import run_python
from nle import nethack

from savescum.nethack.items import all_kinds, kind_in
from savescum.nethack.lookup import look_up
from savescum.nethack.monsters import Attack, all_species, species_in
from savescum.seeing.inventory import parse_item


def test_every_species_agrees_with_nle():
    assert len(all_species()) == nethack.NUMMONS
    for index, ours in enumerate(all_species()):
        theirs = nethack.permonst(index)
        assert (ours.name, ours.level, ours.speed, ours.armor_class, ours.difficulty) == (
            theirs.mname, theirs.mlevel, theirs.mmove, theirs.ac, theirs.difficulty,
        )  # fmt: skip
        assert (ours.color, ours.weight, ours.nutrition) == (
            theirs.mcolor,
            theirs.cwt,
            theirs.cnutrit,
        )
        assert ours.symbol == nethack.class_sym.from_mlet(theirs.mlet).sym


def test_every_kind_agrees_with_nle():
    rows = map(nethack.objclass, range(1, nethack.NUM_OBJECTS))
    named = [row for row in rows if nethack.OBJ_NAME(row)]
    for ours, theirs in zip(all_kinds(), named, strict=True):
        assert ours.name.endswith(nethack.OBJ_NAME(theirs))
        assert (ours.weight, ours.cost) == (theirs.oc_weight, theirs.oc_cost)


def test_what_the_bindings_leave_out():
    assert species_in("soldier ant").attacks == (
        Attack("bite", "physical", 2, 4),
        Attack("sting", "poison", 3, 4),
    )
    assert species_in("floating eye").passive == "paralysis"
    assert kind_in("a long sword").damage == (8, 12)
    assert kind_in("a plate mail").protection == 7
    assert kind_in("a broad pick").two_handed


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("2 uncursed food rations", "food ration"),
        ("a pair of hard shoes", "iron shoes"),
        ("3 potions of extra healing", "potion of extra healing"),
        ("an orange potion", ""),
        ("an orange", "orange"),
        ("a tin wand", ""),
        ("a tin of newt meat", "tin"),
        ("a tin opener", "tin opener"),
        ("a partly eaten iron piercer corpse", "corpse"),
        ("a scroll labeled apple", ""),
        ("a dagger named long sword", "dagger"),
        ("a +0 wakizashi", "short sword"),
        ("the blessed rustproof +1 Excalibur (weapon in hand)", "long sword"),
        ("a pair of combat boots", "combat boots"),  # not speed boots, as before the shuffle
    ],
)
def test_an_object_is_known_by_its_description(text, name):
    assert parse_item(text).name == name


def test_look_up_forgives_case_spaces_and_slips():
    assert (
        look_up("  Floating   EYE ")
        == look_up("floting eye")
        == species_in("floating eye").describe()
    )
    assert look_up("broad pick").startswith("dwarvish mattock")
    assert len(look_up("dragon").splitlines()) == 8
    assert look_up("qqqq") == "No monster or item is called 'qqqq'."


def test_the_tables_do_not_show_the_game_being_played():
    script = """
        from savescum.nethack.tables import Objclass, table
        Game(seed=1)
        rows = table("objects", Objclass)
        print(sum(rows[number].indices[1] for number in range(400)))
    """
    assert run_python(script, check=True).stdout.split() == [b"0"]


def test_the_engine_and_the_player_use_the_same_names():
    # In a process with no game yet, since starting one renames the slime mold to `fruit`.
    script = """
        from savescum.engine.views.names import names
        from savescum.nethack.items import all_kinds
        from savescum.nethack.monsters import all_species
        known = names()
        print([species.name for species in all_species()] == known.species)
        classes = dict(zip(known.objects, known.object_classes, strict=True))
        print([kind.name for kind in all_kinds() if classes.get(kind.name) != kind.group])
    """
    assert run_python(script, check=True).stdout.splitlines() == [b"True", b"[]"]

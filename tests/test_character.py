"""Characters: which are legal, and how they may be spelled."""

import ctypes
import itertools
import shutil
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path

import pytest

from savescum.errors import InputError
from savescum.nethack.character import (
    CHARACTERS,
    ROLES,
    grouped_by_role,
    matching_characters,
    parse_character,
    pick_by_character,
    pick_by_role,
)


def test_the_legal_characters_are_those_the_game_allows(tmp_path: Path) -> None:
    # A copy, so that nothing else in this process shares the library's state.
    library = str(distribution("nle").locate_file("nle/libnethack.so"))
    game = ctypes.CDLL(str(shutil.copy(library, tmp_path)))
    for check in (game.validrole, game.validrace, game.validalign, game.validgend):
        check.restype = ctypes.c_bool

    def allowed(*names: str) -> bool:
        lookups = (game.str2role, game.str2race, game.str2align, game.str2gend)
        role, race, alignment, gender = (
            lookup(name.encode()) for lookup, name in zip(lookups, names, strict=True)
        )
        return bool(
            game.validrace(role, race)
            and game.validalign(role, race, alignment)
            and game.validgend(role, race, gender)
        )

    combinations = itertools.product(
        ROLES, ["hum", "elf", "dwa", "gno", "orc"], ["law", "neu", "cha"], ["mal", "fem"]
    )
    assert sorted(CHARACTERS) == sorted("-".join(each) for each in combinations if allowed(*each))
    assert len(CHARACTERS) == 73
    assert len(ROLES) == sum(game.validrole(index) for index in range(20)) == 13


@pytest.mark.parametrize(
    ("text", "character"),
    [
        ("VAL-DWA-LAW-FEM", "val-dwa-law-fem"),
        ("Val Dwa Fem Law", "val-dwa-law-fem"),
        ("  lawful, female,dwarven Valkyrie\n", "val-dwa-law-fem"),
        ("neutral valk", "val-hum-neu-fem"),
        ("male elven wizard", "wiz-elf-cha-mal"),
        ("elf priestess", "pri-elf-cha-fem"),
        ("female elf priest", "pri-elf-cha-fem"),
        ("gnomish cavewoman", "cav-gno-neu-fem"),
        ("dwarf cave man", "cav-dwa-law-mal"),
        ("ran_orc_mal", "ran-orc-cha-mal"),
        ("Archaeologist/gnome/woman", "arc-gno-neu-fem"),
    ],
)
def test_spellings_of_one_character(text: str, character: str) -> None:
    assert matching_characters(text) == (character,)


def test_every_full_name_parses_to_itself() -> None:
    assert tuple(parse_character(name, seed=5) for name in CHARACTERS) == CHARACTERS


@pytest.mark.parametrize(
    ("text", "count"), [("random", 73), ("Valkyrie", 3), ("elf", 6), ("ran", 10), ("random orc", 8)]
)
def test_seeds_spread_evenly_over_what_is_left_open(text: str, count: int) -> None:
    chosen = Counter(parse_character(text, seed) for seed in range(4 * count))
    assert chosen == dict.fromkeys(matching_characters(text), 4)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("male valkyrie", "val-hum-law-fem, val-hum-neu-fem, val-dwa-law-fem"),
        ("orc knight", "kni-hum-law-mal, kni-hum-law-fem"),
        ("lawful elf", "the only legal alignment for elf is cha"),
        ("wizard monk", "at most one each"),
        ("valkirie", "'valkirie'.*arc bar cav"),
        ("\x1b[2J\nval", "unknown word"),
        (" - ", "empty"),
    ],
)
def test_a_bad_character_gets_one_line_of_choices(text: str, advice: str) -> None:
    with pytest.raises(InputError, match=advice) as caught:
        parse_character(text)
    assert str(caught.value).isprintable()


def test_one_rule_is_fair_to_characters_and_the_other_to_roles() -> None:
    characters = matching_characters("lawful female")
    seeds = range(len(characters) * 7 * 2)
    by_character = Counter(pick_by_character(characters, seed) for seed in seeds)
    by_role = [pick_by_role(grouped_by_role(characters), seed) for seed in seeds]
    assert by_character == dict.fromkeys(characters, 14)
    assert set(by_role) == set(characters)
    assert set(Counter(name[:3] for name in by_role).values()) == {len(seeds) // 7}

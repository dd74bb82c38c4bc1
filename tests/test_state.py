"""The views against nle's own observations. This is what checks nle_build/layout.h."""

import functools
import hashlib
import pickle
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from games import (
    DEATH,
    DEBUG,
    ESC,
    EXPECTED,
    TESTS,
    WALK,
    debug_game,
    environment,
    generator,
    sample,
    teleport,
    views,
)
from nle import nethack

import savescum.runs.check
from savescum import Game, Run
from savescum.engine import _native
from savescum.engine.views.gauges import Gauge
from savescum.state import Deed, PromptKind, Terrain, TrapKind, Trouble

ORDINARY = ("stock-val.json", "sealed-bar.json", "tempered-sam.json")
PLAYED = (*ORDINARY, "debug-tour.json")
DEPTHS = (2, 5, 9, 12, 14, 20, 25, 27, 28, 30, 34, 36, 39, 41)
# The debug commands that reveal the map with its traps, and every monster, at each depth.
SURVEY = Run(
    seed=1,
    character="val-dwa-law-fem",
    options=DEBUG,
    keys=f"{ESC}#wizintrinsic\nt\n{ESC}"
    + "".join(f"{teleport(depth)}\x06{ESC * 2}\x12" for depth in DEPTHS),
)

WALLS = {terrain for terrain in Terrain if Terrain.VERTICAL_WALL <= terrain <= Terrain.RIGHT_T_WALL}
# What may lie under each of the game's descriptions of a square (drawing.c: defsyms).
UNDER = {
    "wall": WALLS | {Terrain.SECRET_DOOR},
    "doorway": {Terrain.DOORWAY},
    "open door": {Terrain.OPEN_DOOR},
    "closed door": {Terrain.CLOSED_DOOR, Terrain.LOCKED_DOOR},
    "floor of a room": {Terrain.FLOOR},
    "dark part of a room": {Terrain.FLOOR, Terrain.STONE},
    "corridor": {Terrain.CORRIDOR},
    "staircase up": {Terrain.STAIRS},
    "staircase down": {Terrain.STAIRS},
    "ladder up": {Terrain.LADDER},
    "ladder down": {Terrain.LADDER},
    "fountain": {Terrain.FOUNTAIN},
    "altar": {Terrain.ALTAR},
    "grave": {Terrain.GRAVE},
    "sink": {Terrain.SINK},
    "water": {Terrain.POOL, Terrain.MOAT, Terrain.WATER, Terrain.RAISED_DRAWBRIDGE},
    "molten lava": {Terrain.LAVA},
    "raised drawbridge": {Terrain.DRAWBRIDGE_WALL},
}
FIRST_TRAP_SYMBOL = 42  # rm.h: S_arrow_trap


@functools.cache
def observations(run):
    preload = next(Path(savescum.runs.check.__file__).parent.glob("_outside*.so"))
    result = subprocess.run(
        [sys.executable, TESTS / "plain_observations.py"],
        cwd=preload.parent,
        env=environment(LD_PRELOAD=f"./{preload.name}", TZ="UTC0"),
        input=pickle.dumps(run),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [SimpleNamespace(**seen) for seen in pickle.loads(result.stdout)]


def moments(run):
    """The game after each key, with the key and what plain nle observed."""
    game = Game.from_run(run.replace(keys=""))
    for key, seen in zip(run.keys, observations(run)[1:], strict=True):
        game.press(key)
        yield game, key, seen


def turns(run):
    """The moments between commands: at other prompts nle's observations can lag."""
    pairs = [(game.state, seen) for game, _, seen in moments(run)]
    found = [(state, seen) for state, seen in pairs if state.prompt.kind is PromptKind.COMMAND]
    assert len(found) > 50
    return found


def surveyed():
    found = [(game.state, seen) for game, key, seen in moments(SURVEY) if key == "\x12"]
    assert [state.hero.depth for state, _ in found] == list(DEPTHS)
    return found


def glyphs_on_map(seen):
    # nle leaves out the map's unused first column.
    rows = enumerate(seen.glyphs.tolist())
    return {(x + 1, y): glyph for y, row in rows for x, glyph in enumerate(row)}


def symbols_on_map(seen):
    glyphs = glyphs_on_map(seen).items()
    return {at: nethack.glyph_to_cmap(it) for at, it in glyphs if nethack.glyph_is_cmap(it)}


@pytest.mark.parametrize("name", PLAYED)
def test_terminal(name):
    for game, _, seen in moments(sample(name)):
        theirs = seen.tty_chars.tobytes(), seen.tty_colors.tobytes(), tuple(seen.tty_cursor)
        assert game.terminal == theirs


@pytest.mark.parametrize("name", PLAYED)
def test_hero(name):
    run = sample(name)
    for state, seen in turns(run):
        hero, status = state.hero, seen.blstats.tolist()
        assert hero.position == (status[nethack.NLE_BL_X] + 1, status[nethack.NLE_BL_Y])
        assert divmod(hero.level, 256) == (
            status[nethack.NLE_BL_DNUM],
            status[nethack.NLE_BL_DLEVEL],
        )
        assert hero.nutrition == seen.internal[7]
        ours = {
            "DEPTH": hero.depth, "TIME": hero.turn, "HP": hero.hit_points,
            "HPMAX": hero.max_hit_points, "ENE": hero.energy, "ENEMAX": hero.max_energy,
            "XP": hero.experience_level, "EXP": hero.experience, "AC": hero.armor_class,
            "ALIGN": hero.alignment,
        }  # fmt: skip
        if "showexp" not in run.options:
            del ours["EXP"]  # nle refreshes it only with the status line
        assert ours == {field: status[getattr(nethack, f"NLE_BL_{field}")] for field in ours}
        assert state.dungeon.depth(hero.level) == hero.depth


@pytest.mark.parametrize(
    ("letter", "trouble", "word"),
    [
        ("b", Trouble.STONING, "Stone"),
        ("c", Trouble.SLIMING, "Slime"),
        ("d", Trouble.STRANGLED, "Strngl"),
        ("f", Trouble.STUNNED, "Stun"),
        ("g", Trouble.CONFUSED, "Conf"),
        ("h", Trouble.HALLUCINATING, "Hallu"),
        ("i", Trouble.BLINDED, "Blind"),
    ],
)
def test_troubles(letter, trouble, word):
    game = debug_game()
    assert game.state.hero.troubles == 0
    game.press(f"#wizintrinsic\n{letter}\n{ESC * 2}")
    assert game.state.hero.troubles == trouble
    assert word in game.screen[23]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "conducts" in EXPECTED[name]])
def test_conducts_and_ascension_match_the_games_own_log(name):
    hero = Game.from_run(sample(name)).state.hero
    assert list(hero.conducts) == EXPECTED[name]["conducts"]
    assert bool(hero.deeds & Deed.ASCENDED) == (EXPECTED[name]["death"] == "ascended")


@pytest.mark.parametrize("name", PLAYED)
def test_inventory(name):
    for state, seen in turns(sample(name)):
        theirs = {
            chr(letter): (object_class, text.tobytes().rstrip(b"\0").decode())
            for letter, object_class, text in zip(
                seen.inv_letters, seen.inv_oclasses, seen.inv_strs, strict=True
            )
            if letter
        }
        assert [item.letter for item in state.inventory] == list(theirs)
        for item in state.inventory:
            object_class, text = theirs[item.letter]
            assert ord(nethack.objclass(item.type).oc_class) == object_class
            count = text.split()[0]
            assert item.quantity == (int(count) if count.isdigit() else 1)
            if enchantment := re.search(r" ([+-]\d+) ", text):
                assert item.enchantment == int(enchantment[1])
            if blessing := re.search(r"\b(cursed|uncursed|blessed) ", text):
                assert ("cursed", "uncursed", "blessed")[item.blessing + 1] == blessing[1]
            assert bool(item.worn) == bool(re.search(r"worn|weapon|wield|quiver|ready|hand", text))


def test_items_are_known_by_what_they_really_are():
    game = debug_game()
    for wish in "3 cursed potions of gain level", "blessed +2 Excalibur", "lit oil lamp":
        game.press(f"\x17{wish}\n{ESC * 2}")
    potions, sword, lamp = game.state.inventory[-3:]
    assert (potions.name, potions.object_class) == ("potion of gain level", "potion")
    assert (potions.quantity, potions.blessing, potions.weight) == (3, -1, 60)
    assert (sword.name, sword.artifact, sword.enchantment) == ("long sword", "Excalibur", 2)
    assert (lamp.lit, sword.lit, lamp.artifact) == (1, 0, None)
    load = game.state.hero.load
    game.press(f"d{potions.letter}{ESC}")
    (dropped,) = (item for item in game.state.floor_items if item.id == potions.id)
    assert (dropped.position, game.state.hero.load) == (game.state.hero.position, load - 60)


def test_terrain_and_stairs():
    met = set()
    for state, seen in surveyed():
        level = state.level
        mimics = {monster.position for monster in state.monsters}
        for position, symbol in symbols_on_map(seen).items():
            description = nethack.symdef.from_idx(symbol).explanation
            # The first symbol, for solid rock, also stands for whatever is not shown.
            if symbol and description in UNDER and position not in mimics:
                met.add(description)
                assert level.terrain_at(*position) in UNDER[description], description
        stairs = {level.stairs_up, level.stairs_down, level.branch_stairs} - {0}
        # Where a level has both, its stairs are the ones named, and not its ladders.
        assert stairs == set(level.squares_of(Terrain.STAIRS) or level.squares_of(Terrain.LADDER))
    assert met >= {"wall", "closed door", "corridor", "fountain", "altar", "water", "open door"}


def test_traps():
    kinds = set()
    for state, seen in surveyed():
        covered = {it.position for it in (*state.monsters, *state.floor_items, state.hero)}
        theirs = {
            position: symbol - FIRST_TRAP_SYMBOL + 1
            for position, symbol in symbols_on_map(seen).items()
            if 0 <= symbol - FIRST_TRAP_SYMBOL < len(TrapKind) and position not in covered
        }
        assert {it.position: it.kind for it in state.traps if it.position not in covered} == theirs
        assert all(trap.seen for trap in state.traps)
        kinds.update(theirs.values())
    assert len(kinds) > 10
    game = debug_game()
    game.press(teleport(27))
    assert not all(trap.seen for trap in game.state.traps)


def test_monsters():
    count = 0
    for state, seen in surveyed():
        theirs = {
            position: nethack.permonst(nethack.glyph_to_mon(glyph)).mname
            for position, glyph in glyphs_on_map(seen).items()
            if nethack.glyph_is_monster(glyph) and position != state.hero.position
        }
        theirs = {at: name for at, name in theirs.items() if name != "long worm tail"}
        assert {monster.position: monster.name for monster in state.monsters} == theirs
        count += len(theirs)
    assert count > 200


def test_a_monster_is_as_a_stethoscope_finds_it():
    game = debug_game()
    game.press(f"\x17stethoscope\n{ESC}\x07tame pony\n{ESC}")
    (pony,) = (monster for monster in game.state.monsters if monster.tame)
    (x, y), (hero_x, hero_y) = pony.position, game.state.hero.position
    game.press("ae" + ("yku", "h.l", "bjn")[y - hero_y + 1][x - hero_x + 1])
    health = f"Level {pony.experience_level}  HP {pony.hit_points}({pony.max_hit_points})"
    assert health in game.screen[0]
    assert (pony.name, pony.peaceful, pony.dormant, pony.paralysed) == ("pony", 1, 0, 0)


def test_the_dungeon_is_as_the_debug_menu_lists_it():
    game = debug_game()
    dungeon = game.state.dungeon
    game.press("\x16?\n")
    menu = ""
    while game.state.prompt.kind is PromptKind.MENU:
        menu += "\n".join(game.screen)
        game.press(" ")
    listed = dict(re.findall(r" - [ *] ([\w-]+): (-?\d+)", menu))
    ours = {name: str(dungeon.depth(at)) for name, at in dungeon.special_levels.items()}
    # The menu gives no letter to a level that cannot be reached.
    assert listed | {"knox": "19", "dummy": "0"} == ours
    for branch in dungeon.branches[:5]:
        bottom = branch.top_depth + branch.floors - 1
        assert f"{branch.name}: levels {branch.top_depth} to {bottom}" in menu
    mines = dungeon.branches[2]
    assert f"Stair to {mines.name}: {dungeon.depth(mines.reached_from)} " in menu
    assert nethack.permonst(dungeon.leader_species).mname == "Norn"
    assert nethack.permonst(dungeon.nemesis_species).mname == "Lord Surtur"


@pytest.mark.parametrize("name", PLAYED)
def test_prompts_agree_with_nles_flags(name):
    for game, _, seen in moments(sample(name)):
        kind = game.state.prompt.kind
        choosing, typing, waiting = seen.misc
        if waiting and kind is not PromptKind.NONE:
            assert kind in (PromptKind.MORE, PromptKind.MENU)
        elif kind is not PromptKind.NONE:
            assert kind is not PromptKind.MORE
            assert (kind is PromptKind.CHOICE, kind is PromptKind.LINE) == (choosing, typing)


@pytest.mark.parametrize(
    ("keys", "kind", "question"),
    [
        ("", PromptKind.COMMAND, ""),
        ("\x18", PromptKind.MENU, ""),
        ("#version\n", PromptKind.MORE, ""),
        ("#pray\n", PromptKind.CHOICE, "Are you sure you want to pray?"),
        ("\x04", PromptKind.CHOICE, "In what direction?"),
        ("\x17", PromptKind.LINE, "For what do you wish?"),
        ("i", PromptKind.MENU, ""),
        ("D:", PromptKind.LINE, "Search for:"),
        ("_ ", PromptKind.POSITION, "the desired destination"),
        ("#", PromptKind.EXTENDED_COMMAND, ""),
        ("2", PromptKind.OTHER, ""),
        ("F", PromptKind.OTHER, ""),
        pytest.param(DEATH, PromptKind.NONE, "", id="dead"),
    ],
)
def test_each_kind_of_prompt(keys, kind, question):
    game = debug_game()
    game.press(keys)
    assert game.state.prompt == (kind, question)


def test_reading_never_changes_the_game():
    run = sample("debug-tour.json")
    game = Game.from_run(run.replace(keys=""))
    digest = hashlib.sha256(generator(game))
    for key in run.keys:
        game.press(key)
        views(game)
        if game.state.prompt.kind is not PromptKind.NONE:
            for gauge in Gauge:
                _native.gauge(game.snapshot(), gauge, 1)
        # Read from the machine that plays on, with no restore that could undo a change.
        digest.update(game._machine.generator())
    assert digest.hexdigest()[:16] == EXPECTED["debug-tour.json"]["rng_digest"]
    assert game.terminal == Game.from_run(run).terminal


def test_a_state_keeps_its_moment_and_is_read_only():
    game = debug_game()
    state = game.state
    game.press(WALK + teleport(2))
    assert (state.hero.turn, state.hero.depth, game.state.hero.depth) == (1, 1, 2)
    with pytest.raises(AttributeError):
        state.hero.hit_points = 999
    with pytest.raises(TypeError):
        state.dungeon.special_levels["castle"] = 2


def test_gauges_have_the_same_numbers_in_python_and_in_c():
    assert {gauge.value: gauge.name for gauge in Gauge} == dict(enumerate(_native.GAUGES))

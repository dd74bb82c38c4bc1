"""`Game(binary=...)`, and runs of format 3."""

import copy
import doctest
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import binaries
import gymnasium
import pytest
from binaries import DEBUG, NETHACK, SLASHEM, build_toy, each_game, needs

from savescum import Game, InputError, Outcome, Run
from savescum.goals import Press, solve
from savescum.odds import measure
from savescum.verify import verify

SCORE = "savescum.env:savescum/NetHackScore-v0"
FIELDS = {
    "format": 3, "seed": 7, "clock": 1700568000, "character": "nec-dop-cha-mal", "options": [],
    "rng": "stock", "keys": "s", "game": "SlashEM 0.0.7E7F3", "game_hash": "ab" * 32,
}  # fmt: skip
OTHER = Run(**{name: value for name, value in FIELDS.items() if name != "format"})


def debug_game(name, options=DEBUG):
    game = Game("val-hum-law-fem", seed=1, options=options, binary=name)
    past_pauses(game)
    return game


def past_pauses(game):
    while "--More--" in "".join(game.screen) and game.press(" "):
        pass


@each_game
def test_a_game_rewinds_and_replays(name):
    game = debug_game(name)
    start, shown = game.snapshot(), game.terminal
    assert game.press("sss") == 3
    assert "T:4" in game.screen[23]
    game.restore(start)
    assert game.terminal == shown
    game.press(b"\x162\n")
    past_pauses(game)
    run = game.to_run()
    assert "sss" not in run.keys
    assert "Dlvl:2" in game.screen[23]
    assert Game.from_run(run, binary=name).terminal == game.terminal


@each_game
def test_copies_and_pickles_go_their_own_ways(name, tmp_path):
    game = debug_game(name)
    twin, shown = copy.deepcopy(game), game.screen
    twin.press("5s")
    assert game.screen == shown != twin.screen
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).screen)"
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, input=pickle.dumps(twin), cwd=tmp_path)
    assert printed.decode().strip() == str(twin.screen)
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(game.snapshot())


@needs(SLASHEM)
def test_any_game_can_go_to_any_snapshot():
    ours, theirs = Game(seed=1), debug_game(SLASHEM)
    first, second = ours.snapshot(), theirs.snapshot()
    ours.restore(second)
    theirs.restore(first)
    assert (ours.to_run().game, theirs.state.hero.turn) == ("SlashEM 0.0.7E7F3", 1)
    with pytest.raises(TypeError):
        ours.restore("a snapshot")
    assert ours.press("s") == 1


@needs(NETHACK)
def test_threads_share_the_process():
    def play(seed):
        game = Game(seed=seed, binary=NETHACK)
        for key in "  hjkls" * 10:
            game.press(key)
        return game.screen

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(play, range(3))) == list(map(play, range(3)))


@each_game
@pytest.mark.parametrize(
    ("keys", "outcome"),
    [
        ("#quit\nyq", Outcome.QUIT),
        ("Sy", Outcome.QUIT),
        ("\x16-20\n    y", Outcome.QUIT),
        ("#panic\nyes\n", Outcome.PANICKED),
        ("\x17wand of death\n", Outcome.DIED),
    ],
)
def test_outcomes(name, keys, outcome):
    game = debug_game(name)
    start = game.snapshot()
    game.press(keys)
    if outcome is Outcome.DIED:
        letter = game.screen[0][0]
        past_pauses(game)
        game.press(f"z{letter}.")
        past_pauses(game)
        game.press("y")
    for key in "\n q" * 20:
        game.press(key)
    assert (game.outcome, game.press("s")) == (outcome, 0)
    game.restore(start)
    assert game.outcome is Outcome.PLAYING


def test_a_crash_is_an_outcome(tmp_path):
    game = Game(binary=build_toy(tmp_path))
    start = game.snapshot()
    for key in (binaries.CRASH, binaries.VANISH, binaries.FAIL):
        game.restore(start)
        assert (game.press(key + b"s"), game.outcome) == (1, Outcome.CRASHED)


@needs(SLASHEM)
@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("nec-dop-cha-mal", "nec dop cha mal"),
        ("Vampire necromancer", "nec vam cha"),
        ("female hobbit", "hob fem"),
        ("random", ""),
    ],
)
def test_a_variant_has_characters_of_its_own(text, traits):
    game = Game(text, seed=2**64 - 1, options=["!legacy"], binary=SLASHEM)
    parts = game.to_run().character.split("-")
    assert set(traits.split()) <= set(parts)
    assert "random" not in parts
    assert "welcome to SlashEM" in game.screen[0]


@each_game
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"character": "val-orc-law-fem"}, "has no character 'val-orc-law-fem'"),
        ({"character": "val-dwa-law-mal"}, "it would play val-dwa-law-fem"),
        ({"character": "plumber"}, "has no role or race 'plu'"),
        ({"character": "val,name:x"}, "has no role or race 'nam'"),
        ({"character": "wizard monk"}, "more than one role"),
        ({"character": " "}, "the character is empty"),
        ({"options": ["menustyle:zebra"]}, "did not start a game"),
        ({"options": ["name:me"]}, "is not allowed in a run"),
        ({"rng": "sealed"}, "rng must be stock"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_what_the_game_would_not_play_is_refused(name, arguments, complaint):
    with pytest.raises(InputError, match=complaint) as caught:
        Game(**arguments, binary=name)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("binary", ["no-such-game", "", "a\0b", "/", 3, b"nethack"])
def test_what_names_no_program_is_refused(binary):
    with pytest.raises(InputError):
        Game(binary=binary)


@needs(SLASHEM)
@pytest.mark.parametrize("member", ["state", "rng_digest"])
def test_the_memory_is_not_known(member):
    with pytest.raises(InputError, match=f"{member} reads the game's memory.*SlashEM"):
        getattr(Game(binary=SLASHEM), member)


@needs(SLASHEM)
def test_a_run_needs_its_own_program():
    with pytest.raises(InputError, match="hash abababababab, but slashem is SlashEM"):
        Game.from_run(OTHER, binary=SLASHEM)
    with pytest.raises(InputError, match="the run is of nle's build"):
        Game.from_run(Game().to_run(), binary=SLASHEM)


@pytest.mark.parametrize(
    "use",
    [
        Game.from_run,
        verify,
        lambda run: measure(run, "s", bool),
        lambda run: solve(run, tactics=[Press("s")], value=bool, done=bool),
        lambda run: gymnasium.make(SCORE).reset(options={"start": run}),
    ],
)
def test_what_needs_nle_refuses_another_game(use):
    with pytest.raises(InputError, match="SlashEM"):
        use(OTHER)


def test_format_3_is_only_for_other_games(tmp_path):
    path = tmp_path / "run.json"
    OTHER.save(path)
    assert (json.loads(path.read_text()), Run.load(path)) == (FIELDS, OTHER)
    Game().to_run().save(path)
    assert json.loads(path.read_text())["format"] == 1


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": 1}, "game"),
        ({"format": 4}, "format"),
        ({"game": None}, "game"),
        ({"game_hash": None}, "game_hash"),
        ({"game": None, "game_hash": None, "character": "val-dwa-law-fem"}, "game"),
        ({"game": "", "game_hash": "", "character": "val-dwa-law-fem"}, "game"),
        ({"game": "\x1b[2J"}, "game must be"),
        ({"game": 3}, "game must be"),
        ({"game_hash": "AB" * 32}, "game_hash must be"),
        ({"character": "nec-dop-cha-mal\nOPTIONS=x"}, "character must be"),
        ({"rng": "tempered"}, "rng must be stock"),
        ({"describe": True}, "describe"),
        ({"binary": "/bin/sh"}, "binary"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, changes, complaint):
    fields = {name: value for name, value in (FIELDS | changes).items() if value is not None}
    (path := tmp_path / "run.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=complaint):
        Run.load(path)


@needs(SLASHEM)
def test_the_example_in_the_docs():
    page = Path(__file__).parents[1] / "docs/binaries.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert (failed, attempted > 5) == (0, True)


def test_only_a_game_of_another_executable_pays_for_its_imports():
    script = (
        "import sys, savescum, savescum.cli.ascend; savescum.Game(); "
        "print([name for name in sys.modules if name.startswith('savescum.binary')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"

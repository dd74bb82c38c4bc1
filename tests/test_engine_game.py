"""`Game` as a Python object: arguments, copies, pickles, threads."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from games import DEBUG, ESC, WALK, debug_game, fingerprint, run_python, sample, teleport

from savescum import Game, InputError, Run, SavescumError
from savescum.nethack.character import CHARACTERS
from savescum.nethack.installed import game_library

JOURNEY = ESC + WALK + teleport(3) + WALK + teleport(1) + WALK


def test_a_new_game_shows_its_character_on_24_rows_of_80():
    game = Game("Elven Wizard female", seed=3, rng="sealed", options=["!legacy"], clock=86400)
    assert [len(row) for row in game.screen] == [80] * 24
    assert "female elven Wizard" in game.screen[0]
    assert game.to_run() == Run(
        character="wiz-elf-cha-fem", seed=3, rng="sealed", options=("!legacy",), clock=86400
    )


def test_a_game_without_a_seed_picks_one_and_records_it():
    games = [Game() for _ in range(3)]
    assert len({game.to_run().seed for game in games}) > 1
    assert fingerprint(Game.from_run(games[0].to_run())) == fingerprint(games[0])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"character": "val-orc"}, "choose from val-hum-law-fem"),
        ({"character": "plumber"}, "unknown word 'plumber'"),
        ({"character": ""}, "character is empty"),
        ({"seed": -1}, "seed must be an integer from 0"),
        ({"seed": 2**64}, "seed must be an integer from 0"),
        ({"seed": "7"}, "seed must be an integer"),
        ({"rng": "fair"}, "stock, tempered or sealed"),
        ({"clock": 0}, "clock must be an integer from 1"),
        ({"options": "!legacy"}, "options must be a list"),
        ({"options": ["name:Bob"]}, "not allowed"),
        ({"options": ["time", "!time"]}, "given twice"),
        ({"options": ["pettype:zebra"]}, "refused the value of an option: pettype:zebra"),
    ],
)
def test_a_bad_argument_is_named_and_harms_no_other_game(arguments, complaint):
    bystander = debug_game()
    bystander.press(WALK)
    with pytest.raises(InputError, match=complaint):
        Game(**arguments)
    assert fingerprint(bystander) == fingerprint(Game.from_run(bystander.to_run()))


def test_bad_keys_and_snapshots_change_nothing():
    game = debug_game()
    with pytest.raises(InputError, match="U\\+00FF, not '→'"):
        game.press("s→")
    with pytest.raises(TypeError, match="bytes"):
        game.press(27)
    with pytest.raises(TypeError, match=r"expected a savescum\.Snapshot"):
        game.restore(game.to_run())
    assert game.to_run().keys == ESC


def test_keys_are_text_or_bytes_and_every_byte_is_kept():
    text, raw = debug_game(), debug_game()
    keys = b"".join(bytes([key]) + b"\x1b\x1b" for key in range(256))
    assert text.press(keys.decode("latin-1")) == raw.press(keys) == len(keys)
    assert fingerprint(text) == fingerprint(raw)
    assert raw.to_run().keys.encode("latin-1") == b"\x1b" + keys


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_duplicate_is_the_same_game_and_goes_its_own_way(duplicate):
    original = debug_game(rng="tempered")
    original.press(JOURNEY + "#pra")
    before = fingerprint(original)
    twin = duplicate(original)
    assert fingerprint(twin) == before
    twin.press(ESC * 2 + JOURNEY)
    assert fingerprint(original) == before != fingerprint(twin)
    original.press(ESC * 2 + JOURNEY)
    assert fingerprint(original) == fingerprint(twin)


def test_a_pickle_carries_on_in_another_process():
    game = Game.from_run(sample("reseeded-val.json"))
    script = """
        import pickle
        game = pickle.load(sys.stdin.buffer)
        game.press(WALK)
        pickle.dump((game, generator(game), game.screen), sys.stdout.buffer)
    """
    returned, their_generator, their_screen = pickle.loads(
        run_python(script, input=pickle.dumps(game)).stdout
    )
    game.press(WALK)
    assert fingerprint(returned) == fingerprint(game)
    assert (their_generator, their_screen) == (fingerprint(game)[0], game.screen)


def test_a_snapshot_is_copied_but_never_pickled():
    game = debug_game()
    start, before = game.snapshot(), fingerprint(game)
    game.press(WALK)
    game.restore(copy.deepcopy(start))
    assert fingerprint(game) == before
    with pytest.raises(TypeError, match="pickle"):
        pickle.dumps(start)


def test_every_character_can_play_at_once():
    games = [Game(character, seed, options=DEBUG) for seed, character in enumerate(CHARACTERS)]
    for key in JOURNEY:
        for game in games:
            game.press(key)
    for game, character in zip(games, CHARACTERS, strict=True):
        assert game.to_run().character == character
        assert fingerprint(game) == fingerprint(Game.from_run(game.to_run()))


def test_games_in_threads_do_not_disturb_each_other():
    def play(seed):
        game = debug_game(seed=seed)
        for key in JOURNEY * 3:
            before = game.snapshot()
            game.press("5s")
            game.restore(before)
            game.press(key)
        return fingerprint(game)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(play, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert together == [play(seed) for seed in range(8)]


def test_another_build_of_the_game_is_refused(tmp_path):
    installed = game_library()
    code = bytearray(installed.read_bytes())
    code[0x100000] ^= 1
    (tmp_path / "nle").mkdir()
    (tmp_path / "nle/__init__.py").touch()
    (tmp_path / "nle/libnethack.so").write_bytes(code)
    complaint = run_python("Game()", cwd=tmp_path).stderr.decode().splitlines()[-1]
    assert SavescumError.__name__ in complaint
    assert "is not the game from the x86-64 Linux wheel of nle 1.3.0" in complaint

"""The player's parts that need no terminal."""

import random

import pytest
from games import DEBUG, ESC, PANIC, WALK, debug_game, sample

from savescum import Game, InputError, Snapshot
from savescum.tui.controls import FASTEST, Controls, go_to
from savescum.tui.layout import visible_rows
from savescum.tui.tape import MOST_CHECKPOINTS, Tape


def cut(run, position):
    reseed = [entry for entry in run.reseed if entry[0] < position]
    return run.replace(keys=run.keys[:position], reseed=reseed)


@pytest.mark.parametrize("name", ["reseeded-val.json", "debug-tour.json", "described-wiz.json"])
def test_any_seek_shows_what_a_straight_replay_does(name):
    run = sample(name)
    tape = Tape(run)
    reseeds = [index + step for index, _ in run.reseed[:4] for step in (1, 0, 1, 5)]
    for position in [tape.length, 0, *reseeds, *random.Random(1).sample(range(tape.length), 12)]:
        tape.seek(position)
        frame, game = tape.frame(), Game.from_run(cut(run, position))
        assert (frame.rows, frame.colors, frame.cursor) == (game.screen, *game.terminal[1:])
        assert frame.state.monsters == game.state.monsters


def test_a_turn_is_found_at_its_first_key():
    tape = Tape(sample("stock-val.json"))
    go_to(tape, "t1000")
    assert tape.frame().state.hero.turn >= 1000
    tape.seek(tape.position - 1)
    assert tape.frame().state.hero.turn < 1000


@pytest.mark.parametrize(
    ("place", "position"),
    [("12", 12), ("9999", 600), ("50%", 300), ("2.5%", 15), ("END", 600), ("t0", 0), ("t999", 600)],
)
def test_places(place, position):
    tape = Tape(sample("reseeded-val.json"))
    go_to(tape, place)
    assert tape.position == position


@pytest.mark.parametrize("place", ["", "-1", "101%", "t", "1.5", "9" * 5000])
def test_what_is_no_place_is_refused(place):
    with pytest.raises(InputError, match="is not a key"):
        go_to(Tape(debug_game().to_run()), place)


def test_a_tape_ends_where_the_game_does():
    run = debug_game().to_run()
    assert Tape(run.replace(keys="")).length == 0
    assert Tape(run.replace(keys=ESC + PANIC + WALK * 20)).length == len(ESC + PANIC)


def test_a_long_run_keeps_few_snapshots():
    tape = Tape(Game(seed=1, options=DEBUG).to_run().replace(keys=ESC * 100_000))
    for position in range(100_000, 0, -333):
        tape.seek(position)
    stores = [store for store in vars(tape).values() if isinstance(store, dict)]
    kept = sum(isinstance(value, Snapshot) for store in stores for value in store.values())
    assert MOST_CHECKPOINTS // 2 < kept <= MOST_CHECKPOINTS + 2


def test_time_moves_the_tape_at_the_chosen_speed():
    tape = Tape(sample("reseeded-val.json"))
    tape.seek(0)
    controls = Controls(tape, 4, paused=False)
    for key, position in ("x", 4), ("+", 12), (" ", 12), ("-", 12), (" ", 16), ("?", 16):
        controls.obey(key)
        for _ in range(16):
            controls.let_pass(1 / 16)
        assert tape.position == position
    for _ in range(30):
        controls.obey("+")
    assert controls.speed == FASTEST


@pytest.mark.parametrize("height", [2, 5, 6, 12, 23, 24, 50])
def test_the_hero_stays_in_view(height):
    tape = Tape(sample("stock-val.json"))
    for position in range(0, 3000, 37):
        tape.seek(position)
        frame = tape.frame()
        x, y = frame.state.hero.position
        rows = dict(visible_rows(frame, height, 30))
        assert len(rows) == min(height, 24)
        assert 0 <= x - 1 - rows[y + 1] < 30

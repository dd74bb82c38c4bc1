"""A death, a panic, a crash and a hang: four real endings, none of which is final."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from games import CRASH, DEATH, ESC, HANG, PANIC, WALK, debug_game, fingerprint, sample, teleport

from savescum import Game, Outcome
from savescum.engine import library
from savescum.verify import verify

ENDINGS = {
    Outcome.DIED: (DEATH, "shot herself with a death ray"),
    Outcome.QUIT: ("#quit\ny" + ESC * 8, "quit"),
    Outcome.PANICKED: (PANIC, "Crash test."),
    Outcome.CRASHED: (CRASH, "stack overflow"),
    Outcome.HUNG: (HANG, "the game stopped asking for input"),
}


@pytest.fixture(autouse=True)
def impatience():
    with library.hang_limit(0.2):
        yield


@pytest.mark.parametrize("outcome", ENDINGS)
def test_an_ending_is_told_apart_and_a_restore_carries_on(outcome):
    keys, cause = ENDINGS[outcome]
    game, bystander = debug_game(), debug_game()
    start = game.snapshot()
    for _ in range(2):
        game.restore(start)
        pressed = game.press(keys + WALK)
        assert (game.outcome, game.state.cause) == (outcome, cause)
        assert pressed <= len(keys)
        assert game.press(WALK) == 0
        assert game.to_run().keys == ESC + keys[:pressed]
    end, last_sight = game.snapshot(), fingerprint(game)

    game.restore(start)
    for survivor in game, bystander:
        survivor.press(WALK + teleport(2) + WALK)
    assert (game.outcome, game.state.cause) == (Outcome.PLAYING, None)
    assert fingerprint(game) == fingerprint(bystander)
    assert tuple(game.screen) == verify(game.to_run(), screen=True).screen

    game.restore(end)
    assert fingerprint(game) == last_sight


@pytest.mark.parametrize("outcome", [Outcome.CRASHED, Outcome.HUNG])
def test_a_fault_in_another_thread_is_contained(outcome):
    game = debug_game()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(game.press, ENDINGS[outcome][0]).result()
    assert game.outcome is outcome


def test_plain_nle_crashes_and_panics_on_the_same_keys():
    panicked = debug_game()
    panicked.press(PANIC)
    # All of the keys: which one overflows the stack depends on the libraries in the process.
    crashing = panicked.to_run().replace(keys=ESC + CRASH)
    assert verify(crashing).error == "the game crashed with signal 11"
    assert verify(panicked.to_run()).panic == panicked.state.cause


def test_many_quick_keys_are_no_hang():
    # Redraws, which together take longer than one key may.
    assert debug_game().press("\x12" * 20_000) == 20_000


def test_an_ascension_is_its_own_outcome():
    assert Game.from_run(sample("debug-ascension.json")).outcome is Outcome.ASCENDED

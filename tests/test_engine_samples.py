"""The engine plays the sample runs exactly as plain nle does."""

import hashlib

import pytest
from games import EXPECTED, sample

from savescum import Game
from savescum.engine import timeline
from savescum.state import State
from savescum.verify import verify


@pytest.mark.parametrize("drawn", [True, False], ids=["drawn", "undrawn"])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_the_expected_answers(name, drawn):
    digest = hashlib.sha256()
    end = timeline.replay(
        sample(name), drawn=drawn, after_each_key=lambda game: digest.update(game.generator())
    )
    answers = {
        "turns": State(end).hero.turn,
        "death": State(end).cause,
        "pressed": len(timeline.run_to(end).keys),
        "rng_digest": digest.hexdigest()[:16],
    }
    assert answers == {field: EXPECTED[name][field] for field in answers}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_game_gives_back_its_run_and_shows_the_screen_of_plain_nle(name):
    run = sample(name)
    game = Game.from_run(run)
    assert game.to_run() == run
    assert game.rng_digest == EXPECTED[name]["rng_digest"]
    assert tuple(game.screen) == verify(run, screen=True).screen


def test_an_undrawn_snapshot_gets_its_screen_by_replay():
    run = sample("reseeded-val.json")
    game = Game()
    game.restore(timeline.replay(run, drawn=False))
    assert game.terminal == Game.from_run(run).terminal
    assert game.to_run() == run

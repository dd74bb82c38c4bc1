"""NumPy's numbers, strings and booleans do wherever Python's own do."""

import gymnasium
import numpy as np
import pytest
from games import ESC, QUIET

from savescum import Game, InputError, Run
from savescum.odds import Rate, measure
from savescum.verify import verify

RUN = Run(seed=3, character="val-dwa-law-fem", options=QUIET, rng="sealed", keys=f"{ESC}9s")


def test_a_game():
    game = Game("random", np.uint8(200), np.str_("sealed"), np.array(QUIET), np.int32(5))
    assert game.to_run() == Game("random", 200, "sealed", QUIET, 5).to_run()
    assert Game(seed=np.int64(3)).screen == Game(seed=3).screen


def test_a_run_is_saved_and_verified(tmp_path):
    run = RUN.replace(
        seed=np.int64(3),
        clock=np.int64(RUN.clock),
        rng=np.str_("sealed"),
        describe=np.False_,
        reseed=[(np.int8(3), np.uint64(2**64 - 1))],
    )
    expected = RUN.replace(reseed=[(3, 2**64 - 1)])
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json") == expected
    assert verify(run, screen=np.False_, time_limit=np.float32(60)) == verify(expected)


def test_odds():
    def turns(**arguments):
        return measure(RUN, "99s", lambda trial: trial.hero.turn, **arguments)

    assert turns(trials=np.uint8(20), seed=np.int32(1)) == turns(trials=20, seed=1)
    assert repr(Rate(np.int8(1), np.int8(100))) == repr(Rate(1, 100))


def test_an_environment():
    env = gymnasium.make("savescum.env:savescum/NetHackScore-v0")
    env.reset(seed=np.int64(1), options={"start": RUN, "reseed": np.True_})
    assert len(env.to_run().reseed) == 1


@pytest.mark.parametrize("seed", [np.True_, np.float64(3), np.int64(-1), np.array([3, 4])])
def test_what_is_no_seed_is_still_refused(seed):
    with pytest.raises(InputError, match="seed must be an integer"):
        Game(seed=seed)

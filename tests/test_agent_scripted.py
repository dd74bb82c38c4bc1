"""The scripted strategist, in whole games. docs/scripted.md says how well it does."""

import contextlib

import gymnasium
import pytest
from agent_games import BINARY, needs_binary
from nle import nethack
from piloting import play_out, terminal

from savescum import InputError, Run
from savescum.fair.pilot import OPTIONS, Pilot
from savescum.fair.scripted import DEFAULTS, TUNABLES, Scripted
from savescum.harness.backends.binary import BinaryTerminal
from savescum.seeing.terminal import Screen

ROLES = ["arc", "bar", "cav", "hea", "kni", "mon", "pri", "ran", "rog", "sam", "tou", "val", "wiz"]
BRIEF = Scripted({"most_turns": 1500})
HASTY = {"experience_per_depth": 0}


def assert_result_matches_log(game, pilot):
    assert game.is_over()
    log = dict(field.split("=", 1) for field in game.log_line().split("\t"))
    result = pilot.result()
    assert (result.depth, result.score, result.turns) == tuple(
        int(log[name]) for name in ("maxlvl", "points", "turns")
    )
    assert log["death"].startswith(result.death[:30])


@pytest.mark.parametrize("role", ROLES)
def test_every_role_plays_to_an_end(role):
    game = terminal(ROLES.index(role), role)
    pilot = play_out(game, script=BRIEF)
    assert_result_matches_log(game, pilot)
    assert pilot.result().death != "quit" or pilot.result().turns > 1500
    assert set(game.to_run().keys) <= set(map(chr, nethack.ACTIONS))


def test_a_decision_sends_no_key_and_a_seed_gives_one_game():
    games, script = (terminal(4), terminal(4)), Scripted()
    pilot = play_out(games[0], 100, script)
    play_out(games[1], 100, script)
    script.decide(pilot)
    assert games[0].to_run() == games[1].to_run()


@pytest.mark.parametrize("end", ["lowest", "highest"])
def test_the_extreme_settings_play(end):
    settings = {tunable.name: getattr(tunable, end) for tunable in TUNABLES}
    game = terminal(5)
    assert_result_matches_log(
        game, play_out(game, script=Scripted(settings | {"most_turns": 1500}))
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"bravery": 1},
        {"shelter_health": 2},
        {"shelter_health": "0.5"},
        {"most_turns": float("nan")},
    ],
)
def test_bad_settings(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Scripted(DEFAULTS | settings)


@needs_binary
def test_it_plays_debians_binary():
    run = Run(seed=2, character="val-dwa-law-fem", options=OPTIONS)
    with contextlib.closing(BinaryTerminal(run, BINARY)) as game:
        pilot = play_out(game, script=Scripted(HASTY | {"most_turns": 2000}))
        assert_result_matches_log(game, pilot)
    assert pilot.result().score > 0
    assert pilot.result().depth > 1


class Challenge:
    """Plain nle, with its own options and its own keys."""

    def __init__(self, seed):
        self.task = gymnasium.make(
            "NetHackChallenge-v0", character="val-dwa-law-fem", fix_moon_phase=True
        ).unwrapped
        nethack.Nethack.set_initial_seeds(self.task.nethack, seed, seed, False)
        self.seen, self.over = self.task.reset()[0], False

    def send(self, keys):
        for key in keys:
            if not self.over:
                self.seen, _, self.over, _, _ = self.task.step(self.task.actions.index(ord(key)))

    def screen(self):
        chars, colors, cursor = (self.seen[f"tty_{name}"] for name in ("chars", "colors", "cursor"))
        return Screen(chars.tobytes(), colors.tobytes(), (int(cursor[0]), int(cursor[1])))

    def is_over(self):
        return self.over


def test_it_plays_the_challenge_environment():
    game = Challenge(1)
    first = Pilot(game)
    first.do("survey")
    assert first.look().monsters[0].name.startswith("tame")  # with no highlight to go by
    result = play_out(game, script=Scripted(HASTY | {"most_turns": 1500})).result()
    game.task.close()
    assert game.is_over()
    assert result.score > 0
    assert result.depth > 1
    assert result.death.startswith(("quit", "killed by"))
    assert f" {result.score}  Agent-" in game.screen().characters.decode()

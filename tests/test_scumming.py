"""The scripted player with rewinds, and `ascend --player scripted`."""

import json
import re

import pytest
from commands import savescum
from piloting import staged, teleport

from savescum import Game, Outcome, Run
from savescum.fair import scumming
from savescum.fair.landmarks import landmark
from savescum.fair.scumming import Scummer
from savescum.fair.skills.stairs import ascend
from savescum.harness.backends.engine import EngineTerminal
from savescum.seeing.deeds import BOOK, held

SCRIPTED = ("ascend", "--player", "scripted", "--json")


class Doomed(EngineTerminal):
    """The game is given up the first few times that it passes a turn."""

    def __init__(self, losses, turn=300, seed=1):
        options = ("color", "hilite_pet", "time", "!legacy")
        super().__init__(Run(seed=seed, character="val-dwa-law-fem", rng="sealed", options=options))
        self.losses, self.lost, self.restored = losses, [], []
        self.turn, self.deaths = turn, 0

    def snapshot(self):
        return self.game.snapshot()

    def restore(self, snapshot):
        assert self.is_over()
        self.deaths += self.game.state.outcome is Outcome.DIED
        self.game.restore(snapshot)
        self.restored.append(self.game.state.hero.turn)

    def play(self, most_rewinds=None):
        scummer = Scummer(self, most_rewinds)
        while (scummer.pilot.belief.turn < 400 or self.is_over()) and scummer.step():
            if not self.is_over() and scummer.pilot.belief.turn > self.turn and self.losses:
                self.losses -= 1
                self.lost.append(self.to_run().keys)
                scummer.pilot.do("quit")
        return scummer


def test_it_goes_further_back_as_losses_mount_and_never_plays_a_lost_game_again():
    game = Doomed(losses=12)
    scummer = game.play()
    assert scummer.rewinds == len(game.restored) == 12 + game.deaths
    assert 300 > game.restored[0] > min(game.restored[3:]) + 16
    assert len(set(game.lost)) == 12
    assert "quit" not in game.to_run().keys
    assert scummer.pilot.belief.turn == Game.from_run(game.to_run()).state.hero.turn >= 400


def test_past_the_start_of_the_game_it_still_has_choices():
    game = Doomed(losses=12, turn=15)
    assert game.play().rewinds == 12
    assert min(game.restored) == 1
    assert not game.is_over()


def test_after_many_losses_with_no_progress_it_gives_up_half_the_game(monkeypatch):
    monkeypatch.setattr(scumming, "_BEFORE_THE_BOOK", scumming._Patience(99, 99, to_abandon=4))
    game = Doomed(losses=4)
    game.play()
    assert min(game.restored[:3]) > 200
    assert game.restored[3] < 160


def test_a_rewind_to_before_the_book_keeps_the_patience_of_that_stage(monkeypatch):
    monkeypatch.setattr(scumming, "_BEFORE_THE_BOOK", scumming._Patience(99, 99, to_abandon=2))
    scummer = Scummer(game := Doomed(losses=0))
    for deeds in [(held(BOOK),), (), ()]:
        while scummer.pilot.belief.turn < 300:
            scummer.step()
        scummer.pilot.do("quit")
        scummer.pilot.belief = scummer.pilot.belief.replace(deeds=deeds)
        scummer.step()
    assert len(game.restored) == 3
    assert min(game.restored) > 160


@pytest.mark.parametrize(("killers", "is_remade"), [("quit", True), ("minotaur", False)])
def test_an_overwhelming_enemy_sends_it_back_to_before_the_level(monkeypatch, killers, is_remade):
    monkeypatch.setattr(scumming, "_OVERWHELMING", re.compile(killers))
    scummer = Scummer(game := Doomed(losses=0))
    while (level := scummer.pilot.belief.level).depth < 2 or level.turns < 200:
        scummer.step()
    arrival = scummer.pilot.belief.turn - level.turns
    scummer.pilot.do("quit")
    scummer.step()
    assert [turn < arrival for turn in game.restored] == [is_remade]


def test_a_rut_on_a_level_passed_before_costs_only_this_visit_at_first(monkeypatch):
    monkeypatch.setattr(scumming, "_DISTANCE_WHEN_STUCK", 1)
    scummer = Scummer(game := Doomed(losses=0, seed=2))  # It has no trap door on the way.
    game.restore = game.game.restore

    def play_below(turns):
        for _ in range(2000):
            if (level := scummer.pilot.belief.level).depth < 2 or level.turns < turns:
                scummer.step()

    play_below(0)
    left_on, turns = scummer.pilot.belief.turn, []
    for _ in range(3):
        play_below(20)
        (stairs,) = scummer.pilot.belief.level.exits
        for _ in range(20):
            if scummer.pilot.belief.level.depth > 1:
                scummer.pilot.do(ascend.intent(stairs).insisting())
        assert scummer.pilot.belief.level.depth == 1
        with monkeypatch.context() as patch:
            patch.setattr(scumming.Futility, "note", lambda *_: True)
            scummer.step()
        turns.append(scummer.pilot.belief.turn)
    assert [turn > left_on - 50 for turn in turns] == [True, True, False]


def test_a_rewind_on_the_astral_plane_keeps_which_altar_was_wrong():
    game, pilot = staged()
    teleport(pilot, "astral")
    game.snapshot, game.restore = game.game.snapshot, game.game.restore
    scummer = Scummer(game)
    scummer.pilot = pilot
    scummer.step()
    altars = {pilot.belief.square: "foreign"}
    pilot.belief = pilot.belief.replace(level=pilot.belief.level.replace(altars=altars))
    pilot.do("quit")
    scummer.step()
    assert (scummer.rewinds, game.is_over()) == (1, False)
    assert pilot.belief.level.altars == altars


@pytest.mark.parametrize("most", [0, 2])
def test_the_last_loss_stands(most):
    game = Doomed(losses=3)
    assert game.play(most).rewinds == len(game.restored) == most
    assert game.is_over()


def test_with_no_rewinds_it_plays_the_game_that_evaluate_does(capsys, tmp_path):
    evaluate = "evaluate scripted --protocol standard --objective character:tou-hum-neu-mal --json"
    games = "--games", 1, "--seed", 3, "--workers", 1, "--out", tmp_path / "a"
    _, printed, _ = savescum(capsys, *evaluate.split(), *games)
    (rated,) = json.loads(printed)["results"]
    assert rated["ending"] == "died"
    game = "--character", rated["character"], "--seed", rated["seed"], "--out", tmp_path / "b.json"
    status, printed, _ = savescum(capsys, *SCRIPTED, *game, "--rewinds", 0)
    result = json.loads(printed)
    assert (status, result["stopped"], result["rewinds"]) == (1, "lost", 0)
    assert (result["turns"], result["stall"]) == (rated["turns"], rated["detail"])
    assert Game.from_run(Run.load(result["file"])).outcome is Outcome.DIED


def test_until_gives_a_living_hero_whose_run_replays(capsys, tmp_path):
    arguments = "--seed", 1, "--until", "depth:3", "--out", tmp_path / "run.json"
    status, printed, _ = savescum(capsys, *SCRIPTED, *arguments)
    result = json.loads(printed)
    game = Game.from_run(Run.load(result["file"]))
    assert (status, result["reached"], result["ascended"]) == (0, True, False)
    assert (game.outcome, game.rng_digest) == (Outcome.PLAYING, result["rng_digest"])
    assert game.state.hero.depth == result["depth"] >= 3
    assert game.state.hero.experience_level == result["experience"] > 1


def test_out_of_time_the_game_so_far_is_saved(capsys, tmp_path):
    arguments = "--time-limit", 0.001, "--out", tmp_path / "run.json"
    status, printed, _ = savescum(capsys, *SCRIPTED, *arguments)
    assert (status, json.loads(printed)["stopped"]) == (1, "out of time")
    assert Run.load(tmp_path / "run.json").rng == "sealed"


def test_minetown_and_sokoban_are_known_by_sight():
    _, pilot = staged()
    is_minetown, is_sokoban = landmark("minetown"), landmark("sokoban")
    teleport(pilot, "minetn")
    town = pilot.belief.level.depth
    for depth in (town - 2, town - 1):
        pilot.keys(f"\x16{depth}\r\x06")
        pilot.do("survey")
        assert not is_minetown(pilot.belief)
    teleport(pilot, "minetn")
    assert (is_minetown(pilot.belief), is_sokoban(pilot.belief)) == (True, False)
    teleport(pilot, "soko4")
    assert (is_minetown(pilot.belief), is_sokoban(pilot.belief)) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--player", "scripted", "--until", "amulet"), "cannot stop at amulet"),
        (("--player", "scripted", "--until", "depth:0"), "cannot stop at depth:0"),
        (("--player", "scripted", "--conduct", "vegan"), "cannot be used with --conduct"),
        (("--player", "scripted", "--sight", "memory"), "cannot be used with --sight memory"),
        (("--player", "scripted", "--rewinds", -1), "--rewinds"),
        (("--rewinds", 3), "needs --player scripted"),
    ],
)
def test_bad_input(capsys, arguments, cause):
    status, printed, error = savescum(capsys, "ascend", *arguments)
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert cause in error

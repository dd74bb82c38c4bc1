"""The wins kept under examples/wins replay in plain nle."""

from pathlib import Path

import pytest

from savescum import Run
from savescum.ascent.route.conducts import KEEPABLE, parse_conducts
from savescum.nethack.character import ROLES
from savescum.nethack.conducts import CONDUCTS
from savescum.verify import verify

WINS = Path(__file__).parent.parent / "examples/wins"


@pytest.mark.parametrize("role", ROLES)
def test_each_role_has_a_win(role):
    verdict = verify(Run.load(WINS / f"roles/{role}.json"))
    assert verdict.ascended
    assert verdict.character.startswith(role)


@pytest.mark.parametrize("path", sorted(WINS.glob("conducts/*.json")), ids=lambda path: path.stem)
def test_a_conduct_win_keeps_the_conducts_in_its_name(path):
    verdict = verify(Run.load(path))
    assert verdict.ascended
    assert parse_conducts(path.stem.split("-")) <= set(verdict.conducts)


def test_every_conduct_with_a_route_has_a_win():
    names = {name for path in WINS.glob("conducts/*.json") for name in path.stem.split("-")}
    assert names == set(KEEPABLE)


def test_zen_has_a_win_by_the_screen():
    run = Run.load(WINS / "screen/zen.json")
    verdict = verify(run)
    assert verdict.ascended
    assert "blind" in verdict.conducts
    assert "time" in run.options  # which only a search by the screen asks for


@pytest.mark.parametrize(
    ("name", "also"), [("eleven-conducts", set()), ("zen-nudist", {"blind", "nudist"})]
)
def test_the_hardest_games_keep_every_conduct_but_pacifist(name, also):
    verdict = verify(Run.load(WINS / f"records/{name}.json"))
    assert verdict.ascended
    assert set(verdict.conducts) == set(CONDUCTS) - {"pacifist", "blind", "nudist"} | also


@pytest.mark.parametrize("role", ROLES)
def test_each_role_has_a_win_by_the_scripted_player(role):
    verdict = verify(run := Run.load(WINS / f"scripted/{role}.json"))
    assert (verdict.ascended, verdict.character[:3], run.rng) == (True, role, "sealed")
    assert verdict.turns > 30_000


def test_the_shortest_game_ends_before_turn_2087():
    verdict = verify(Run.load(WINS / "records/fewest-turns.json"))
    assert verdict.ascended
    assert verdict.turns < 2087

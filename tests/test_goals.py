"""The public search and its examples."""

import re
import runpy
from pathlib import Path

import pytest

from savescum import Game, InputError, Run
from savescum.goals import Press, Reach, Stalled, WalkTo, solve
from savescum.verify import verify

ROOT = Path(__file__).parent.parent
START = Run(character="val-dwa-law-fem", seed=7, rng="tempered", options=["pettype:none"])


def run_example(name, folder, monkeypatch):
    path = ROOT / "examples" / f"{name}.py"
    assert len(path.read_text().splitlines()) <= 40
    monkeypatch.chdir(folder)
    runpy.run_path(str(path))
    run = Run.load(f"{name}.json")
    game = Game.from_run(run)
    assert verify(run).rng_digest == game.rng_digest
    return game.state


def test_excalibur_comes_from_the_fountain(tmp_path, monkeypatch):
    state = run_example("excalibur", tmp_path, monkeypatch)
    assert "Excalibur" in [item.artifact for item in state.inventory]
    assert "artiwishless" in state.hero.conducts


def test_level_10_comes_from_polymorphs(tmp_path, monkeypatch):
    state = run_example("polymorph", tmp_path, monkeypatch)
    assert state.hero.experience_level >= 10
    assert not any(item.name == "potion of gain level" for item in state.inventory)


def test_the_example_in_the_docs_works():
    page = (ROOT / "docs/your-own-goals.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert "Grayswandir" in [item.artifact for item in Game.from_run(names["run"]).state.inventory]


def test_reaching_a_place_and_walking_to_its_stairs():
    def stairs(state):
        return divmod(state.level.stairs_down, 21)

    def tactic(state):
        yield Reach("depth:5") if state.hero.depth != 5 else WalkTo(stairs(state))

    def done(state):
        return state.hero.depth == 5 and state.hero.position == stairs(state)

    run = solve(START, tactics=[tactic], value=lambda state: state.hero.depth, done=done)
    assert done(Game.from_run(run).state)
    assert run == solve(START, tactics=[tactic], value=lambda state: state.hero.depth, done=done)


def test_a_goal_out_of_reach_stalls_with_the_best_run_and_the_cause():
    with pytest.raises(Stalled, match="too late") as stall:
        solve(
            START,
            tactics=[lambda _: [Press("s")]],
            value=lambda state: state.hero.turn,
            done=lambda _: False,
            doomed=lambda state: state.hero.turn > 5 and "too late",
            time_limit=1,
        )
    assert Game.from_run(stall.value.run).state.hero.turn == 5


@pytest.mark.parametrize("move", ["s", Press("€"), WalkTo((0, 99)), Reach("narnia")])
def test_a_bad_move_is_named(move):
    with pytest.raises(InputError):
        solve(START, tactics=[lambda _: [move]], value=lambda _: 0, done=lambda _: False)

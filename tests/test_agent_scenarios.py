"""The shipped scenarios pass, cover everything, and fail when what they test is taken away."""

import contextlib

import pytest

from savescum.agent.skills import Stop
from savescum.fair import guards
from savescum.fair.interrupts import INTERRUPTS, Watch
from savescum.fair.registry import Registry
from savescum.fair.skills import walking
from savescum.harness.scenarios.runner import play
from savescum.harness.scenarios.scenario import SHIPPED, Scenario, files_in

SCENARIOS = {path.stem: Scenario.load(path) for path in files_in(SHIPPED)}
SKILLS = Registry().skills
# What the player says of itself. A guard must show in more than this.
WORDS = {"cause", "reason", None}


def covering(kind):
    return [
        pytest.param(scenario, tag.partition(":")[2], id=f"{name}/{tag}")
        for name, scenario in SCENARIOS.items()
        for tag in scenario.covers
        if tag.startswith(f"{kind}:")
    ]


def covered(kind):
    return {case.values[1] for case in covering(kind)}


@pytest.mark.parametrize("name", SCENARIOS)
def test_it_passes(name):
    assert play(SCENARIOS[name]) == []


def test_every_skill_guard_and_interrupt_has_a_scenario():
    assert covered("skill") == set(SKILLS)
    assert {f"against_{name}" for name in covered("guard")} == {
        name for name in vars(guards) if name.startswith("against_")
    }
    assert covered("interrupt") == {*INTERRUPTS, "square", "position"}


@pytest.mark.parametrize(("scenario", "guard"), covering("guard"))
def test_it_fails_with_its_guard_off(scenario, guard, monkeypatch):
    monkeypatch.setattr(guards, f"against_{guard}", lambda *_: None)
    assert {failure.fact for failure in play(scenario)} - WORDS


@pytest.mark.parametrize(("scenario", "interrupt"), covering("interrupt"))
def test_it_fails_with_its_interrupt_off(scenario, interrupt, monkeypatch):
    alarms, step = Watch._alarms, walking.step

    def careless_step(player, target):
        with contextlib.suppress(Stop):
            step(player, target)
        return True

    monkeypatch.setattr(
        Watch, "_alarms", lambda *given: (a for a in alarms(*given) if a[1] != interrupt)
    )
    if interrupt == "creature":
        monkeypatch.setattr(walking, "_check_company", lambda _: None)
    elif interrupt == "square":
        monkeypatch.setattr(guards, "against_square", lambda *_: None)
    elif interrupt == "position":
        monkeypatch.setattr(walking, "step", careless_step)
    assert {failure.fact for failure in play(scenario)} - {None}


@pytest.mark.parametrize(("scenario", "skill"), covering("skill"))
def test_it_fails_with_a_skill_that_only_claims_success(scenario, skill, tmp_path):
    idle = tmp_path / "idle.py"
    idle.write_text(
        "from savescum.agent.skills import skill\n"
        f"idle = skill({SKILLS[skill].usage!r})(lambda *_: None)\n"
    )
    assert {failure.fact for failure in play(scenario, [str(idle)])} - {None}

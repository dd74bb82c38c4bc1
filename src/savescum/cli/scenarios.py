"""`savescum scenarios`: test skills and guards on saved positions."""

import json
from pathlib import Path

import click
from click.core import ParameterSource

from savescum.cli import destination, fair_game
from savescum.cli.options import number_option
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.support.text import printable


@click.command("scenarios")
@click.argument("names", metavar="[FILE|DIR|NAME]...", nargs=-1)
@click.option("--shipped", is_flag=True, help="Run the shipped scenarios as well as those named.")
@fair_game.skills_option
@click.option("--list", "listing", is_flag=True, help="Describe the scenarios, and run none.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a scenario.")
@click.option(
    "--from-death",
    "death",
    metavar="DIR|RUN",
    help="Make a scenario from the death in this game's folder or run file.",
)
@click.option("--out", metavar="FILE", help="Where --from-death saves the scenario.")
@number_option(
    "--turns",
    (1, 10_000),
    default=30,
    show_default=True,
    help="With --from-death, start at least this many turns before the death.",
)
@click.pass_context
def command(
    context: click.Context,
    names: tuple[str, ...],
    shipped: bool,
    skills: tuple[str, ...],
    listing: bool,
    as_json: bool,
    death: str | None,
    out: str | None,
    turns: int,
) -> None:
    """Play saved positions on the real game, and check what comes of each.

    With no argument, runs the shipped scenarios; NAME is the start of their names, such as
    `guard`. Exits with 0 if all pass and 1 if not.
    """
    if death is None:
        if out is not None or context.get_parameter_source("turns") is not ParameterSource.DEFAULT:
            raise InputError("--out and --turns need --from-death")
        context.exit(0 if _run(names, shipped, skills, listing, as_json) else 1)
    if not out or names or shipped or listing:
        raise InputError("--from-death needs --out FILE, and no scenarios to run or list")
    _make(death, out, turns, skills, as_json)


def _run(
    names: tuple[str, ...], shipped: bool, skills: tuple[str, ...], listing: bool, as_json: bool
) -> bool:
    from savescum.harness.scenarios import runner
    from savescum.harness.scenarios.scenario import SHIPPED, Scenario, find

    paths = find([str(SHIPPED), *names] if shipped or not names else names)
    scenarios = {path: Scenario.load(path) for path in paths}
    if not listing:
        runner.check_steps(scenarios, skills)
    failed = 0
    for path, scenario in scenarios.items():
        name = path.stem if path.parent == SHIPPED else str(path)
        facts: dict[str, object] = {"scenario": name, "about": scenario.about}
        lines = [f"{name}: {scenario.about}"]
        if not listing:
            failures = [f"step {f.step}, {f.text}" for f in runner.play(scenario, skills)]
            failed += bool(failures)
            facts |= {"passed": not failures, "failures": failures}
            lines = [f"{'FAILED' if failures else 'passed'} {name}", *(f"  {f}" for f in failures)]
        say(json.dumps(facts) if as_json else "\n".join(map(printable, lines)))
    if not (as_json or listing):
        say(f"{len(scenarios) - failed} passed, {failed} failed")
    return not failed


def _make(death: str, out: str, turns: int, skills: tuple[str, ...], as_json: bool) -> None:
    from savescum.harness.scenarios import deaths

    destination.check_apart(out, death)
    scenario = deaths.from_death(Path(death), turns, skills)
    scenario.save(out)
    verdict = "It fails until the hero survives."
    facts = {"scenario": out, "about": scenario.about, "passed": False}
    say(json.dumps(facts) if as_json else printable(f"Saved {out}. {scenario.about}. {verdict}"))

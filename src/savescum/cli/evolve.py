"""`savescum evolve`: breed better bots from one."""

import contextlib
from pathlib import Path
from typing import Any

import click

from savescum.arena.bots import ActionTable, Bot
from savescum.arena.evolve.ledger import check_folder, claim_ledger
from savescum.arena.evolve.lineage import check_git
from savescum.arena.evolve.records import MOST_ISLANDS, Settings
from savescum.arena.suites import MOST_GAMES
from savescum.cli import evolve_actions
from savescum.cli.duration import duration
from savescum.cli.evaluate import advise_on_table
from savescum.cli.evolve_actions import as_in_evaluate, show, working
from savescum.cli.options import number_option
from savescum.errors import InputError
from savescum.support.executor import open_executor

_GAMES = (2, MOST_GAMES)


class _WithActions(click.Command):
    """Not a group, whose first word could not be a bot."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any
    ) -> click.Context:
        if args and (action := evolve_actions.ACTIONS.get(args[0])):
            return action.make_context(f"{info_name} {args[0]}", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


@click.command("evolve", cls=_WithActions, no_args_is_help=True)
@click.argument("source", metavar="BOT")
@click.option(
    "--mutator",
    metavar="COMMAND",
    help="A shell command that edits a copy of a parent bot.  [default: tune the numbers that "
    "the bot declares]",
)
@click.option(
    "--recipe",
    metavar="FILE.md",
    help="Replaces the strategy in the instructions that the mutator is given. At most 64 KiB.",
)
@click.option(
    "--mutator-time",
    type=duration,
    default="10m",
    metavar="TIME",
    help="The time allowed for one mutation.  [default: 10m]",
)
@click.option(
    "--time-limit",
    type=duration,
    default="1h",
    metavar="TIME",
    help="The time for the whole evolution, the final comparison included.  [default: 1h]",
)
@number_option("--candidates", (1, None), help="The most children to breed.  [default: no limit]")
@number_option(
    "--games",
    _GAMES,
    default=Settings.games,
    help=f"Games in a child's full evaluation.  [default: {Settings.games}]",
)
@number_option(
    "--screen-games",
    _GAMES,
    default=Settings.screen_games,
    help="Games in the screening, the short test that a child must pass first.  [default: "
    f"{Settings.screen_games}]",
)
@number_option(
    "--final-games",
    _GAMES,
    help="Games in the final comparison. Before it, each finalist plays a quarter as many.  "
    "[default: as many as fit in the time]",
)
@number_option(
    "--islands",
    (1, MOST_ISLANDS),
    default=Settings.islands,
    help="Separate populations. Each breeds one child in a round, so this many mutators run at "
    f"once.  [default: {Settings.islands}]",
)
def command(
    *,
    source: str,
    out: str,
    mutator: str | None,
    recipe: str | None,
    mutator_time: float,
    time_limit: float,
    candidates: int | None,
    final_games: int | None,
    objective: tuple[str, ...],
    python: str | None,
    action_table: ActionTable | None,
    memory: int,
    workers: int,
    cluster: str | None,
    as_json: bool,
    **fixed: Any,
) -> None:
    """Evolve a bot, and measure the gain on fresh seeds.

    BOT is a folder with a bot.py, or the built-in bot `scripted`. The same command carries on
    after a stop or a crash. Exits 0 whether or not there was a gain; 1 if git fails or the mutator
    fails 12 times in a row; 2 for bad input; 130 on Ctrl-C.

    \b
    savescum evolve status DIR         Show the leaders.
    savescum evolve stop DIR           Stop it, keeping what is done.
    savescum evolve push DIR REMOTE    Share the best bots through git.
    savescum evolve pull DIR REMOTE    Import other people's, and score them.
    """
    if recipe is not None and mutator is None:
        raise InputError("--recipe needs --mutator: the built-in mutator reads no brief")
    bot, folder = Bot.load(source, python, action_table or "current"), Path(out)
    fixed |= {"python": bot.python, "action_table": bot.action_table}
    settings = Settings(objective=",".join(objective), megabytes=memory, **fixed)
    check_git()
    check_folder(folder, bot, settings)
    # These load nle and pyribs, which --help and status should not wait for.
    from savescum.arena.evaluation import why_it_cannot_load
    from savescum.arena.evolve import brief
    from savescum.arena.evolve.command import Command
    from savescum.arena.evolve.tuner import Tuner

    strategy = brief.USUAL_RECIPE if recipe is None else brief.read_recipe(recipe)
    breeder = Tuner() if mutator is None else Command(mutator, strategy, mutator_time)
    with contextlib.ExitStack() as stack:
        executor = stack.enter_context(open_executor(workers, cluster))
        if fault := why_it_cannot_load(bot, executor, settings.limits):
            raise InputError(f"{source} cannot be loaded: {fault}")
        advise_on_table(bot, action_table)
        breeder.check(bot, executor)
        from savescum.arena.evolve.search import Budget, Search

        ledger = stack.enter_context(claim_ledger(folder, (bot, settings)))
        with working(ledger, executor) as (watch, say):
            budget = Budget(time_limit, candidates, final_games)
            Search(ledger, watch, breeder, say).run(bot, budget)
    show(ledger, running=False, as_json=as_json)


command.params += as_in_evaluate(
    "out", "objective", "protocol", "rating", "seed", "python", "action_table",
    "action_seconds", "game_seconds", "memory", "workers", "cluster", "as_json",
)  # fmt: skip

"""`savescum evaluate`: play a bot on seeded games, and rate it."""

import json
from pathlib import Path
from typing import get_args

import click

from savescum.arena import report
from savescum.arena.bots import ActionTable, Bot
from savescum.arena.records import RATINGS, USUAL_RATING, Limits, Played, Rating
from savescum.arena.store import RERUN, check_folder, read_result
from savescum.arena.suites import MOST_GAMES, PROTOCOLS, USUAL_GAMES, Suite
from savescum.cli import options
from savescum.cli.cluster import cluster_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import INTERRUPTED
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.support.executor import open_executor
from savescum.support.text import printable

_DOUBTFUL = 1


@click.command("evaluate")
@click.argument("source", metavar="BOT")
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    help="A new or empty folder for the results. To carry on after a stop, repeat the command "
    "with the same folder.",
)
@click.option(
    "--objective",
    multiple=True,
    default=["random"],
    metavar="O[,O...]",
    help="Which characters to play: random, all, or groups such as role:wiz or "
    "character:val-dwa-law-fem. Repeatable.  [default: random]",
)
@options.number_option(
    "--games",
    (1, MOST_GAMES),
    help=f"How many games to play.  [default: {USUAL_GAMES}; or, unless the objective is "
    "random, each character once if that is more]",
)
@click.option("--seed", default=0, metavar="N", help="Seeds count up from here.  [default: 0]")
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS), case_sensitive=False),
    default="standard",
    help="The most actions in a game: 5,000 for screen, a million for standard, and ten "
    "million for extended.  [default: standard]",
)
@click.option(
    "--rating",
    type=click.Choice(RATINGS, case_sensitive=False),
    default=USUAL_RATING,
    help="What earns points: for progress, the greatest depth or experience level; for ascent, "
    "steps toward a win, such as strength, resistances and prizes.  [default: progress]",
)
@click.option(
    "--python",
    metavar="PATH",
    help="The bot's own interpreter, or the folder of its environment. On a cluster, a path on "
    "every worker.  [default: savescum's]",
)
@click.option(
    "--action-table",
    type=click.Choice(get_args(ActionTable), case_sensitive=False),
    help="What the bot's actions index: nle's current table of 121, or the 113 of the NetHack "
    "Challenge of 2021.  [default: current]",
)
@click.option(
    "--verify", is_flag=True, help="Run the bot again on fresh seeds, to verify the result."
)
@click.option(
    "--action-seconds",
    default=Limits.action_seconds,
    metavar="S",
    show_default=True,
    help="The time allowed for one action. Start-up and the first action together get at least "
    "120.",
)
@click.option(
    "--game-seconds",
    default=Limits.game_seconds,
    metavar="S",
    show_default=True,
    help="The time allowed for one game.",
)
@click.option(
    "--memory",
    default=Limits.megabytes,
    metavar="MIB",
    show_default=True,
    help="The writable memory allowed to each of the bot's processes.",
)
@options.workers_option
@cluster_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def command(
    *,
    source: str,
    out: str,
    objective: tuple[str, ...],
    games: int | None,
    seed: int,
    protocol: str,
    rating: Rating,
    python: str | None,
    action_table: ActionTable | None,
    verify: bool,
    action_seconds: float,
    game_seconds: float,
    memory: int,
    workers: int,
    cluster: str | None,
    as_json: bool,
) -> int:
    """Play a bot on seeded games, replay them, and rate it.

    BOT is a folder with a bot.py, or the built-in bot `scripted`. Exits 0 however the bot did;
    1 if a game does not replay or --verify does not confirm the result; 2 for bad input.
    """
    from savescum.arena import evaluation  # Loads nle, which --help should not wait for.

    interrupt_on_sigterm(click.get_current_context())
    suite = Suite(",".join(objective), protocol, games or 0, seed)
    limits = Limits(action_seconds=action_seconds, game_seconds=game_seconds, megabytes=memory)
    bot = Bot.load(source, python, action_table or "current")
    entry = evaluation.Entry(bot, suite, Path(out), limits, rating)
    check_folder(entry.folder, entry.bot, suite, limits, rating)
    status = 0
    with open_executor(workers, cluster) as executor:
        if fault := evaluation.why_it_cannot_load(entry.bot, executor, limits):
            raise InputError(f"{source} cannot be loaded: {fault}")
        advise_on_table(bot, action_table)
        try:
            evaluation.evaluate([entry], executor, _show)
            say("Replaying the games", err=True)
            faults = evaluation.replay(entry.folder, executor)
            if verify and not faults:
                say("Playing again on fresh seeds", err=True)
                evaluation.evaluate([evaluation.rerun_of(entry)], executor, _show)
                faults = evaluation.replay(entry.folder / RERUN, executor)
            say_faults(faults)
        except KeyboardInterrupt:
            say("Interrupted: the same command carries on", err=True)
            status = INTERRUPTED
    result = read_result(entry.folder)
    say(
        json.dumps(report.as_json(result))
        if as_json
        else "\n".join(map(printable, report.lines(result)))
    )
    trusted = result.standing == "verified" if verify else result.standing != "self-reported"
    return status or (0 if trusted else _DOUBTFUL)


def advise_on_table(bot: Bot, named: ActionTable | None) -> None:
    if bot.is_starter_kit and named is None:
        say("If this agent was made for the Challenge, it needs --action-table 2021", err=True)


def say_faults(faults: list[str]) -> None:
    for fault in faults:
        say(printable(f"Not replayed: {fault}"), err=True)


def _show(_: object, game: Played) -> None:
    say(printable(report.game_line(game)), err=True)

"""`savescum ascend`: search for a win, check it in plain nle, and save it."""

import contextlib
import gc
import json
import os
import signal
import sys
import time

import click

from savescum.ascent.route import start
from savescum.ascent.route.ascent import Listener, Report, Task, ascend
from savescum.ascent.route.checked import UncheckedError, checked_ascent
from savescum.ascent.route.conducts import KEEPABLE, parse_conducts
from savescum.ascent.route.destinations import CHOICES, parse_destination, route_to
from savescum.ascent.route.goals import Milestone
from savescum.ascent.route.plan import MILESTONES
from savescum.ascent.route.sight import MEMORY, SIGHTS, Sight
from savescum.ascent.tactics.situation import Situation
from savescum.cli import destination, origin
from savescum.cli.ascend_result import result_of, summary
from savescum.cli.progress import Progress
from savescum.cli.text import say
from savescum.errors import InputError, SavescumError, TerminalError
from savescum.runs.check import Verdict
from savescum.runs.run import DEFAULT_CLOCK, MAX_CLOCK, MAX_KEYS, RngMode, Run
from savescum.search.timelines import PART_NAMES, Parts

_MOST_WORKERS = 64
# Several times the keys of a whole win.
_ROOM_FOR_KEYS = 100_000
_WIN = MILESTONES[-1]


@click.command("ascend")
@origin.character_option
@origin.seed_option
@origin.rng_option
@click.option(
    "--clock",
    type=click.IntRange(1, MAX_CLOCK),
    metavar="UNIX_TIME",
    help="The time that the game's clock always shows, in UTC. It decides the phase of the "
    f"moon and Friday the 13th.  [default: {DEFAULT_CLOCK}]",
)
@click.option(
    "--sight",
    type=click.Choice(SIGHTS, case_sensitive=False),
    help="What the search may read: the game's memory, or only its screen.  [default: memory]",
)
@click.option(
    "--terminal",
    metavar="COMMAND",
    help="Play, by the screen, the game that this command serves. It has the seed, and saves the "
    "run. `savescum terminal` is one.",
)
@click.option(
    "--conduct",
    multiple=True,
    metavar="NAME[,NAME...]",
    help=f"Conducts to keep: {', '.join(KEEPABLE)}.",
)
@click.option(
    "--until",
    default=_WIN,
    metavar="MILESTONE",
    help=f"Stop at one of: {', '.join(CHOICES)}.  [default: {_WIN}]",
)
@click.option(
    "--kit",
    "kit_file",
    metavar="FILE",
    help="A file of items to wish for and wear on the way, one on each line; or `classic`, the "
    "built-in kit.",
)
@origin.from_option
@click.option(
    "--out",
    metavar="FILE",
    help="Where to save the run, replacing any file of that name.  [default: "
    "CHARACTER-SEED-MODE.json, numbered if that is taken]",
)
@click.option(
    "--tree",
    metavar="FILE",
    help="Record the search here, for `savescum view`. With several workers, it is the search "
    "of the one whose run is saved.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, _MOST_WORKERS),
    default=1,
    metavar="N",
    help="Processes that race with different luck once a search has lasted a second. "
    "With 1, a seed always gives the same run.  [default: 1]",
)
@click.option(
    "--time-limit",
    type=float,
    default=60,
    metavar="SECONDS",
    help="After this long, save the furthest run and give up.  [default: 60]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and no milestones.")
@click.option("--without", multiple=True, type=click.Choice(PART_NAMES), hidden=True)
def command(
    *,
    character: str | None,
    seed: int | None,
    rng: RngMode | None,
    clock: int | None,
    sight: str | None,
    terminal: str | None,
    conduct: tuple[str, ...],
    until: str,
    kit_file: str | None,
    source: str | None,
    out: str | None,
    tree: str | None,
    workers: int,
    time_limit: float,
    as_json: bool,
    without: tuple[str, ...],
) -> None:
    """Search for a win, check it in plain nle, and save its run.

    Exits 0 if the goal was reached, 1 if not, and 2 for bad input.
    """
    started = time.perf_counter()
    # Nothing that the search makes is in a cycle. Freezing spares the collection at exit, too.
    gc.disable()
    gc.freeze()
    if not time_limit > 0:
        raise InputError(f"--time-limit must be above 0, not {time_limit:g}")
    by_screen = sight == "screen" or terminal is not None
    conducts, until = parse_conducts(conduct, by_screen=by_screen), parse_destination(until)
    if terminal is not None:
        given = {"--seed": seed, "--clock": clock, "--from": source, "--out": out, "--tree": tree}
        _refuse("--terminal", given | {"--sight memory": sight == "memory" or None})
        _refuse("--terminal", {"--workers": workers > 1 or None, "--kit": kit_file})
    if by_screen:
        _refuse("--sight screen", {"--kit": kit_file})
    run = origin.chosen_run(source, character, seed, rng, clock, conducts, by_screen=by_screen)
    if run.reseed and until == _WIN:
        raise InputError(f"{source} has reseed entries, so it can never count as a win")
    if len(run.keys) > MAX_KEYS - _ROOM_FOR_KEYS:
        raise InputError(
            f"{source} has {len(run.keys):,} keys: a run holds at most {MAX_KEYS:,}, "
            f"and the search needs room for {_ROOM_FOR_KEYS:,}"
        )
    if terminal is None:
        destination.check(out)
    if tree is not None:
        destination.check(tree)
        if os.path.realpath(tree) in (os.path.realpath(path) for path in (out, source) if path):
            raise InputError("--tree needs a file of its own")
    with contextlib.ExitStack() as stack:
        stop = _Stop(started + time_limit)
        view, seen_by = _beginning(run, conducts, by_screen, terminal, stack, stop)
        kit: tuple[Milestone, ...] = ()
        if kit_file is not None:
            from savescum.ascent.route.kit import kit_at  # few ascents need it, and start-up counts

            view, kit = kit_at(view, kit_file)
        route = route_to(until, view.rules.dungeon, kit)
        task = Task(view, route, Parts(**dict.fromkeys(without, False)), tree is not None, seen_by)
        progress = Progress(route.names, quiet=as_json)
        progress.say(
            f"{run.character}, {'a secret seed' if terminal else f'seed {run.seed}'}, {run.rng}"
        )
        stop.catch_signals()
        if terminal is None:
            report, verdict, path = _checked_and_saved(task, workers, stop, progress, out)
        else:
            listener = Listener(progress.passed, on_fault=_raise_if_the_terminals)
            report, verdict, path = ascend(task, 0, stop, listener), None, None
    if tree and report.tree:
        report.tree.save(tree)
    result = result_of(report, verdict, until, path, time.perf_counter() - started, stop.cause)
    if as_json:
        say(json.dumps(result))
    else:
        progress.say(summary(result))
    sys.exit(0 if result["reached"] else 1)


def _refuse(option: str, others: dict[str, object]) -> None:
    if given := [name for name, value in others.items() if value is not None]:
        raise InputError(f"{option} cannot be used with {given[0]}")


def _beginning(
    run: Run,
    conducts: frozenset[str],
    by_screen: bool,
    terminal: str | None,
    stack: contextlib.ExitStack,
    stop: "_Stop",
) -> tuple[Situation, Sight]:
    if not by_screen:
        return start.situation_after(run, conducts, stop.deadline), MEMORY
    # Imported late, so that a search by memory does not pay for them.
    from savescum.ascent.route import screen_start
    from savescum.terminal.client import RemoteTerminal

    if terminal is None:
        return screen_start.in_the_engine(run, conducts, stop.deadline)
    remote = RemoteTerminal(terminal, is_hurried=lambda: stop.cause == "interrupted")
    return screen_start.at_a_terminal(stack.enter_context(remote), run, conducts)


def _raise_if_the_terminals(fault: Exception) -> None:
    """After any other fault, the terminal can still keep the furthest timeline."""
    if isinstance(fault, TerminalError):
        raise fault


def _checked_and_saved(
    task: Task, workers: int, stop: "_Stop", progress: Progress, out: str | None
) -> tuple[Report, Verdict | None, str | None]:
    try:
        report, verdict = checked_ascent(task, workers, stop, progress.passed, progress.disagreed)
    except UncheckedError as error:
        path = destination.save(error.run, out)
        raise SavescumError(f"{error}. The run is in {path}, unchecked") from None
    return report, verdict, destination.save(report.run, out)


class _Stop:
    """Says when to give up: at the deadline, or on a signal. Either leaves time to save."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.cause: str | None = None

    def catch_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        self.cause = "interrupted"

    def __call__(self) -> bool:
        if self.cause is None and time.perf_counter() > self.deadline:
            self.cause = "out of time"
        return self.cause is not None

"""`savescum ascend`: search for a win, check it in plain nle, and save it."""

import gc
import json
import os
import signal
import sys
import time
from collections.abc import Iterator

import click
from click.core import ParameterSource

from savescum.ascent.route.ascent import Listener, Report, Task, ascend
from savescum.ascent.route.checked import UncheckedError, checked_ascent
from savescum.ascent.route.conducts import KEEPABLE, parse_conducts
from savescum.ascent.route.destinations import CHOICES, parse_destination
from savescum.ascent.route.plan import MILESTONES
from savescum.ascent.route.request import Request
from savescum.ascent.route.sight import SIGHTS
from savescum.ascent.route.start import OutOfTimeError
from savescum.cli import destination, origin
from savescum.cli.ascend_result import result_of, summary
from savescum.cli.progress import Progress
from savescum.cli.text import say
from savescum.errors import InputError, SavescumError, TerminalError
from savescum.runs.check import Verdict
from savescum.runs.run import DEFAULT_CLOCK, MAX_CLOCK, MAX_KEYS, RngMode, Run
from savescum.search.timelines import PART_NAMES, Parts

_MOST_WORKERS, _MOST_RUNS = 64, 1_000_000
# Several times the keys of a whole win.
_ROOM_FOR_KEYS, _ROOM_WITHOUT_WISHES = 100_000, 1_000_000
_WIN = MILESTONES[-1]
_CLASHES = {
    "--terminal": (
        "--seed", "--clock", "--from", "--out", "--tree", "--sight memory", "--workers", "--kit",
        "--count", "--fewest-turns",
    ),
    "--sight screen": ("--kit", "--fewest-turns"),
    "--fewest-turns": ("--until", "--kit", "--tree"),
    "--count": ("--from", "--tree"),
    "--conduct wishless": ("--kit",),
}  # fmt: skip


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
    "--rewind-into",
    is_flag=True,
    help="With --from: if the game cannot be won from the run's end, take back some of its keys.",
)
@click.option(
    "--fewest-turns",
    is_flag=True,
    help="Spend the whole time limit on a win that ends on an earlier turn.",
)
@click.option(
    "--count",
    type=click.IntRange(1, _MOST_RUNS),
    metavar="N",
    help="Make this many runs, with seeds that count up, in the folder that --out names.",
)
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
    help="Processes that race with different luck once a search has lasted a second. With 1, a "
    "seed always gives the same run. With --count, each makes runs of its own.  [default: 1, or "
    "with --count one for each core]",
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
    rewind_into: bool,
    fewest_turns: bool,
    count: int | None,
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
    given = {
        "--seed": seed, "--clock": clock, "--from": source, "--out": out, "--tree": tree,
        "--kit": kit_file, "--terminal": terminal, "--count": count,
        "--fewest-turns": fewest_turns or None, "--until": until != _WIN or None,
        "--workers": workers > 1 or None, "--sight memory": sight == "memory" or None,
        "--sight screen": by_screen or None, "--conduct wishless": "wishless" in conducts or None,
    }  # fmt: skip
    _refuse_clashes({name for name, value in given.items() if value is not None})
    if rewind_into and source is None:
        raise InputError("--rewind-into needs --from")
    parts = Parts(**dict.fromkeys(without, False))
    request = Request(conducts, until, kit_file, by_screen, fewest_turns, tree is not None, parts)
    run = origin.chosen_run(source, character, seed, rng, clock, conducts, by_screen=by_screen)
    if count is not None:
        from savescum.cli import ascend_many  # few ascents need it, and start-up counts

        runs = origin.runs_counting_up(run, count, character)
        chosen = click.get_current_context().get_parameter_source("workers")
        most = None if chosen is ParameterSource.DEFAULT else workers
        batch = ascend_many.batch_for(run, request, out, most, count, time_limit, as_json)
        batch.make(runs, started)
    _check_files(run, request, source, out, tree, is_saved_here=terminal is None)
    stop = _Stop(started + request.seconds_to_search(time_limit))
    verdict, path, rewound = None, None, 0
    if terminal is not None:
        report, progress = _at_a_terminal(terminal, run, request, stop, quiet=as_json)
    else:
        tasks = _tasks(run, request, stop.deadline, rewind_into=rewind_into)
        report, verdict, rewound, progress = _checked(tasks, run, workers, stop, out, as_json)
        path = destination.save(report.run, out)
    if tree and report.tree:
        report.tree.save(tree)
    seconds = time.perf_counter() - started
    result = result_of(report, verdict, until, path, seconds, stop.cause, rewound)
    if as_json:
        say(json.dumps(result))
    else:
        progress.say(summary(result))
    sys.exit(0 if result["reached"] else 1)


def _refuse_clashes(given: set[str]) -> None:
    for option, others in _CLASHES.items():
        for other in others if option in given else ():
            if other in given:
                raise InputError(f"{option} cannot be used with {other}")


def _check_files(
    run: Run,
    request: Request,
    source: str | None,
    out: str | None,
    tree: str | None,
    *,
    is_saved_here: bool,
) -> None:
    if run.reseed and request.is_for_a_win:
        raise InputError(f"{source} has reseed entries, so it can never count as a win")
    room = _ROOM_WITHOUT_WISHES if "wishless" in request.conducts else _ROOM_FOR_KEYS
    if len(run.keys) > MAX_KEYS - room:
        raise InputError(
            f"{source} has {len(run.keys):,} keys: a run holds at most {MAX_KEYS:,}, "
            f"and the search needs room for {room:,}"
        )
    if is_saved_here:
        destination.check(out)
    if tree is not None:
        destination.check(tree)
        if os.path.realpath(tree) in (os.path.realpath(path) for path in (out, source) if path):
            raise InputError("--tree needs a file of its own")


def _at_a_terminal(
    program: str, run: Run, request: Request, stop: "_Stop", *, quiet: bool
) -> tuple[Report, Progress]:
    # Imported late, so that a search by memory does not pay for them.
    from savescum.ascent.route import screen_start
    from savescum.terminal.client import RemoteTerminal

    with RemoteTerminal(program, is_hurried=lambda: stop.cause == "interrupted") as remote:
        task = request.task_from(*screen_start.at_a_terminal(remote, run, request.conducts))
        progress = Progress(task.route.names, quiet=quiet)
        progress.say(f"{run.character}, a secret seed, {run.rng}")
        stop.catch_signals()
        listener = Listener(progress.passed, on_fault=_raise_if_the_terminals)
        return ascend(task, 0, stop, listener), progress


def _raise_if_the_terminals(fault: Exception) -> None:
    """After any other fault, the terminal can still keep the furthest timeline."""
    if isinstance(fault, TerminalError):
        raise fault


def _tasks(
    run: Run, request: Request, deadline: float, *, rewind_into: bool
) -> Iterator[tuple[int, Task]]:
    if not rewind_into:
        return iter([(0, request.task_after(run, deadline))])
    from savescum.ascent.route.rescue import ever_earlier  # start-up counts

    return ever_earlier(run, request, deadline)


def _checked(
    tasks: Iterator[tuple[int, Task]],
    run: Run,
    workers: int,
    stop: "_Stop",
    out: str | None,
    quiet: bool,
) -> tuple[Report, Verdict | None, int, Progress]:
    """The first task that succeeds, or else the furthest, with how many keys it took back."""
    attempts: list[tuple[Report, Verdict | None, int, Progress]] = []
    # Once there is a run to save, it must not be lost to the time that a later replay takes.
    while not (attempts and (stop() or not attempts[-1][0].stalled_at)):
        try:
            rewound, task = next(tasks)
        except (StopIteration, OutOfTimeError):
            if not attempts:
                raise
            stop()
            break
        progress = Progress(task.route.names, quiet=quiet)
        if not attempts:
            progress.say(f"{run.character}, seed {run.seed}, {run.rng}")
        if rewound:
            progress.say(
                f"Going back {rewound:,} of the run's keys, to turn {task.start.hero.turn}"
            )
        stop.catch_signals()
        try:
            report, verdict = checked_ascent(
                task, workers, stop, progress.passed, progress.disagreed, progress.won
            )
        except UncheckedError as error:
            path = destination.save(error.run, out)
            raise SavescumError(f"{error}. The run is in {path}, unchecked") from None
        attempts.append((report, verdict, rewound, progress))
    return max(attempts, key=lambda attempt: (not attempt[0].stalled_at, attempt[0].value))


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

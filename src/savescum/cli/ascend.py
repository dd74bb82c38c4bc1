"""`savescum ascend`: search for a win, check it in plain nle, and save it."""

import gc
import json
import os
import signal
import sys
import time
from typing import Any

import click

from savescum.ascent.route import start
from savescum.ascent.route.ascent import Report, Task
from savescum.ascent.route.checked import UncheckedError, checked_ascent
from savescum.ascent.route.conducts import KEEPABLE, parse_conducts
from savescum.ascent.route.destinations import CHOICES, parse_destination, route_to
from savescum.ascent.route.goals import Milestone
from savescum.ascent.route.plan import MILESTONES
from savescum.cli import destination, origin
from savescum.cli.progress import Progress
from savescum.cli.text import say
from savescum.errors import InputError, SavescumError
from savescum.runs.check import Verdict
from savescum.runs.run import DEFAULT_CLOCK, MAX_CLOCK, MAX_KEYS, RngMode
from savescum.search.timelines import PART_NAMES, Parts
from savescum.support.text import printable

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
    conducts, until = parse_conducts(conduct), parse_destination(until)
    run = origin.chosen_run(source, character, seed, rng, clock, conducts)
    if run.reseed and until == _WIN:
        raise InputError(f"{source} has reseed entries, so it can never count as a win")
    if len(run.keys) > MAX_KEYS - _ROOM_FOR_KEYS:
        raise InputError(
            f"{source} has {len(run.keys):,} keys: a run holds at most {MAX_KEYS:,}, "
            f"and the search needs room for {_ROOM_FOR_KEYS:,}"
        )
    destination.check(out)
    if tree is not None:
        destination.check(tree)
        if os.path.realpath(tree) in (os.path.realpath(path) for path in (out, source) if path):
            raise InputError("--tree needs a file of its own")
    view = start.situation_after(run, conducts, started + time_limit)
    kit: tuple[Milestone, ...] = ()
    if kit_file is not None:
        from savescum.ascent.route.kit import kit_at  # few ascents need it, and start-up counts

        view, kit = kit_at(view, kit_file)
    route = route_to(until, view.rules.dungeon, kit)
    task = Task(view, route, Parts(**dict.fromkeys(without, False)), recorded=tree is not None)

    progress = Progress(route.names, quiet=as_json)
    progress.say(f"{run.character}, seed {run.seed}, {run.rng}")
    stop = _Stop(started + time_limit)
    try:
        report, verdict = checked_ascent(task, workers, stop, progress.passed, progress.disagreed)
    except UncheckedError as error:
        path = destination.save(error.run, out)
        raise SavescumError(f"{error}. The run is in {path}, unchecked") from None
    path = destination.save(report.run, out)
    if tree and report.tree:
        report.tree.save(tree)
    result = _result(report, verdict, until, path, time.perf_counter() - started, stop.cause)
    if as_json:
        say(json.dumps(result))
    else:
        progress.say(_summary(result))
    sys.exit(0 if result["reached"] else 1)


class _Stop:
    """Says when to give up: at the deadline, or on a signal. Either leaves time to save."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self.cause: str | None = None
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        self.cause = "interrupted"

    def __call__(self) -> bool:
        if self.cause is None and time.perf_counter() > self._deadline:
            self.cause = "out of time"
        return self.cause is not None


def _result(
    report: Report, verdict: Verdict | None, until: str, path: str, seconds: float, stop: str | None
) -> dict[str, Any]:
    run, reached = report.run, report.stalled_at is None
    return {
        "reached": reached,
        "ascended": reached and verdict is not None and verdict.ascended,
        "until": until,
        "file": path,
        "character": run.character,
        "seed": run.seed,
        "rng": run.rng,
        "turns": report.turn,
        "depth": report.depth,
        "keys": len(run.keys),
        "keys_tried": report.keys_tried,
        "conducts": list(verdict.conducts) if verdict else [],
        "rng_digest": (verdict and verdict.rng_digest) or None,
        "seconds": round(seconds, 4),
        "search_seconds": round(report.seconds, 4),
        "replay_seconds": verdict and round(verdict.seconds, 4),
        "milestones": [
            passed._asdict() | {"seconds": round(passed.seconds, 4)} for passed in report.milestones
        ],
        "stopped": None if reached else stop or "crashed",
        "stalled_at": report.stalled_at,
        "stall": report.stall,
    }


def _summary(result: dict[str, Any]) -> str:
    saved = printable(result["file"])
    if not result["reached"]:
        return (
            f"{click.style(result['stopped'].capitalize(), fg='red')}: stalled before "
            f"{result['stalled_at']}, on turn {result['turns']} at depth {result['depth']}; "
            f"{printable(result['stall'])}.\nThe furthest run is in {saved}"
        )
    deed = "Ascended" if result["ascended"] else f"Reached {result['until']}"
    return (
        f"{click.style(deed, fg='green', bold=True)} in {result['seconds']:.2f} s: "
        f"{result['turns']} turns, {result['keys']:,} keys kept of {result['keys_tried']:,} tried, "
        f"checked in plain nle.\nThe run is in {saved}"
    )

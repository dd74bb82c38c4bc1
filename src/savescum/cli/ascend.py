"""`savescum ascend`: search for a win, check it by a plain replay, and save it."""

import gc
import json
import os
import sys
import time

import click
from click.core import ParameterSource

from savescum.ascent.route.conducts import KEEPABLE, parse_conducts
from savescum.ascent.route.destinations import CHOICES, parse_destination
from savescum.ascent.route.plan import MILESTONES
from savescum.ascent.route.request import Request
from savescum.ascent.route.sight import SIGHTS
from savescum.cli import destination, origin
from savescum.cli.ascend_result import result_of, summary
from savescum.cli.ascend_search import Stop, at_a_terminal, best_checked, tasks_after
from savescum.cli.options import binary_option
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.runs.run import (
    DEFAULT_CLOCK,
    MAX_CLOCK,
    MAX_KEYS,
    RngMode,
    Run,
    check_program_is_named,
)
from savescum.search.timelines import PART_NAMES, Parts

_MOST_WORKERS, _MOST_RUNS = 64, 1_000_000
# Several times the keys of a whole win.
_ROOM_FOR_KEYS, _ROOM_WITHOUT_WISHES = 100_000, 1_000_000
_WIN = MILESTONES[-1]
_SCRIPTED_SECONDS = 900
_CLASHES = {
    "--binary": (
        "--terminal", "--sight memory", "--rng tempered", "--rng sealed", "--kit", "--fewest-turns",
    ),
    "--terminal": (
        "--seed", "--clock", "--from", "--out", "--tree", "--sight memory", "--workers", "--kit",
        "--count", "--fewest-turns",
    ),
    "--sight screen": ("--kit", "--fewest-turns"),
    "--player scripted": (
        "--terminal", "--binary", "--sight memory", "--conduct", "--kit", "--from", "--tree",
        "--fewest-turns", "--count", "--workers",
    ),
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
    "--player",
    type=click.Choice(["search", "scripted"], case_sensitive=False),
    default="search",
    help="Who plays: the search, with wishes and re-rolls; or the scripted player, by the screen, "
    "who goes back only when it has lost. Its --rng is sealed unless given.  "
    "[default: search]",
)
@click.option(
    "--rewinds",
    type=click.IntRange(min=0),
    metavar="N",
    help="How often the scripted player may go back.  [default: no limit]",
)
@click.option(
    "--terminal",
    metavar="COMMAND",
    help="Play, by the screen, the game that this command serves. It has the seed, and saves the "
    "run. `savescum terminal` is one.",
)
@binary_option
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
    help="After this long, save the furthest run and give up.  [default: 60, or "
    f"{_SCRIPTED_SECONDS} for the scripted player]",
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
    player: str,
    rewinds: int | None,
    terminal: str | None,
    binary: str | None,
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

    With --binary, which must be a NetHack 3.6, the search is by the screen, and the check is by
    that game's own xlogfile.

    Exits 0 if the goal was reached, 1 if not, and 2 for bad input.
    """
    started = time.perf_counter()
    # Nothing that the search makes is in a cycle. Freezing spares the collection at exit, too.
    gc.disable()
    gc.freeze()
    if not time_limit > 0:
        raise InputError(f"--time-limit must be above 0, not {time_limit:g}")
    by_screen = sight == "screen" or terminal is not None or binary is not None
    conducts, until = parse_conducts(conduct, by_screen=by_screen), parse_destination(until)
    given = {
        "--seed": seed, "--clock": clock, "--from": source, "--out": out, "--tree": tree,
        "--kit": kit_file, "--terminal": terminal, "--count": count, "--binary": binary,
        f"--rng {rng}": rng, f"--player {player}": player, "--conduct": conducts or None,
        "--fewest-turns": fewest_turns or None, "--until": until != _WIN or None,
        "--workers": workers > 1 or None, "--sight memory": sight == "memory" or None,
        "--sight screen": by_screen or None, "--conduct wishless": "wishless" in conducts or None,
    }  # fmt: skip
    _refuse_clashes({name for name, value in given.items() if value is not None})
    if rewind_into and source is None:
        raise InputError("--rewind-into needs --from")
    if player == "scripted":
        from savescum.cli import ascend_scripted  # start-up counts

        run = origin.chosen_run(None, character, seed, rng or "sealed", clock)
        seconds = time_limit if _is_given("time_limit") else _SCRIPTED_SECONDS
        ascend_scripted.ascend(run, until, rewinds, out, started, seconds, as_json=as_json)
    if rewinds is not None:
        raise InputError("--rewinds needs --player scripted")
    parts = Parts(**dict.fromkeys(without, False))
    request = Request(conducts, until, kit_file, by_screen, fewest_turns, tree is not None, parts)
    run = origin.chosen_run(source, character, seed, rng, clock, conducts, by_screen=by_screen)
    check_program_is_named(run, source, binary)
    if binary is not None:
        request, run = _in_a_program(binary, request, run, is_new=source is None)
    if count is not None:
        from savescum.cli import ascend_many  # few ascents need it, and start-up counts

        runs = origin.runs_counting_up(run, count, character)
        most = workers if _is_given("workers") else None
        batch = ascend_many.batch_for(run, request, out, most, count, time_limit, as_json)
        batch.make(runs, started)
    _check_files(run, request, source, out, tree, is_saved_here=terminal is None)
    stop = Stop(started + request.seconds_to_search(time_limit))
    verdict, path, rewound = None, None, 0
    if terminal is not None:
        report, progress = at_a_terminal(terminal, run, request, stop, quiet=as_json)
    else:
        tasks = tasks_after(run, request, stop.deadline, rewind_into=rewind_into)
        report, verdict, rewound, progress = best_checked(tasks, run, workers, stop, out, as_json)
        path = destination.save(report.run, out)
    if tree and report.tree:
        report.tree.save(tree)
    seconds = time.perf_counter() - started
    result = result_of(report, verdict, until, path, seconds, stop.cause, rewound)
    if as_json:
        say(json.dumps(result))
    else:
        progress.say(summary(result, run))
    sys.exit(0 if result["reached"] else 1)


def _is_given(option: str) -> bool:
    source = click.get_current_context().get_parameter_source(option)
    return source is not ParameterSource.DEFAULT


def _refuse_clashes(given: set[str]) -> None:
    for option, others in _CLASHES.items():
        for other in others if option in given else ():
            if other in given:
                raise InputError(f"{option} cannot be used with {other}")


def _in_a_program(name: str, request: Request, run: Run, *, is_new: bool) -> tuple[Request, Run]:
    from savescum.ascent.route import binary_start  # start-up counts

    program = binary_start.winnable_program(name)
    run = binary_start.played_in(program, run) if is_new else run
    return request._replace(program=program), run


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

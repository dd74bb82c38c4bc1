"""`savescum agent`: let a model, or a script, play whole games fairly."""

import functools
import itertools
import json
import statistics
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from savescum.cli import fair_game
from savescum.cli.destination import writable_folder
from savescum.cli.duration import duration
from savescum.cli.options import MOST_WORKERS, number_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import StatusLine
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.support.text import printable

if TYPE_CHECKING:
    from savescum.harness.batch import Job

_MOST_GAMES = 100_000
_OPTIONS = (
    click.option(
        "--base-url",
        metavar="URL",
        help="The address of a server with OpenAI's chat completions API.  [default: "
        "$OPENAI_BASE_URL, or OpenAI]",
    ),
    number_option(
        "--games",
        (1, _MOST_GAMES),
        default=1,
        help="How many games to play.  [default: 1; for supervise, 10,000]",
    ),
    number_option(
        "--workers",
        (1, MOST_WORKERS),
        default=1,
        help="How many games to play at once.  [default: 1]",
    ),
    number_option(
        "--max-turns",
        (1, None),
        default=100_000,
        show_default=True,
        help="Stop a game after this many turns. It is checked between intents.",
    ),
    click.option(
        "--time-limit",
        type=duration,
        help="Stop a game after this long, such as 90s or 2h. The time starts afresh when a "
        "game is resumed.",
    ),
    number_option(
        "--max-tokens",
        (1, None),
        default=10_000_000,
        show_default=True,
        help="The most tokens for one game, prompts and replies together. No request is made "
        "that is estimated to pass it.",
    ),
    number_option(
        "--reply-tokens",
        (1, None),
        default=2000,
        show_default=True,
        help="The most tokens for one reply, reasoning included, so a reasoning model may need "
        "more.",
    ),
)


def batch_options(function: Callable[..., Any]) -> Callable[..., Any]:
    inner = functools.reduce(lambda wrapped, option: option(wrapped), _OPTIONS[::-1], function)
    return fair_game.options(inner)


@click.command("agent")
@batch_options
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    help="Games go in DIR/game-0001, DIR/game-0002 and so on.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object as each game ends.")
@click.pass_context
def command(
    context: click.Context, /, out: str, workers: int, as_json: bool, **choices: Any
) -> None:
    """Play games from the screen alone. With no --model, a scripted strategist plays.

    With --seed N the games have seeds N, N+1 and so on. The same command carries on after a kill.
    The model's key is read from OPENAI_API_KEY.
    """
    from savescum.harness.batch import CRASH_FILE, play_all
    from savescum.harness.record.results import describe

    jobs = planned_jobs(out, **choices)
    interrupt_on_sigterm(context)
    # Or a batch could never succeed again, once its fault is mended.
    sound = [job for job in jobs if not (job.folder / CRASH_FILE).exists()]
    lines = []
    for line in _with_status(play_all(jobs, workers), len(jobs), out):
        lines.append(line)
        words = f"{line['game']}: {describe(line)}{_remark_on_fallbacks([line])}"
        say(json.dumps(line) if as_json else printable(words))
    if len(lines) > 1 and not as_json:
        depths = [line["depth"] for line in lines]
        mean = statistics.fmean(line["progress"] for line in lines)
        say(
            f"{len(lines)} games: median depth {statistics.median(depths):g}, "
            f"best {max(depths)}, mean progress {mean:.1%}{_remark_on_fallbacks(lines)}"
        )
    context.exit(int(any((job.folder / CRASH_FILE).exists() for job in sound)))


def _remark_on_fallbacks(lines: list[dict[str, Any]]) -> str:
    count = sum(line.get("fallbacks", 0) for line in lines)
    return f"; the script chose {count:,} of the steps" if count else ""


def _with_status(lines: Iterator[dict[str, Any]], games: int, out: str) -> Iterator[dict[str, Any]]:
    """The status is cleared before each line is printed."""
    for done in itertools.count():
        with StatusLine(in_pipes=False) as status:
            status.show(f"{done} of {games} games played; to follow them: savescum watch {out}")
            line = next(lines, None)
        if line is None:
            return
        yield line


def planned_jobs(
    out: str,
    *,
    games: int,
    seed: int | None,
    model: str | None,
    base_url: str | None,
    max_turns: int,
    time_limit: float | None,
    max_tokens: int,
    reply_tokens: int,
    **choices: Any,
) -> list["Job"]:
    """Checks all that can be checked before a game is played."""
    from savescum.harness import batch
    from savescum.harness.limits import Limits
    from savescum.harness.record.current import numbered_game
    from savescum.harness.record.folder import is_game
    from savescum.harness.strategist.settings import ModelSettings
    from savescum.nethack.character import matching_characters
    from savescum.runs.run import MAX_SEED

    if seed is not None and seed + games - 1 > MAX_SEED:
        raise InputError(f"{games} games from --seed {seed} would pass the last seed, {MAX_SEED}")
    if model is None and base_url is not None:
        raise InputError("--base-url needs --model, to say which of the server's models plays")
    name = batch.SCRIPTED if model is None else model.strip()
    setup = fair_game.chosen_setup(seed=seed, model=name, **choices)
    settings = None
    if model is not None:
        url = base_url and base_url.strip()
        settings = ModelSettings(
            name=name, base_url=url, game_tokens=max_tokens, reply_tokens=reply_tokens
        )
        settings.check()
    folder = writable_folder(out)
    if is_game(folder):
        raise InputError(f"{out} is one game's folder: give the folder that holds it")
    characters = matching_characters(choices["character"])
    jobs = [
        batch.Job(
            folder=numbered_game(folder, index + 1),
            setup=setup,
            characters=characters,
            seed=None if seed is None else seed + index,
            model=settings,
            limits=Limits(turns=max_turns, seconds=time_limit),
        )
        for index in range(games)
    ]
    for job in jobs:
        batch.check_resumable(job)
    return jobs

"""`savescum evolve status|stop|push|pull`, and what they share with `evolve` itself."""

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from savescum.arena.evolve import report, watch
from savescum.arena.evolve.ledger import Ledger, claim_ledger, read_ledger
from savescum.arena.evolve.lineage import check_git
from savescum.cli import evaluate
from savescum.cli.options import number_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import StatusLine
from savescum.cli.text import say
from savescum.support.executor import Executor, open_executor
from savescum.support.text import printable

_folder = click.argument("folder", metavar="DIR", type=Path)


def as_in_evaluate(*names: str) -> list[click.Parameter]:
    options = {each.name: each for each in evaluate.command.params}
    return [options[name] for name in names]


def show(ledger: Ledger, *, running: bool, as_json: bool) -> None:
    if as_json:
        say(json.dumps(report.as_json(ledger, running)))
    else:
        say("\n".join(map(printable, report.lines(ledger, running))))


@contextlib.contextmanager
def working(
    ledger: Ledger, executor: Executor
) -> Iterator[tuple[watch.Watch, Callable[[str], None]]]:
    """However the work ends, the page then shows what the folder holds."""
    from savescum.arena.evolve.page import PageKeeper, write_page

    interrupt_on_sigterm(click.get_current_context())
    with watch.running(ledger.folder), StatusLine() as line:
        page = PageKeeper(ledger.folder)

        def on_tick() -> None:
            line.show(report.tally(ledger))
            page.refresh()

        clock = watch.Watch(ledger, executor, on_tick)
        try:
            page.refresh()
            yield clock, line.say
        except watch.StoppedError:
            line.say("Stopped: the same command carries on")
        except KeyboardInterrupt:
            line.say("Interrupted: the same command carries on")
            raise
        finally:
            ledger.note(seconds=clock.seconds)
            write_page(read_ledger(ledger.folder), running=False)


@click.command(params=as_in_evaluate("as_json"))
@_folder
def _status(folder: Path, as_json: bool) -> None:
    """Show an evolution's leaders, whether or not it is running."""
    show(read_ledger(folder), running=watch.is_running(folder), as_json=as_json)


@click.command()
@_folder
def _stop(folder: Path) -> None:
    """Stop a running evolution, and wait until it has. To carry on, repeat its command."""
    read_ledger(folder)
    say("Stopped" if watch.stop(folder) else "It is not running")


@click.command()
@_folder
@click.argument("remote")
def _push(folder: Path, remote: str) -> None:
    """Push the five leaders, with their ancestors, to REMOTE: a git URL or path."""
    from savescum.arena.evolve import hub

    check_git()
    say(f"Pushed candidates {', '.join(map(str, hub.push(read_ledger(folder), remote)))}")


@click.command(params=as_in_evaluate("workers", "cluster"))
@_folder
@click.argument("remote")
@number_option("--most", (1, 1000), default=5, help="Import at most this many bots.  [default: 5]")
def _pull(folder: Path, remote: str, most: int, workers: int, cluster: str | None) -> None:
    """Import bots from REMOTE, a git URL or path, and score them.

    This runs other people's code as you.
    """
    from savescum.arena.evolve import hub
    from savescum.arena.evolve.scoring import Scorer

    check_git()
    with (
        claim_ledger(folder) as ledger,
        open_executor(workers, cluster) as executor,
        working(ledger, executor) as (clock, tell),
    ):
        imported = hub.pull(Scorer(ledger, clock, tell), remote, most)
        lines = [f"{each.number}, {report.outcome(each)}. {each.hypothesis}" for each in imported]
        say("\n".join(map(printable, lines)) or "Nothing new to import")


ACTIONS = {"status": _status, "stop": _stop, "push": _push, "pull": _pull}

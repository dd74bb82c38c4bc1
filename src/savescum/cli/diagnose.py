"""`savescum diagnose`: find the fault in a run, and write its report."""

import sys

import click

from savescum.binary.program import find_program
from savescum.cli import options
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.hunt.examine import examine
from savescum.hunt.faults import Kind
from savescum.hunt.plain import Standing, standing_of
from savescum.hunt.properties import Properties
from savescum.hunt.screen import report
from savescum.hunt.screen.elsewhere import try_on
from savescum.hunt.screen.script import Script, script_of
from savescum.hunt.screen.script_file import beside, load_script
from savescum.hunt.screen.shrink import shrink
from savescum.hunt.screen.subject import subject_of
from savescum.hunt.writeup import title_of, write_up
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run, check_program_is_named
from savescum.support.text import printable

_SECONDS_FOR_STEPS = 20


@click.command("diagnose")
@click.argument("path", metavar="RUN")
@options.binary_option
@options.properties_option
def command(path: str, binary: str | None, properties: str | None) -> None:
    """Replay a run under every detector, and report its fault.

    If --binary is not the run's own game, the fault's steps are tried on it.

    Exits 0 if there is none, 1 if there is one, and 2 for bad input.
    """
    run, checked = Run.load(path), Properties.load(properties)
    check_program_is_named(run, path, binary)
    if binary is not None and properties:
        raise InputError("--properties read hidden state, so not with --binary")
    if binary is not None and find_program(binary).sha256 != run.game_hash:
        sys.exit(_try_elsewhere(run, path, binary))
    subject = subject_of(binary)
    failure = subject.examine(run) if binary else examine(run, checked)
    if failure is None:
        say(printable(f"{path}: no fault"))
        return
    if binary or (DEBUG_MODE in run.options and failure.fault.kind is not Kind.PROPERTY):
        failure, standing = subject.confirm(failure) or (failure, Standing.UNCONFIRMED)
        text = report.write_up(binary, failure, standing, script_of(subject, failure), path)
    else:
        text = write_up(failure, standing_of(failure), path, checked)
    say(text, newline=False)
    sys.exit(1)


def _try_elsewhere(run: Run, path: str, binary: str) -> bool:
    """Whether the fault is there."""
    script, other = _script(run, path), subject_of(binary)
    verdict, failures, games, others, doubt = try_on(other, script)
    lines = [
        f"{verdict}: {title_of(script.fault)} ({script.fault.message})",
        f"Its steps give it in {len(failures)} of {games} games of {other.name},",
        f"and in {script.hits} of {script.games} of {script.game}.",
        *(f"    {frame}" for failure in failures[:1] for frame in failure.fault.stack),
    ]
    if others and not failures:
        first = f"{title_of(others[0])} ({others[0].message})"
        lines.append(f"Another fault came in {len(others)} of the games, first: {first}")
    lines += [doubt] if doubt else []
    say("\n".join(map(printable, lines)))
    return bool(failures)


def _script(run: Run, path: str) -> Script:
    if script := load_script(beside(path), run):
        return script
    if run.game:
        raise InputError(
            f"{path} is of {run.game} with the hash {run.game_hash:.12}: to try it on another "
            f"program it needs its own steps in {beside(path)}, which `fuzz` and `shrink` write"
        )
    own = subject_of(None)
    if not (failure := own.examine(run)):
        raise InputError(f"{path}: there is no fault in this run, so no steps to try")
    return script_of(own, shrink(own, failure, _SECONDS_FOR_STEPS, into_debug_mode=True)[-1])

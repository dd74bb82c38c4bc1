"""`savescum shrink`: the shortest run that can be found with the same fault."""

import json
import time
from pathlib import Path

import click

from savescum.cli import destination, options
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import StatusLine
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.hunt.examine import Failure, examine
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.hunt.screen.script import script_of
from savescum.hunt.screen.script_file import beside, encoded
from savescum.hunt.screen.shrink import shrink as shrink_steps
from savescum.hunt.screen.subject import subject_of
from savescum.hunt.screen.triage import best_confirmed
from savescum.hunt.shrink import shrink
from savescum.hunt.writeup import title_of
from savescum.runs.run import Run, check_program_is_named
from savescum.support.files import write_atomically
from savescum.support.text import printable


@click.command("shrink")
@click.argument("path", metavar="RUN")
@click.option("--out", required=True, metavar="FILE", help="Where to save the shorter run.")
@options.time_limit_option(25, "How long to try. It stops sooner if nothing more can be removed.")
@options.binary_option
@click.option(
    "--debug-mode",
    is_flag=True,
    help="Look for steps in debug mode that give the fault in any new game.",
)
@options.properties_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def command(
    *,
    path: str,
    out: str,
    time_limit: float,
    binary: str | None,
    debug_mode: bool,
    properties: str | None,
    as_json: bool,
) -> None:
    """Make a shorter run with the same fault.

    Exits 0 with a result; 2 for bad input or a run with no fault; 130 on Ctrl-C, which keeps the
    shortest run so far.
    """
    interrupt_on_sigterm(click.get_current_context())
    deadline = time.monotonic() + time_limit
    run, checked = Run.load(path), Properties.load(properties)
    destination.check_apart(out, path, properties)
    by_steps = binary is not None or debug_mode
    if by_steps and properties:
        raise InputError("--properties read hidden state, so not with --binary or --debug-mode")
    check_program_is_named(run, path, binary)
    # A pipe cannot take a run back, and has no file beside it.
    is_a_file = Path(out).is_file() or not Path(out).exists()
    if by_steps and is_a_file:
        _check_steps_file(out, path)
    subject = subject_of(binary)
    failure = subject.examine(run) if by_steps else examine(run, checked)
    if failure is None:
        raise InputError(f"{path}: there is no fault in this run, so nothing to shrink it to")
    with StatusLine() as status:

        def keep(better: Failure) -> None:
            if is_a_file:
                better.run.save(out)
            status.show(f"{len(better.run.keys):,} keys")

        keep(failure)
        seconds = deadline - time.monotonic()
        if by_steps:
            found = shrink_steps(subject, failure, seconds, keep, into_debug_mode=debug_mode)
            best, standing = best_confirmed(subject, found) or (failure, Standing.UNCONFIRMED)
        else:
            best, standing = shrink(failure, checked, seconds, keep)
    shortest, fault = best
    shortest.save(out)
    if by_steps and is_a_file:
        write_atomically(beside(out), encoded(script_of(subject, best), shortest))
    result = {
        "file": out, "keys_before": len(run.keys), "keys": len(shortest.keys), "kind": fault.kind,
        "message": fault.message, "standing": standing,
    }  # fmt: skip
    judge = "the plain game" if binary else "plain nle"
    summary = (
        f"{title_of(fault)} ({fault.message}): {len(run.keys):,} keys down to "
        f"{len(shortest.keys):,}, {standing} in {judge}. The run is in {out}"
    )
    say(json.dumps(result) if as_json else printable(summary))


def _check_steps_file(out: str, source: str) -> None:
    steps = beside(out)
    taken = (Path(out), Path(source), beside(source))
    if steps.resolve() in (it.resolve() for it in taken):
        raise InputError(f"--out needs another name: its steps would replace {steps}")
    destination.check(str(steps))

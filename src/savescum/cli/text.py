"""Print to a terminal or a pipe."""

import os
import sys

import click

_losses: list[OSError] = []


def say(text: str, *, err: bool = False, newline: bool = True) -> None:
    """A write that fails does not stop the work. `take_loss` tells of it afterwards."""
    try:
        click.echo(text, err=err, nl=newline)
    except OSError as error:
        # What is still buffered would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
        # A reader that has gone away wanted no more.
        if not err and not isinstance(error, BrokenPipeError):
            _losses.append(error)


def take_loss() -> OSError | None:
    """Why standard output lacks something, whoever wrote it."""
    if sys.stdout and not sys.stdout.closed:
        say("", newline=False)  # to flush it
    return _losses.pop() if _losses else None

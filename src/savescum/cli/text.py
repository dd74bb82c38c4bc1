"""Print to a terminal or a pipe."""

import os
import sys

import click


def say(text: str, *, err: bool = False, newline: bool = True) -> None:
    """A reader that has gone away costs neither the result nor the exit code."""
    try:
        click.echo(text, err=err, nl=newline)
    except OSError:
        # What is still buffered would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())

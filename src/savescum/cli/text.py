"""Show text on a terminal, or in a pipe, safely."""

import os
import sys

import click


def printable(text: str) -> str:
    """One line, with each control character spelled out as an escape such as `\\x1b`."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def say(text: str, *, err: bool = False, newline: bool = True) -> None:
    """A reader that has gone away costs neither the result nor the exit code."""
    try:
        click.echo(text, err=err, nl=newline)
    except OSError:
        # What is still buffered would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())

"""`savescum terminal`: a rewindable terminal for a search that must not know the seed."""

import os
import sys

import click

from savescum.cli import destination
from savescum.errors import InputError, SavescumError
from savescum.runs.run import DEFAULT_CLOCK, MAX_CLOCK, MAX_SEED
from savescum.terminal.server import Server


@click.command("terminal")
@click.argument("out", metavar="RUN")
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    metavar="N",
    help="The game's seed, which is never sent.  [default: random]",
)
@click.option(
    "--clock",
    type=click.IntRange(1, MAX_CLOCK),
    default=DEFAULT_CLOCK,
    metavar="UNIX_TIME",
    help=f"As for ascend.  [default: {DEFAULT_CLOCK}]",
)
def command(out: str, seed: int | None, clock: int) -> None:
    """Serve a game that can be rewound, in lines of JSON on standard input and output.

    It is the other end of `ascend --terminal`. The timeline that the client keeps is saved as
    RUN. Exits 0 once it is saved, 1 if the input ends first, and 2 for bad input.
    """
    destination.check(out)
    if not (sys.stdin and sys.stdout):
        raise InputError("standard input and output must both be open")
    if os.path.realpath(out) == os.path.realpath("/dev/stdout") != os.devnull:
        raise InputError("RUN cannot be standard output: it holds the seed")
    server = Server(out, int.from_bytes(os.urandom(8)) if seed is None else seed, clock)
    if not server.serve(sys.stdin.buffer, sys.stdout.buffer):
        raise SavescumError("the input ended before a timeline was kept")

"""Options that several commands take."""

import math
import os
from collections.abc import Callable
from typing import Any

import click

from savescum.errors import InputError

MOST_WORKERS = 256

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def cores() -> int:
    return min(len(os.sched_getaffinity(0)), MOST_WORKERS)


def number_option(flag: str, limits: tuple[int, int | None], **details: Any) -> Decorator:
    return click.option(flag, type=click.IntRange(*limits), metavar="N", **details)


workers_option = number_option(
    "--workers",
    (1, MOST_WORKERS),
    default=cores,
    help="How many local processes to work in.  [default: one for each core]",
)
properties_option = click.option(
    "--properties",
    metavar="FILE.py",
    help="A Python file of your own checks: functions named `always_...` or `sometimes_...`.",
)
binary_option = click.option(
    "--binary",
    metavar="PROGRAM",
    help="Use this tty NetHack or variant, a path or a name on PATH, in place of nle's build.",
)


def time_limit_option(default: float, meaning: str) -> Decorator:
    return click.option(
        "--time-limit",
        default=float(default),
        callback=_finite_and_positive,
        metavar="SECONDS",
        help=f"{meaning}  [default: {default:g}]",
    )


def _finite_and_positive(_: click.Context, __: click.Parameter, seconds: float) -> float:
    # Not click.FloatRange, which lets NaN through.
    if not 0 < seconds < math.inf:
        raise InputError(f"--time-limit must be finite and above 0, not {seconds:g}")
    return seconds

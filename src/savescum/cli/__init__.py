"""The `savescum` command: one module a subcommand, each with a click command named `command`."""

import gc
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from savescum.cli.long_replays import LongReplays
from savescum.cli.status import INTERRUPTED
from savescum.cli.text import say, take_loss
from savescum.errors import InputError, SavescumError
from savescum.support.replays import watched_by
from savescum.support.text import printable
from savescum.version import VERSION

_JOBS = {
    "Win the game": ("ascend", "verify", "bench", "terminal"),
    "Watch, play and export runs": ("replay", "view", "play", "export"),
    "Hunt bugs": ("fuzz", "diagnose", "shrink", "trace", "diff", "odds", "check-binary"),
    "Let agents play fairly": ("game", "mcp", "watch", "agent", "supervise", "audit", "scenarios"),
    "Evaluate and evolve bots": ("evaluate", "compare", "postmortem", "evolve"),
}
_COMMANDS = tuple(name for names in _JOBS.values() for name in names)
_FAILED, _BAD_INPUT = 1, 2


class _LazyGroup(click.Group):
    """Imports only the command that runs, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}: choose from {', '.join(_COMMANDS)}.")
        # Imports make many objects and next to no garbage.
        gc.disable()
        try:
            module = importlib.import_module(f"savescum.cli.{cmd_name.replace('-', '_')}")
            command: click.Command = module.command
        finally:
            gc.enable()
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        room = formatter.width - width - len("    ")
        for job, names in _JOBS.items():
            summaries = [self.get_command(ctx, name).get_short_help_str(room) for name in names]
            with formatter.section(job):
                formatter.write_dl(
                    list(zip((f"{name:{width}}" for name in names), summaries, strict=True))
                )


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="savescum %(version)s")
@click.pass_context
def _savescum(context: click.Context) -> None:
    """Beat NetHack 3.6.7 by a search that reads hidden state and rewinds."""
    # `play` replays while the game fills the terminal.
    if context.invoked_subcommand != "play":
        context.with_resource(watched_by(LongReplays()))


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit. An expected failure is one line on standard error."""
    status, complaint = _outcome(arguments)
    loss = take_loss()
    # A write to standard output that raised has no file's name, and is the same failure.
    if complaint and not (loss and complaint == loss.strerror):
        _complain(complaint)
    if loss:
        _complain(f"standard output: {loss.strerror}")
    sys.exit(status or (_FAILED if loss else 0))


def _outcome(arguments: Sequence[str] | None) -> tuple[int | str | None, str | None]:
    """The exit code, and what went wrong if that is still to be said."""
    try:
        # click itself exits quietly on a broken pipe.
        return _savescum.main(arguments, prog_name="savescum", standalone_mode=False), None
    except SystemExit as ending:
        return ending.code, None
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _BAD_INPUT, None
    except click.ClickException as error:
        return error.exit_code, " ".join(error.format_message().split())
    except click.Abort:
        return INTERRUPTED, None
    except InputError as error:
        return _BAD_INPUT, str(error)
    except SavescumError as error:
        return _FAILED, str(error)
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        return _FAILED, f"{subject}{error.strerror or error}"


def _complain(message: str) -> None:
    say(f"savescum: {printable(message)}", err=True)

"""Let `kill` clean up as Ctrl-C does."""

import signal

import click


def interrupt_on_sigterm(context: click.Context) -> None:
    """Until the command ends."""
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.call_on_close(lambda: signal.signal(signal.SIGTERM, handler))

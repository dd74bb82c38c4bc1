"""The `--cluster ADDRESS` option, for the commands that run on an executor."""

import re

import click

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-f:]+\]):(\d{1,5})/?", re.ASCII)


def _standard_address(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    match = _ADDRESS.fullmatch(text.strip().lower())
    if not match or not 0 < int(match[3]) < 2**16:
        raise click.BadParameter(f"{text!r:.80} is not an address like tcp://127.0.0.1:8786")
    return f"{match[1] or 'tcp'}://{match[2]}:{match[3]}"


cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    callback=_standard_address,
    help="Run on the Dask scheduler at this address, not in local processes.",
)

"""`savescum check-binary`: whether another NetHack executable repeats and rewinds exactly."""

import json

import click

from savescum.binary.checkup import REQUIRED, Finding, examine
from savescum.binary.host import Host
from savescum.binary.program import find_program
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.text import say
from savescum.support.text import printable

_FAILED = 1
_TITLES = {"impossible": "impossible()", "panic": "panic()"}


@click.command("check-binary")
@click.argument("name", metavar="PROGRAM")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(context: click.Context, name: str, as_json: bool) -> None:
    """Test that a tty NetHack or variant repeats and rewinds.

    It also says what else works with that program. Exits with 1 if it does not repeat, does not
    rewind, or plays one game for every seed, and with 2 if it cannot be run.
    """
    interrupt_on_sigterm(context)
    program, findings = find_program(name), []
    with Host(program) as host:
        game, snapshots = host.game, "fork" if host.forks else "copy"
        if not as_json:
            say(printable(f"{game}: {program.path}, SHA-256 {program.sha256:.12}"))
        for finding in examine(host):
            findings.append(finding)
            if not as_json:
                say(printable(_line(finding)))
    failed = [it.name for it in findings if it.name in REQUIRED and not it.passed]
    if as_json:
        checks = {it.name: {"passed": it.passed, "detail": it.detail} for it in findings}
        facts = {"game": game, "game_hash": program.sha256, "path": str(program.path)}
        say(json.dumps(facts | {"usable": not failed, "snapshots": snapshots, "checks": checks}))
    else:
        say(f"  {'snapshots':<13} by {snapshots}")
        say("Runs of this program cannot be trusted." if failed else "It repeats and rewinds.")
    context.exit(_FAILED if failed else 0)


def _line(finding: Finding) -> str:
    title = _TITLES.get(finding.name, finding.name.replace("_", " "))
    verdict = "yes" if finding.passed else "NO" if finding.name in REQUIRED else "no"
    return f"  {title:<13} {verdict:<4} {finding.detail}".rstrip()

"""What the tests of the agent harness share."""

import hashlib
import json
import subprocess
import sys

import pytest
from games import environment

from savescum.agent.backends.installation import on_search_path

BINARY = on_search_path("nethack-console")
needs_binary = pytest.mark.skipif(BINARY is None, reason="needs Debian's nethack-console")
on_both_backends = pytest.mark.parametrize(
    "binary", [pytest.param(None, id="engine"), pytest.param(BINARY, id="pty", marks=needs_binary)]
)
SAVESCUM = [sys.executable, "-m", "savescum"]


def command(home, *arguments, **variables):
    """In a process of its own, with `home` for its working folder and its state."""
    return subprocess.run(
        [*SAVESCUM, *map(str, arguments)],
        cwd=home,
        env=environment(XDG_STATE_HOME=str(home), **variables),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def events(folder, kind=None):
    lines = (folder / "trail.jsonl").read_text().splitlines()
    return [event for event in map(json.loads, lines) if kind in (None, event["kind"])]


def forge(folder, forged):
    """Write a trail with a sound chain, by the rule in docs/audit.md."""
    previous, lines = "0" * 64, []
    for number, event in enumerate(forged):
        fields = {name: value for name, value in event.items() if name != "hash"}
        body = json.dumps(fields | {"n": number, "prev": previous})[:-1]
        previous = hashlib.sha256(body.encode()).hexdigest()
        lines.append(f'{body},"hash":"{previous}"}}\n')
    (folder / "trail.jsonl").write_text("".join(lines))
    (folder / "memory.json").unlink(missing_ok=True)

"""What the tests of the agent harness share."""

import contextlib
import functools
import hashlib
import json
import subprocess
import sys

import commands
import pytest
from games import environment

from savescum.fair.pilot import OPTIONS
from savescum.harness.backends.installation import on_search_path
from savescum.harness.record.folder import Setup, create_game
from savescum.harness.serving.seat import Seat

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


@pytest.fixture(name="savescum")
def in_process(capsys, monkeypatch, tmp_path):
    """Runs a command line in `tmp_path`, for its exit code, output and error output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    for name in ("SAVESCUM_GAME", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return functools.partial(commands.savescum, capsys)


def new_game(folder, *calls, seed=3, **setup):
    """A game in `folder`, after some calls such as `("keys", "s")`."""
    usual = {"model": "m", "purpose": "analysis", "character": "val-dwa-law-fem"}
    create_game(folder, Setup(**usual | setup, options=OPTIONS), seed)
    play(folder, *calls)
    return folder


def play(folder, *calls):
    with contextlib.closing(Seat(folder)) as seat:
        return [seat.call(*call) for call in calls]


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

"""Replays in plain nle: their verdicts, and the processes that give them."""

import contextlib
import dataclasses
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from clusters import wait_until

from savescum.errors import InputError, SavescumError
from savescum.runs.check import process as replay_process
from savescum.runs.check.verdict import judge, logged
from savescum.runs.run import Run
from savescum.verify import Verdict, Verifier, verify

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = [json.loads(line) for line in (SAMPLES / "expected.jsonl").read_text().splitlines()]
RUN = Run(seed=1, character="val-dwa-law-fem", options=("!legacy", "pettype:none"), keys="\x1bss")
DEBUG = RUN.replace(options=(*RUN.options, "playmode:debug"))


@pytest.fixture
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The folder in which replays make their own."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def processes_in(folder: Path) -> list[Path]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(process)
    return found


def libraries_in(folder: Path) -> str:
    return "".join((process / "maps").read_text() for process in processes_in(folder))


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_each_sample_gets_the_expected_verdict(expected: dict[str, Any]) -> None:
    verdict = verify(Run.load(SAMPLES / expected["file"]))
    assert {"file": expected["file"]} | verdict.as_json() == expected


def test_asking_for_the_screen_does_not_change_the_game() -> None:
    plain, drawn = verify(RUN), verify(RUN, screen=True)
    assert dataclasses.replace(drawn, screen=None) == plain
    assert drawn.screen is not None
    assert [len(row) for row in drawn.screen] == [80] * 24
    assert drawn.screen[22].startswith("Agent the Stripling")


def test_keys_after_the_end_are_not_pressed() -> None:
    run = Run.load(SAMPLES / "debug-ascension.json")
    verdict = verify(run.replace(keys=run.keys + "sss"))
    assert (verdict.over, verdict.keys - verdict.pressed) == (True, 3)


def test_a_panic_is_reported_with_its_message() -> None:
    assert verify(DEBUG.replace(keys="\x1b#panic\ny")).as_json() == {
        "ascended": False,
        "error": "the game panicked: Crash test.",
        "panic": "Crash test.",
    }


def test_a_complaint_in_the_panic_log_is_no_panic() -> None:
    log = "3.6.7 20231121 120000 1000 -: impossible no panic here\n"
    assert (logged(log, "panic"), logged(log * 2, "impossible")) == ((), ("no panic here",))


def test_a_crash_is_an_error(scratch: Path) -> None:
    # One explosion sets off the next, a stack frame deeper each time (mon.c: corpse_chance).
    spores = "\x07gas spore\n\x1b" * 200
    keys = "\x1b" + spores + ("Fh" + " " * 300) * 3
    verdict = verify(DEBUG.replace(keys=keys))
    assert verdict == Verdict(error="the game crashed with signal 11")
    assert not any(scratch.iterdir())


def test_a_timeout_is_an_error() -> None:
    verdict = verify(RUN.replace(keys="\x1b" * 5_000_000), time_limit=0.001)
    assert verdict == Verdict(error="the replay did not finish in 0.001 seconds")
    with pytest.raises(InputError, match="time limit"):
        verify(RUN, time_limit=0)


def test_an_option_value_that_the_game_refuses_is_an_error() -> None:
    assert "bad option value" in str(verify(RUN.replace(options=["pettype:zebra"])).error)


def test_another_version_of_nle_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "nle").mkdir()
    (tmp_path / "nle" / "__init__.py").touch()
    (tmp_path / "nle" / "version.py").write_text("__version__ = '1.2.0'")
    monkeypatch.syspath_prepend(tmp_path)
    # More keys than a pipe holds, so that the request meets a child that has gone.
    with pytest.raises(SavescumError, match=r"needs nle 1\.3\.0, found 1\.2\.0"):
        verify(RUN.replace(keys="s" * 200_000))


WINNING_LOG = {
    "role": "Val", "race": "Dwa", "align0": "Law", "gender0": "Fem", "death": "ascended",
    "conduct": "0x8", "achieve": "0x11ff", "flags": "0x4",
}  # fmt: skip


@pytest.mark.parametrize(
    ("log", "replay", "run", "wins"),
    [
        ({}, {}, RUN, True),
        ({"death": "escaped"}, {}, RUN, False),
        ({"achieve": "0x10ff"}, {}, RUN, False),
        ({"flags": "0x5"}, {}, RUN, False),
        ({"flags": "0x6"}, {}, RUN, False),
        ({"race": "Hum"}, {}, RUN, False),
        ({}, {"over": False}, RUN, False),
        ({}, {"pressed": 2}, RUN, False),
        ({}, {}, DEBUG, False),
        ({}, {}, RUN.replace(reseed=[[0, 1]]), False),
    ],
)
def test_what_a_win_takes(
    log: dict[str, str], replay: dict[str, Any], run: Run, wins: bool
) -> None:
    line = "\t".join(f"{name}={value}" for name, value in (WINNING_LOG | log).items()) + "\n"
    replayed = dataclasses.replace(Verdict(keys=3, pressed=3, over=True), **replay)
    verdict = judge(run, replayed, line)
    assert verdict.ascended is wins
    assert verdict.conducts == ("atheist", "blind")


def test_a_verifier_can_be_asked_again_and_leaves_nothing(scratch: Path) -> None:
    with Verifier() as waiting:
        first = waiting.verify(RUN)
        assert waiting.verify(RUN.replace(seed=2)).rng_digest != first.rng_digest
        assert waiting.verify(RUN) == first
    assert not any(scratch.iterdir())
    assert not processes_in(scratch)


def test_the_child_holds_neither_the_engine_nor_numpy(scratch: Path) -> None:
    with Verifier():
        wait_until(lambda: "_pynethack" in libraries_in(scratch))
        assert "_native" not in libraries_in(scratch)
        assert "numpy" not in libraries_in(scratch)
    assert not any(scratch.iterdir())
    assert not processes_in(scratch)


PARENT = """
import sys, time
from savescum.engine.run import Run
from savescum.verify import Verifier
try:
    with Verifier() as verifier:
        if sys.argv[1] == "replaying":
            verifier.verify(Run(seed=1, character="val-dwa-law-fem", keys="\\x1b" * 10**7))
        time.sleep(600)
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
@pytest.mark.parametrize(
    ("phase", "sign"), [("waiting", "_pynethack"), ("replaying", "libnethack")]
)
def test_nothing_outlives_the_parent(scratch: Path, blow: int, phase: str, sign: str) -> None:
    command = [sys.executable, "-c", PARENT, phase]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as parent:
        try:
            wait_until(lambda: sign in libraries_in(scratch))
        finally:
            os.killpg(parent.pid, blow)
        assert parent.communicate()[1] == b""
    wait_until(lambda: not any(scratch.iterdir()) and not processes_in(scratch))


def test_an_install_path_may_hold_spaces_and_colons(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    expected = verify(RUN)
    moved = shutil.copytree(replay_process._FOLDER, tmp_path / "my games: old")
    monkeypatch.setattr(replay_process, "_FOLDER", moved)
    assert expected.error is None
    assert verify(RUN) == expected


@pytest.mark.parametrize(
    "guesses",
    [
        pytest.param(lambda run: [run.replace(keys=run.keys[:n]) for n in (9, 700)], id="right"),
        pytest.param(lambda run: [run], id="whole"),
        pytest.param(lambda run: [run.replace(keys=run.keys[:700] + "\x1b20s")], id="wrong keys"),
        pytest.param(lambda run: [run.replace(seed=run.seed + 1, keys="")], id="wrong seed"),
    ],
)
def test_warming_up_never_changes_the_verdict(guesses) -> None:
    run = Run.load(SAMPLES / "stock-val.json")
    with Verifier() as warmed:
        for guess in guesses(run):
            warmed.warm_up(guess)
        assert warmed.verify(run) == verify(run)

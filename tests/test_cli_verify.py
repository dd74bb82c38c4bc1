"""`savescum verify`, and what all commands share."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from savescum.errors import InputError, SavescumError
from savescum.runs.run import Run
from savescum.verify import Verdict
from savescum.version import VERSION

SAMPLES = Path(__file__).parent / "samples"
DEATH = str(SAMPLES / "stock-val.json")
WIN = Verdict(ascended=True, pressed=9000, turns=2100, death="ascended", conducts=("vegan",))

Command = Callable[..., tuple[int, str, str]]


def test_json_is_one_line_a_run_even_for_bad_files(savescum: Command, tmp_path: Path) -> None:
    absent = tmp_path / "absent.json"
    status, out, err = savescum("verify", "--json", absent, DEATH)
    bad, good = map(json.loads, out.splitlines())
    assert (status, err) == (2, "")
    assert bad == {
        "file": str(absent),
        "ascended": False,
        "error": "cannot be read: No such file or directory",
    }
    assert (good["file"], good["death"]) == (DEATH, "killed by a raven")


@pytest.mark.parametrize(
    ("sample", "more_keys", "reason"),
    [
        ("stock-val", "", "killed by a raven (val-dwa-law-fem, stock, turn 2,888, 3,446 keys)"),
        ("sealed-mon", "", "the game is not over"),
        ("debug-ascension", "", "ascended, but in debug mode"),
        ("stock-val", "sss", "killed by a raven"),
    ],
)
def test_a_run_that_is_no_win_says_why(
    savescum: Command, tmp_path: Path, sample: str, more_keys: str, reason: str
) -> None:
    run, path = Run.load(SAMPLES / f"{sample}.json"), tmp_path / "run.json"
    run.replace(keys=run.keys + more_keys).save(path)
    status, out, _ = savescum("verify", path)
    assert status == 1
    assert out.startswith(f"{path}: no win: {reason}")


def test_a_panic_is_called_a_panic(savescum: Command, tmp_path: Path) -> None:
    path = tmp_path / "run.json"
    Run.load(SAMPLES / "debug-ascension.json").replace(keys="\x1b#panic\ny").save(path)
    assert savescum("verify", path) == (1, f"{path}: no win: the game panicked: Crash test.\n", "")


def test_exit_is_zero_only_if_all_win(savescum: Command, monkeypatch: pytest.MonkeyPatch) -> None:
    verdicts = iter([WIN, WIN, Verdict(), WIN])
    monkeypatch.setattr("savescum.cli.verify.verify", lambda run: next(verdicts))
    line = f"{DEATH}: ascended (val-dwa-law-fem, stock, turn 2,100, 9,000 keys); conducts: vegan\n"
    assert savescum("verify", DEATH, DEATH) == (0, line * 2, "")
    assert savescum("verify", DEATH, DEATH)[0] == 1


def test_escapes_never_reach_the_terminal(
    savescum: Command, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("savescum.cli.verify.verify", lambda run: Verdict(death="by \x9b2J\n"))
    _, out, err = savescum("verify", DEATH, tmp_path / "\x1b]0;title\x07\n\udcff")
    assert r"by \x9b2J\n" in out
    assert r"\x1b]0;title\x07\n\udcff" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify"], "Missing argument"),
        (["verify", "--jsno", DEATH], "--jsno"),
        (["verfy"], "choose from ascend, verify, bench, terminal, replay"),
    ],
)
def test_a_usage_error_is_one_line(savescum: Command, arguments: list[str], cause: str) -> None:
    status, out, err = savescum(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InputError("bad\nseed"), 2, "savescum: bad\\nseed\n"),
        (SavescumError("wrong build"), 1, "savescum: wrong build\n"),
        (OSError(28, "No space left", "run.json"), 1, "savescum: run.json: No space left\n"),
        (KeyboardInterrupt(), 130, "\n"),
    ],
)
def test_a_failure_has_no_traceback(
    savescum: Command,
    monkeypatch: pytest.MonkeyPatch,
    error: BaseException,
    status: int,
    message: str,
) -> None:
    def fail(run: Run) -> Verdict:
        raise error

    monkeypatch.setattr("savescum.cli.verify.verify", fail)
    assert savescum("verify", DEATH) == (status, "", message)


def test_a_closed_pipe_is_quiet() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "-m", "savescum", "verify", DEATH]
        finished = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (finished.returncode, finished.stderr) == (1, b"")


def test_version(savescum: Command) -> None:
    assert savescum("--version") == (0, f"savescum {VERSION}\n", "")

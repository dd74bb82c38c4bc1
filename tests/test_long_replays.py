"""A long replay says how far it has got, and keeps to a time limit."""

import re

import pytest
from games import ESC, QUIET, run_python

from savescum import Run, goals
from savescum.runs.run import MAX_KEYS

RUN = Run(seed=1, character="val-dwa-law-fem", options=QUIET, keys=ESC * 5000)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RUN.save("run.json")


@pytest.mark.parametrize(
    "command",
    [
        "verify run.json",
        "replay run.json",
        "diagnose run.json",
        "view run.json --out page.html",
        "export run.json --format ttyrec --out a.ttyrec",
    ],
)
def test_only_a_long_replay_shows_progress_in_a_log(savescum, monkeypatch, command):
    monkeypatch.setattr("savescum.cli.long_replays._SECONDS_BETWEEN_LINES", 3600)
    status, said, errors = savescum(*command.split())
    assert "replayed" not in errors
    monkeypatch.setattr("savescum.cli.long_replays._SECONDS_BETWEEN_LINES", 0)
    *result, errors = savescum(*command.split())
    assert result == [status, said]
    assert re.search(r"^replayed 4,096 of 5,000 keys in \d+ s$", errors, re.MULTILINE)


def ascend_from(run):
    run.save("run.json")
    script = """
        from savescum.ascent.route import start
        from savescum.cli import main
        start._LEAST_REPLAY_SECONDS = 0
        main(["ascend", "--from=run.json", "--time-limit=1e-9"])
    """
    result = run_python(script, text=True)
    return result.returncode, result.stderr


def test_the_time_limit_of_ascend_covers_the_replay():
    errors = "savescum: out of time after replaying 256 of the run's 5,000 keys\n"
    assert ascend_from(RUN) == (1, errors)


def test_a_run_with_no_room_for_more_keys_is_refused_before_its_replay():
    status, errors = ascend_from(RUN.replace(keys=ESC * (MAX_KEYS - 1)))
    assert (status, "run.json has 9,999,999 keys" in errors) == (2, True)


def test_the_time_limit_of_solve_covers_the_replay(monkeypatch):
    monkeypatch.setattr("savescum.ascent.route.start._LEAST_REPLAY_SECONDS", 0)
    with pytest.raises(goals.Stalled, match="after replaying 256 of") as caught:
        goals.solve(RUN, tactics=[], value=lambda _: 0, done=lambda _: False, time_limit=1e-9)
    assert caught.value.run == RUN

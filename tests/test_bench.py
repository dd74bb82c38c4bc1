"""`savescum bench`: its statistics, its journal, and the real command."""

import contextlib
import dataclasses
import functools
import json
import math
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from clusters import running_cluster

from savescum.ascent.route.plan import MILESTONES
from savescum.bench import runner, tables, yardstick
from savescum.bench.journal import Journal, open_journal
from savescum.bench.report import Times, WorstRole, summarize
from savescum.bench.settings import Settings, standard_spelling
from savescum.bench.trial import Trial
from savescum.errors import InputError, SavescumError
from savescum.runs.run import DEFAULT_CLOCK, MAX_SEED, Run
from savescum.support import children
from savescum.support.estimates import median, p90, wilson_interval
from savescum.support.executor import Done

BENCH = [sys.executable, "-m", "savescum", "bench", "--yardstick-steps=100"]
HOPELESS = "--time-limit=1e-9"


def settings(**changes):
    usual = Settings(
        characters=["val-dwa-law-fem"], rng=["stock"], seeds=4, first_seed=0, time_limit=60.0,
        workers=1, conducts=[], clock=DEFAULT_CLOCK, without=[], jobs=1, yardstick_steps=100,
        version="0",
    )  # fmt: skip
    return dataclasses.replace(usual, **changes)


def trial_of(case, seconds):
    """A win, or with no seconds a failure."""
    common = case._asdict() | {"peak_megabytes": 50.0 + case.seed, "turns": 2000 + case.seed}
    if seconds is None:
        return Trial(**common, seconds=60.0, stalled_at="quest", stall="died (3)")
    return Trial(
        **common, seconds=float(seconds), run_hash=str(case), keys_tried=1000 * seconds,
        search_seconds=seconds / 2, replay_seconds=0.25, milestone_seconds={"wishes": seconds / 10},
    )  # fmt: skip


def sit(journal, times, before=2.0, after=None):
    journal.begin_sitting(before)
    for case, seconds in zip(journal.cases_left, times, strict=False):
        journal.add(trial_of(case, seconds))
    if after:
        journal.end_sitting(after)
    return journal


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class InThisProcess(list):
    """An executor whose tasks see what a test has patched."""

    slots = 1

    def submit(self, function, argument):
        self.append(Done(argument, function(argument)))

    def next_done(self, timeout):
        return self.pop(0)


@pytest.fixture
def bench(savescum, monkeypatch):
    """Runs the command in this process, with a yardstick of 2 s that costs nothing."""
    monkeypatch.setattr(yardstick, "measure", lambda steps: 2.0)
    executor = contextlib.nullcontext(InThisProcess())
    monkeypatch.setattr("savescum.cli.bench.open_executor", lambda *_: executor)
    return functools.partial(savescum, "bench")


@pytest.fixture
def replace_children(monkeypatch):
    """Has every child process run the given code, and lists what each was asked to do."""

    def replace(code):
        asked = []

        def start(module, arguments, errors):
            asked.append(arguments)
            command = [sys.executable, "-c", code]
            return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, process_group=0)

        monkeypatch.setattr(children, "start_module", start)
        return asked

    return replace


@pytest.mark.parametrize(
    ("wins", "trials", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718)),
     (20, 20, (0.8389, 1))],
)  # fmt: skip
def test_wilson_interval(wins, trials, interval):
    assert wilson_interval(wins, trials) == pytest.approx(interval, abs=5e-5)


def test_quantiles_with_failures():
    assert (median([4, 1, 2, math.inf]), p90(range(1, 121))) == (3, 108)
    assert p90([*range(1, 10), math.inf]) == 9
    assert p90([*range(1, 9), math.inf, math.inf]) is None
    assert median([1, math.inf]) is median([]) is p90([]) is None


def test_cases_are_interleaved_and_distinct():
    cases = settings(characters=["kni", "kni-mal", "wiz"], rng=["stock", "sealed"], seeds=2).cases()
    assert [(case.seed, case.character[:3], case.rng) for case in cases[:4]] == [
        (0, role, rng) for role in ("kni", "wiz") for rng in ("stock", "sealed")
    ]
    assert len(cases) == len(set(cases)) == 10


def test_spellings_of_a_character_agree():
    spellings = map(standard_spelling, ["Wizard", "Val Dwa", "any"])
    assert list(spellings) == ["wiz", "val-dwa-law-fem", "random"]


def test_a_failure_counts_as_infinite():
    report = summarize(sit(Journal(settings()), [1, 2, None, 4], before=1.0, after=3.0))
    (row,) = report.rows
    assert (row.wins, row.n, row.keys_tried, row.turns) == (3, 4, 2000, 2001)
    assert row.seconds == Times(median=3, p90=None, fastest=1, wins_median=2, wins_p90=4)
    assert row.yardsticks == Times(median=1.5, p90=None, fastest=0.5, wins_median=1, wins_p90=2)
    assert (row.search_to_replay, row.peak_megabytes) == (4, 53)
    assert row.milestones["wishes"].median == 0.2
    text = "\n".join(tables.text_lines(report))
    assert re.search(r"val stock +3\.00 +inf +1\.00 +2\.00 +4\.00", text)
    assert "seed 2, stock: quest, on turn 2002; died (3)" in text
    assert "2.00 s (1.00 before, 3.00 after)" in text


def test_each_sitting_has_its_own_yardstick():
    journal = sit(sit(Journal(settings()), [1, 1], before=2.0), [5, 5], before=9.0, after=11.0)
    assert summarize(journal).rows[0].yardsticks == Times(*[0.5] * 5)


def test_roles_together_and_the_worst():
    report = summarize(sit(Journal(settings(characters=["wiz", "mon"], seeds=2)), [6, 1, 6, 2]))
    assert [(row.role, row.n) for row in report.rows] == [("mon", 2), ("wiz", 2), ("all", 4)]
    assert report.worst_roles == [WorstRole("stock", "wiz", 1.5)]
    assert tables.markdown_lines(report)[2:] == [
        "| Role | stock |",
        "| --- | --- |",
        "| Wizard | 100.0%, 6.00, 6.00 |",
        "| Monk | 100.0%, 1.50, 2.00 |",
        "| All | 100.0%, 4.00, 6.00 |",
    ]


def test_the_signature_depends_on_the_wins_and_not_on_order_or_time():
    backwards = sit(Journal(settings()), [])
    for case in reversed(backwards.cases_left):
        backwards.add(trial_of(case, 9))
    same, other = (sit(Journal(settings()), [1, 2, 3, last]) for last in (4, None))
    assert summarize(backwards).signature == summarize(same).signature != summarize(other).signature


def written_journal():
    with open_journal("journal", settings(), any_seed=False) as journal:
        sit(journal, [1, None])
    return Path("journal")


def test_a_journal_cut_at_any_byte_carries_on():
    path = written_journal()
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        with open_journal("journal", settings(), any_seed=False) as journal:
            assert len(journal.trials) == max(0, whole[:length].count(b"\n") - 2)
            sit(journal, [1] * 4)
        with open_journal("journal", settings(first_seed=99), any_seed=True) as journal:
            assert [trial.seed for trial in journal.trials] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"savescum_bench": 1', '"savescum_bench": 3', "format 3, newer than 2"),
        ('"time_limit": 60.0', '"time_limit": 5.0', "time limit 5.0, not 60.0"),
        ('"first_seed": 0', '"first_seed": 7', "first seed 7, not 0"),
        ("savescum_bench", "format", "not a journal"),
        ('"settings"', '"other"', "line 1 .* damaged"),
        ('"before": 2.0', '"before": 0.0', "line 2 .* damaged"),
        ('"seconds": 1.0', '"seconds": "1"', "line 3 .* damaged"),
        ('"seconds": 1.0', '"seconds": 1', "line 3 .* damaged"),
        (', "stall": null', "", "line 3 .* damaged"),
        ('"stall": null', '"stall": null, "novel": 1', "line 3 .* damaged"),
        ('"seed": 1', '"seed": 0', "line 4 .* damaged"),
    ],
)
def test_a_journal_is_refused_by_name_and_left_alone(old, new, complaint):
    path = written_journal()
    path.write_text(text := path.read_text().replace(old, new) + '{"torn')
    with (
        pytest.raises(InputError, match=f"^journal: .*{complaint}"),
        open_journal("journal", settings(), any_seed=False),
    ):
        pass
    assert path.read_text() == text


def test_a_journal_serves_one_bench_at_a_time(bench):
    with open_journal("journal", settings(), any_seed=False):
        status, _, err = bench("--resume=journal")
    assert (status, err) == (2, "savescum: journal: another bench is using this journal\n")


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--character=orc valkyrie", "no character"),
        ("--rng=stock,lucky", "lucky"),
        ("--rng=,", "--rng"),
        ("--seeds=0", "--seeds"),
        (f"--first-seed={MAX_SEED}", "last seed"),
        ("--time-limit=nan", "--time-limit"),
        ("--time-limit=inf", "--time-limit"),
        ("--conduct=tidy", "tidy"),
        ("--without=luck", "--without"),
        ("--cluster=nowhere", "not an address"),
        ("--plot=plot.png", ".svg"),
        ("--plot=absent/plot.svg", "folder"),
        ("--plot=plot.svg", "savescum[plot]"),
        ("--resume=.", "regular file"),
        ("--resume=absent/journal", "No such file"),
        ("--runs=/dev/null", "cannot keep the runs"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(bench, monkeypatch, option, complaint):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, out, err = bench("--table", option)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("code", "stalled_at", "stall"),
    [
        ("raise KeyError(7)", "crash", "exit code 1: KeyError: 7"),
        ("import os; os.kill(os.getpid(), 9)", "crash", "signal 9"),
        ("import signal; signal.pause()", "hang", "killed 0 s after its time limit"),
    ],
)
def test_a_crash_or_hang_is_a_failure(
    bench, replace_children, monkeypatch, code, stalled_at, stall
):
    replace_children(code)
    if stalled_at == "hang":
        monkeypatch.setattr("savescum.bench.trial._GRACE_SECONDS", 0)
    status, out, _ = bench("--seeds=2", "--rng=stock", "--jobs=2", HOPELESS, "--json")
    report = json.loads(out)
    assert (status, report["rows"][0]["wins"], report["rows"][0]["n"]) == (0, 0, 2)
    stalls = [(each["stalled_at"], each["stall"]) for each in report["failures"]]
    assert stalls == [(stalled_at, stall)] * 2


def test_options_are_passed_on(bench, replace_children):
    asked = replace_children("")
    options = ["--workers=2", "--clock=5", "--conduct=vegan", "--without=pruning", "--rng=sealed"]
    bench(*options, "--seeds=1", "--first-seed=8", "--time-limit=7")
    assert {*options, "--seed=8", "--time-limit=7.0"} <= set(*asked)


def test_a_failed_yardstick_says_why(replace_children):
    replace_children("raise SystemExit('no nle')")
    with pytest.raises(SavescumError, match="yardstick: exit code 1: no nle"):
        yardstick.measure(1)


def test_the_table_resumes_from_its_own_journal(bench, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(runner, "complete", lambda journal, *_: sit(journal, [1] * 1440))
        _, first, err = bench("--table")
    assert "bench-table.jsonl" in err
    assert "| Role | stock | tempered | sealed |" in first
    roles = re.findall(r"^\| (\w+) \| 100", first, re.MULTILINE)
    assert roles == ["Valkyrie", "Monk", "Tourist", "Wizard", "All"]
    assert first.count("120/120") == 12
    monkeypatch.setattr(children, "start_module", None)
    monkeypatch.setattr(yardstick, "measure", None)
    assert bench("--table", "--plot=plot.svg")[:2] == (0, first)
    labels = set(ElementTree.parse("plot.svg").getroot().itertext())
    assert {f"{rng}: 480 of 480" for rng in ("stock", "tempered", "sealed")} <= labels


def test_real_wins_have_one_signature_whatever_the_jobs(bench):
    options = ["--seeds=1", "--first-seed=1", "--json"]
    report = json.loads(bench(*options, "--runs=kept")[1])
    assert [(row["rng"], row["wins"]) for row in report["rows"]] == [("stock", 1), ("tempered", 1)]
    for row in report["rows"]:
        assert tuple(row["milestones"]) == MILESTONES
        assert sum(each["median"] for each in row["milestones"].values()) < row["seconds"]["median"]
        assert min(row["peak_megabytes"], row["search_to_replay"], row["keys_tried"]) > 0
        assert Run.load(f"kept/val-dwa-law-fem-1-{row['rng']}.json").rng == row["rng"]
    assert json.loads(bench(*options, "--jobs=2")[1])["signature"] == report["signature"]
    assert [path.name for path in Path().iterdir()] == ["kept"]


def test_a_cluster_gives_the_same_wins_and_sends_back_the_runs(tmp_path_factory):
    def report(*options):
        command = [*BENCH, "--seeds=1", "--first-seed=1", "--json", *options]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        remote = report("--runs=remote", f"--cluster= {cluster.address.upper()}")
    local = report("--runs=local")
    assert (remote["settings"]["jobs"], local["settings"]["jobs"]) == (2, 1)
    assert remote["signature"] == local["signature"]
    runs = [
        {path.name: path.read_bytes() for path in Path(name).iterdir()}
        for name in ("remote", "local")
    ]
    assert len(runs[0]) == 2
    assert runs[0] == runs[1]


def test_a_journal_keeps_its_jobs_when_the_cluster_has_shrunk():
    written_journal()
    with open_journal("journal", settings(jobs=9), any_seed=False, any_jobs=True) as journal:
        assert journal.settings.jobs == 1


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_carries_on(interruption, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [*BENCH, "--seeds=4", HOPELESS, "--resume=journal", "--json"]
    path = Path("journal")
    path.touch()
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        # A shell's background job ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as first:
        while path.read_text().count("\n") < 3 and first.poll() is None:
            time.sleep(0.01)
        first.send_signal(interruption)
        out, _ = first.communicate()
    kept = path.read_text().rpartition("\n")[0]
    if interruption == signal.SIGINT:
        assert first.returncode == 130
        assert 0 < json.loads(out)["done"] < 8

    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert path.read_text().startswith(kept)
    seed = report["settings"]["first_seed"]
    assert [(each["seed"], each["rng"]) for each in report["failures"]] == [
        (seed + step, rng) for step in range(4) for rng in ("stock", "tempered")
    ]
    # Where a trial stalls depends on the seed that was drawn: one move can pass a milestone.
    unbroken = [*BENCH, "--seeds=4", HOPELESS, f"--first-seed={seed}", "--json"]
    expected = json.loads(subprocess.run(unbroken, stdout=subprocess.PIPE, check=True).stdout)
    stalls = [each["stalled_at"] for each in report["failures"]]
    assert stalls == [each["stalled_at"] for each in expected["failures"]]
    assert set(stalls) <= set(MILESTONES[:2])
    assert [row["seconds"]["median"] for row in report["rows"]] == [None, None]
    cut_short, whole = report["yardsticks"]
    assert cut_short["after"] is None
    assert whole["mean"] == pytest.approx((whole["before"] + whole["after"]) / 2, abs=1e-3)

"""`savescum fuzz`, with real workers."""

import json
import random
import re
import shlex
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from clusters import running_cluster, wait_until
from commands import savescum
from games import DEBUG, ESC, PANIC, environment
from job_pages import layout_faults, opened

from savescum import Game, Run
from savescum.ascent.route import start
from savescum.ascent.route.errands import run_errand
from savescum.ascent.tactics.reroller import Reroller
from savescum.engine import timeline
from savescum.engine.probes import Probe, probing
from savescum.engine.reads import form_of
from savescum.engine.views.prompt import status_of
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.fuzz import campaign, situations, wishes
from savescum.hunt.fuzz.hands import Hands
from savescum.hunt.fuzz.rounds import Harvest
from savescum.hunt.fuzz.store import Listed, Progress, open_store
from savescum.state import Trouble
from savescum.support.executor import Done, open_executor
from savescum.verify import verify

EXAMPLES = Path(__file__).absolute().parent.parent / "examples/findings"
PROPERTIES = """
def always_turn_one(state):
    return state.hero.turn == 1
def sometimes_alive(state):
    return state.hero.hit_points > 0
def sometimes_immortal(state):
    return state.hero.max_hit_points > 10**6
"""


def fuzz(capsys, folder, *flags):
    arguments = "--out", folder, "--time-limit", 0.5, "--workers", 1, "--seed", 1, "--json"
    status, out, error = savescum(capsys, "fuzz", *arguments, *flags)
    assert status == 0, error
    assert "bug in savescum" not in error
    return json.loads(out)


def test_a_campaign_finds_shrinks_reports_and_resumes(browser, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (mine := Path("my rules.py")).write_text(PROPERTIES)
    first = fuzz(capsys, "out", "--properties", mine)
    (finding,) = (it for it in first["findings"] if "always_turn_one" in it["cause"])
    assert finding["standing"] == "silent"
    assert Game.from_run(Run.load(finding["file"])).state.hero.turn > 1
    report = Path(finding["file"]).with_suffix(".md").read_text()
    command = shlex.split(re.search("^    savescum (.*)", report, re.MULTILINE)[1])
    assert savescum(capsys, *command)[:2] == (1, report)
    assert "sometimes_immortal" in first["never_met"]
    table = opened(browser, first["report"]).inner_text("#sometimes")
    assert "sometimes_immortal\tnever met" in table
    second = fuzz(capsys, "out")
    assert opened(browser, second["report"]).inner_text("#sometimes") == table
    assert second["never_met"] == first["never_met"]
    assert 500 < first["functions"] <= second["functions"] < first["all_functions"]
    assert second["commands"] >= first["commands"]
    assert second["seconds"] > first["seconds"]
    assert finding["cause"] in [it["cause"] for it in second["findings"]]


def test_a_fault_in_a_given_run_is_a_finding(capsys, tmp_path):
    Run(character="val-dwa-law-fem", seed=1, options=DEBUG, keys=ESC + "hjs" + PANIC).save(
        given := tmp_path / "given.json"
    )
    Game(seed=2).to_run().save(other := tmp_path / "other.json")
    result = fuzz(capsys, tmp_path / "out", "--from", *[other] * 5, given)
    (finding,) = (it for it in result["findings"] if it["message"] == "Crash test.")
    assert verify(Run.load(finding["file"])).panic == "Crash test."


def test_a_cluster_fuzzes_with_files_that_only_the_client_has(
    browser, capsys, tmp_path, tmp_path_factory, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(PROPERTIES)
    Run(character="val-dwa-law-fem", seed=1, options=DEBUG, keys=ESC + PANIC).save("given.json")
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        flags = "--cluster", cluster.address, "--properties", "mine.py"
        first = fuzz(capsys, "out", *flags, "--from", "given.json")
        cluster.workers[0].kill()
        # These rounds begin from the corpus of the first command.
        second = fuzz(capsys, "out", *flags)
    (finding,) = (it for it in second["findings"] if it["message"] == "Crash test.")
    assert verify(Run.load(finding["file"])).panic == "Crash test."
    assert 500 < first["functions"] <= second["functions"]
    with open_store(tmp_path / "out") as store:
        assert len(store.history()) >= 2  # a round for each command, however slow the machine
        assert len(store.reached()) == second["blocks"]
    assert_shows(opened(browser, second["report"]), second)


def assert_shows(page, result):
    assert page.inner_text("#stage").startswith("Ended")
    assert page.inner_text("#faults") == str(len(result["findings"]))
    assert page.inner_text("#functions") == f"{result['functions'] / result['all_functions']:.1%}"
    links = {link.get_attribute("href") for link in page.locator("#findings a").all()}
    files = {str(Path(result["report"]).parent / link) for link in links}
    assert files >= {it["file"] for it in result["findings"]}
    assert all(Path(file).is_file() for file in files)
    assert layout_faults(page) == []


def test_several_workers_fill_one_page(browser, capsys, tmp_path):
    given = [*EXAMPLES.glob("panic-[gt]*.json"), *EXAMPLES.glob("impossible-[es][ae]*.json")]
    result = fuzz(capsys, tmp_path, "--workers", 2, "--from", *given)
    assert {Path(it["file"]).name for it in result["findings"]} >= {it.name for it in given}
    assert_shows(page := opened(browser, result["report"]), result)
    assert "panic" not in page.locator("#unreached li").all_inner_texts()


def news_of(folder, seconds, wrap=lambda executor: executor, wanted="", **settings):
    """Up to the first finding with the wanted words."""
    news = []
    with open_executor(1) as executor, open_store(folder) as store:
        settings = campaign.Settings(1, seconds, **settings)
        for each in filter(None, campaign.Campaign(store, wrap(executor), settings).run()):
            news.append(each)
            if isinstance(each, Listed) and wanted in each.message:
                break
    return news


def test_a_hang_waits_on_the_page_and_is_confirmed_at_the_real_limit(
    browser, capsys, tmp_path, monkeypatch
):
    (hang,) = EXAMPLES.glob("hang-*.json")
    # Its replay outlasts these commands, so they fuzz nothing and can see it in no other way.
    flags = "--out", tmp_path, "--time-limit", 0.1, "--workers", 1, "--from", hang
    summary = savescum(capsys, "fuzz", *flags)[1]
    assert "run this again with a --time-limit of over 40 s: hang" in summary
    result = fuzz(capsys, tmp_path, *flags)
    assert result["unexamined"] == ["hang: the game stopped asking for input"]
    page = opened(browser, result["report"])
    assert "stopped asking for input\t2,264\ta --time-limit" in page.inner_text("#suspects")
    assert layout_faults(page) == []
    monkeypatch.setattr(campaign, "_SHRINK_SECONDS", 0)
    (listed,) = news_of(tmp_path, 41)
    assert (listed.file, listed.standing, listed.sightings) == (f"findings/{hang.name}", "shown", 1)


def suspect_in(folder, kind, template, keys):
    fault = Fault(kind, template, template, pressed=len(keys))
    run = Run(character="val-dwa-law-fem", seed=1, options=DEBUG, keys=keys)
    harvest = Harvest(suspects={fault.cause: Failure(run, fault)}, sightings={fault.cause: 1})
    with open_store(folder) as store:
        store.add_round(harvest, Progress())
    return fault.cause


def test_a_broken_property_waits_for_its_file(capsys, tmp_path):
    cause = suspect_in(tmp_path, Kind.PROPERTY, "always_turn_one", ESC + "s")
    assert cause in fuzz(capsys, tmp_path)["unexamined"]


def test_a_seeming_hang_that_ends_in_a_panic_is_found_as_that(tmp_path):
    suspect_in(tmp_path, Kind.HANG, "no end", ESC + PANIC)
    assert [each.message for each in news_of(tmp_path, 41)] == ["Crash test."]


class LosesItsFirstTask:
    slots = 1

    def __init__(self, executor):
        self.submit, self._executor, self._has_lost = executor.submit, executor, False

    def next_done(self, timeout):
        done = self._executor.next_done(timeout)
        if done and not self._has_lost:
            self._has_lost = True
            return Done(done.argument, None, "it died")
        return done


def test_a_lost_task_loses_no_suspect(tmp_path):
    cause = suspect_in(tmp_path, Kind.PANIC, "Crash test.", ESC + PANIC)
    assert news_of(tmp_path, 0.1, LosesItsFirstTask)[0] == campaign.Lost("it died")
    with open_store(tmp_path) as store:
        assert cause in [fault.cause for _, fault in store.suspects()]


def test_a_lost_task_loses_no_given_run(tmp_path):
    sound = Run(character="val-dwa-law-fem", seed=1, options=DEBUG, keys=ESC)
    given = [sound.replace(keys=ESC + PANIC), *[sound] * 5]
    # Debug mode is so fragile that the fuzzer may find something else first.
    lost, *_, listed = news_of(tmp_path, 0.1, LosesItsFirstTask, "Crash test.", given=given)
    assert (lost.reason, listed.message) == ("it died", "Crash test.")


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_campaign_keeps_its_rounds(blow, capsys, tmp_path):
    command = [sys.executable, "-m", "savescum", "fuzz", "--out", tmp_path, "--workers", "1"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, env=environment(), preexec_fn=restore) as running:  # noqa: PLW1509
        try:
            wait_until(lambda: blocks_in(tmp_path))
            assert ">Running, as of" in (tmp_path / "report.html").read_text()
            status, _, error = savescum(capsys, "fuzz", "--out", tmp_path)
        finally:
            running.send_signal(blow)
    assert status == 2
    assert "another savescum" in error
    assert running.returncode == (-blow if blow == signal.SIGKILL else 130)
    stage = ">Running" if blow == signal.SIGKILL else ">Stopped early"
    assert stage in (tmp_path / "report.html").read_text()
    kept = blocks_in(tmp_path)
    assert fuzz(capsys, tmp_path)["blocks"] == blocks_in(tmp_path) >= kept > 0


def blocks_in(folder):
    try:
        database = sqlite3.connect(f"file:{folder}/campaign.sqlite?mode=ro", uri=True)
        return database.execute("SELECT count(*) FROM reached").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def test_the_page_lists_findings_and_functions_as_text(browser, capsys, tmp_path):
    markup = "always_<img src=x onerror=alert(1)>"
    (mine := tmp_path / "mine.py").write_text(f"globals()[{markup!r}] = lambda state: False")
    result = fuzz(capsys, tmp_path / "out", "--properties", mine)
    page = browser.new_page()
    page.goto(f"file://{result['report']}")
    assert markup in page.inner_text("#findings")
    assert page.locator("img").count() == 0
    assert page.locator("#unreached li").count() == result["all_functions"] - result["functions"]
    assert "dosave" in page.inner_text("#unreached")
    assert page.locator("polyline.functions").bounding_box()["height"] > 20


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out full", "holds other files"),
        ("--out full/file", "not a folder"),
        ("--out new --from none.json", "none.json: cannot be read"),
        ("--out new stray.json", "run files follow --from"),
        ("--out new --time-limit 0", "above 0"),
        ("--out new --workers 0", "--workers"),
        ("--out newer", "format 3 is newer"),
        ("--out broken", "not a database"),
    ],
)
def test_bad_input(flags, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("full", "newer", "broken"):
        (tmp_path / name).mkdir()
    (tmp_path / "full/file").touch()
    (tmp_path / "broken/campaign.sqlite").write_text("some text " * 50)
    sqlite3.connect("newer/campaign.sqlite").executescript(
        "PRAGMA user_version=3;CREATE TABLE a(b)"
    )
    status, _, error = savescum(capsys, "fuzz", *flags.split())
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error
    assert not (tmp_path / "new").exists()


class Unwatched:
    def after_command(self, view):
        if status_of(view.snapshot).prompt:
            raise EOFError

    def at_question(self, machine, rules):
        pass


@pytest.fixture(scope="module")
def wishing():
    run = start.new_run("val-dwa-law-fem", 7, "tempered", 1700568000, frozenset())
    return run_errand(start.situation_after(run, frozenset()), situations.HARDY, Reroller())


@pytest.mark.parametrize(
    ("build", "holds"),
    [
        (wishes.polymorph, lambda view: view.hero.troubles & Trouble.POLYMORPHED),
        (wishes.be_punished, lambda view: view.hero.troubles & Trouble.PUNISHED),
        (wishes.be_engulfed, lambda view: view.hero.troubles & Trouble.ENGULFED),
        (wishes.ride, lambda view: form_of(view.snapshot).riding),
        (situations.go_to_any_level, lambda view: view.hero.depth > 20),
        (
            lambda hands: (situations.go_to_any_level(hands), situations.go_shopping(hands)),
            lambda view: view.tile(view.hero.square).shop,
        ),
    ],
)
def test_situations_are_built_in_normal_play(build, holds, wishing):
    for seed in range(200):
        hands = Hands(wishing, random.Random(seed), Unwatched())
        try:
            with probing(Probe.ALARMS):
                build(hands)
        except EOFError:
            continue
        if holds(hands.view):
            break
    assert holds(hands.view)
    run = timeline.run_to(hands.view.snapshot)
    assert Game.from_run(run).state.hero == hands.view.hero
    assert verify(run).turns == hands.view.hero.turn

"""`savescum evolve`, on real games with a small bot whose score depends on one number."""

import contextlib
import json
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import commands
import msgspec
import numpy as np
import pytest
from bots import write_bot
from clusters import is_alive, running_cluster, wait_until
from job_pages import layout_faults, opened
from playwright.sync_api import expect

from savescum import Run
from savescum.arena.bots import Bot, BotFile
from savescum.arena.evolve import drawings, numbers, report, tuner
from savescum.arena.evolve.islands import Islands
from savescum.arena.evolve.ledger import read_ledger
from savescum.arena.evolve.lineage import Lineage
from savescum.arena.evolve.records import Candidate, Fate, Score
from savescum.arena.store import read_result
from savescum.fair.scripted import TUNABLES, Tunable

DECLARATION = """
import json
TUNABLES = [("levels", 1, 0, 4), ("unused", 0.5, 0.0, 1.0)]
LEVELS = json.load(open("settings.json")).get("levels", 1)
"""
# An archeologist digs down to a depth of LEVELS + 1, or tries to, and quits.
DIGS = """
if self.step == 1:
    pick = next(i for i, name in enumerate(observation["inv_strs"]) if b"pick" in bytes(name))
    self.keys = "\\x1bhj" + f"\\x1ba{chr(observation['inv_letters'][pick])}>  \\x1b" * 2 * LEVELS
if self.step <= len(self.keys) and observation["blstats"][12] <= LEVELS:
    return KEYS[self.keys[self.step - 1]]
return KEYS["\\x1b\\x1b\\xf1y "[self.step % 5]]
"""
SMALL = ["--objective=role:arc", "--games=2", "--screen-games=2", "--final-games=2", "--workers=1"]
MARKUP = "</script><img src=x onerror=alert(1)> $(touch pwned) \x1b[31m"
MUTATOR = f"""
import os, pathlib, shutil, sys, time
number, write = int(os.environ["SAVESCUM_CANDIDATE"]), lambda p, t: pathlib.Path(p).write_text(t)
assert sys.stdin.read() == open(os.environ["SAVESCUM_BRIEF"]).read()
if number == 1:
    sys.exit("no credit left")
elif number == 3:
    write("bot.py", "def (")
elif number == 4:
    write("settings.json", '{{"levels": 4}}')
    write(os.environ["SAVESCUM_HYPOTHESIS"], {MARKUP!r})
elif number == 5:
    shutil.rmtree(os.getcwd())
elif number == 6:
    write("settings.json", '{{"levels": 3}}')
    print("thinking\\nDig less")
"""


def digger(folder, **settings):
    write_bot(folder, DIGS, DECLARATION)
    (folder / "settings.json").write_text(json.dumps(settings))
    return folder


def status_of(*arguments):
    return commands.status_of("evolve", *arguments)


def git(repository, *arguments):
    return Lineage(Path(repository)).text(*arguments)


def games_in(folder):
    return {
        str(path.parent.relative_to(folder)): read_result(path.parent).games
        for path in Path(folder).glob("candidates/*/*/results.sqlite")
    }


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    digger(tmp_path / "bot")


@pytest.fixture
def evolve(capsys):
    return lambda *arguments: (status_of(*arguments), *capsys.readouterr())


def spoil_git(folder, patch):
    (folder / "hooks").mkdir()
    for name in ("pre-push", "reference-transaction"):
        (folder / "hooks" / name).write_text(
            '#!/bin/sh\ncase "$GIT_DIR" in *lineage*) exit 1; esac'
        )
        (folder / "hooks" / name).chmod(0o755)
    (folder / "ignore").write_text("*\n")
    (folder / ".gitconfig").write_text(
        f"[core]\nautocrlf=true\nexcludesFile={folder}/ignore\nhooksPath={folder}/hooks\n"
        "[commit]\ngpgSign=true\n[tag]\ngpgSign=true\n[push]\ngpgSign=true\n[user]\n"
        "useConfigOnly=true\n[i18n]\ncommitEncoding=UTF-16\n[safe]\nbareRepository=explicit\n"
    )
    patch.setenv("HOME", str(folder))
    patch.setenv("GIT_OBJECT_DIRECTORY", str(folder / "nowhere"))
    patch.setenv("GIT_DEFAULT_HASH", "sha256")


@pytest.fixture(scope="module")
def bred(tmp_path_factory):
    """An evolution whose mutator does each thing that a mutator can, under a hostile git."""
    folder = tmp_path_factory.mktemp("bred")
    digger(folder / "bot", levels=0)
    (folder / "my mutator.py").write_text(MUTATOR)
    (folder / "recipe.md").write_bytes(b"\xef\xbb\xbfDig.\r\nDeeper.\r\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        spoil_git(folder, patch)
        options = ["--mutator", f"{sys.executable} 'my mutator.py'", "--recipe=recipe.md"]
        assert status_of("bot", *options, "--out=out", "--candidates=6", "--islands=5", *SMALL) == 0
    return folder / "out"


def test_each_fault_of_a_mutator_costs_one_candidate(bred):
    candidates = read_ledger(bred).candidates
    assert [each.fate for each in candidates] == [
        "scored", "mutator-failed", "unchanged", "broken", "scored", "mutator-failed", "scored",
    ]  # fmt: skip
    assert candidates[1].detail == "exit code 1: no credit left"
    assert "SyntaxError" in candidates[3].detail
    assert not (bred / "candidates/3/full").exists()
    assert candidates[6].hypothesis == "Dig less"


def test_the_brief_has_the_recipe_scores_and_past_hypotheses(bred):
    brief = (bred / "candidates/6/brief.md").read_text()
    assert "## Strategy\n\nDig.\nDeeper.\n\n" in brief
    assert f"{read_ledger(bred).candidates[0].score.rating:.2f}" in brief
    assert "seed 1: quit on turn" in brief
    assert "onerror=alert(1)> $(touch pwned) \\x1b[31m => rated" in brief


def test_each_candidate_is_one_commit_with_its_record(bred):
    ledger, repository = read_ledger(bred), bred / "lineage.git"
    commits = git(repository, "rev-list", "--all").split()
    assert sorted(commits) == sorted(each.commit for each in ledger.candidates)
    record = json.loads(git(repository, "log", "-1", "--format=%b", "candidates/4"))
    assert (record["hypothesis"], record["recipe"]) == (MARKUP, "Dig.\nDeeper.")
    assert record["mutator"].endswith(" 'my mutator.py'")
    result = read_result(bred / "candidates/4/full")
    assert record["objective_digest"] == result.suite.digest
    assert record["full"]["rating"] == result.rating.value
    assert git(repository, "rev-parse", "candidates/4^") == ledger.candidates[0].commit
    git(repository, "fsck", "--strict")
    subprocess.run(["git", "clone", "--quiet", repository, "clone"], check=True)
    assert Bot.load("clone").files == Bot.load(bred / "champion-1").files


def test_the_gain_is_measured_on_seeds_that_chose_nothing(bred, capsys):
    verdict, seeds = read_ledger(bred).verdict, {}
    for place, games in games_in(bred).items():
        seeds.setdefault(Path(place).name, set()).update(game.seed for game in games)
    assert len(seeds) == 4
    assert len(set().union(*seeds.values())) == sum(map(len, seeds.values()))
    assert verdict.gain.value > 0
    folders = [str(bred / f"candidates/{number}/final-1") for number in (verdict.champion, 0)]
    assert commands.status_of("compare", *folders, "--replay", "--json") == 0
    assert json.loads(capsys.readouterr().out)["difference"]["rating"] == verdict.gain._asdict()


def test_any_file_survives_the_repository():
    names = ['a "b"\n\\', "d/\udcff", "é/run"]
    files = tuple(BotFile(name, b"\r\n\0" * n, n == 2) for n, name in enumerate(names))
    lineage = Lineage(Path("lineage.git"))
    lineage.prepare()
    lineage.store([BotFile("old", b"", False)])
    (lineage.path / "refs/draft.lock").touch()
    lineage.prepare()
    assert lineage.files(lineage.store(files)) == files


def test_the_page_plays_each_best_game_offline(bred, browser):
    address = Path(shutil.copy(bred / "index.html", "alone.html")).absolute().as_uri()
    errors, requests = [], []
    page = browser.new_page(offline=True)
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    expect(page.locator("#leaderboard")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("#archive figure")).to_have_count(5)
    expect(page.locator("#lineage circle")).to_have_count(7)
    expect(page.locator("#leaderboard button")).to_have_count(3)
    for row in page.locator("#leaderboard tbody tr").all():
        games = read_result(bred / f"candidates/{row.locator('a').inner_text()}/full").games
        best = max(games, key=lambda game: game.points)
        row.locator("button").click()
        frame = page.frame_locator("iframe")
        expect(frame.locator("#subtitle")).to_contain_text(f"Seed {best.seed}", timeout=60_000)
        expect(frame.locator("#totals dd").last).to_have_text(str(best.depth), timeout=60_000)
    assert (errors, requests) == ([], [address])


def assert_shows(page, folder):
    ledger = read_ledger(Path(folder))
    assert page.inner_text("#stage").startswith("Ended")
    assert page.locator("#lineage circle").count() == len(ledger.candidates)
    marked = page.locator("td:has(mark)").all_inner_texts()
    assert marked == [f"{ledger.verdict.champion} champion"] * 2
    assert layout_faults(page) == []


def test_the_page_of_a_mutator_command_marks_the_champion_and_fits(bred, browser):
    assert_shows(page := opened(browser, bred / "index.html"), bred)
    assert "exit code 1: no credit left" in page.inner_text("#lineage")


def test_a_long_line_of_equal_ratings_has_no_labels_on_top_of_each_other(bred, browser):
    line = [scored(number, 5.0, parents=[number - 1]) for number in range(1000, 1200)]
    page = opened(browser, bred / "index.html")
    tree = drawings.family_tree(line, champion=1199)
    page.locator("#lineage svg").first.evaluate("(old, tree) => old.outerHTML = tree", tree)
    assert "1199" in page.locator("#lineage text").all_text_contents()
    assert layout_faults(page) == []


def test_bots_that_play_alike_have_one_place_in_the_finals(evolve, browser):
    digger(Path("bot"), levels=0)
    mutator = (
        'echo "{\\"levels\\": $((2 + $SAVESCUM_CANDIDATE / 3 * 2))}" >settings.json; '
        'echo "# $SAVESCUM_CANDIDATE" >>bot.py'
    )
    options = ["--mutator", mutator, "--out=out", "--candidates=3", *SMALL, "--workers=2"]
    assert evolve("bot", *options)[0] == 0
    ledger = read_ledger(Path("out"))
    assert len(ledger.having(Fate.SCORED)) == 4
    assert sorted(ledger.verdict.finalists) == [1, 3]
    assert_shows(opened(browser, "out/index.html"), "out")


def test_a_young_or_stopped_evolution_has_a_page(evolve, browser):
    write_bot(Path("bot"), "time.sleep(999)", "import time")
    command = [sys.executable, "-m", "savescum", "evolve", "bot", "--mutator=true", "--out=out"]
    with subprocess.Popen([*command, *SMALL]) as process:
        try:
            wait_until(Path("out/index.html").exists)
            assert opened(browser, "out/index.html").inner_text("#stage").startswith("Running")
            assert evolve("stop", "out")[0] == process.wait() == 0
        finally:
            process.terminate()
    page = opened(browser, "out/index.html")
    assert page.inner_text("#stage").startswith("Stopped early")
    assert page.inner_text("#lineage tbody").split()[:3] == ["0", "all", "waiting"]
    assert layout_faults(page) == []
    assert "stopped, not running" in evolve("status", "out")[1]


def test_every_candidate_plays_by_the_named_table_of_actions(evolve):
    write_bot(Path("bot"), "return [36, 79, 113][self.step - 1]")
    options = ["bot", "--mutator=echo >>bot.py", "--candidates=1", "--out=out", *SMALL]
    assert evolve(*options, "--action-table=2021")[0] == 0
    runs = list(Path("out/candidates").glob("*/*/runs/*.json"))
    assert {path.parts[2] for path in runs} == {"0", "1"}
    assert {Run.load(path).keys[-2:] for path in runs} == {"\x1bx"}
    assert "the 113 actions" in Path("out/candidates/1/brief.md").read_text()
    status, _, complaint = evolve(*options)
    assert (status, "action table 2021, not current" in complaint) == (2, True)


def test_a_printed_rating_is_never_below_what_a_rating_can_be(bred):
    candidate = read_ledger(bred).candidates[0]
    candidate.full = msgspec.structs.replace(candidate.score, rating=5.0, low=-20.0, high=30.0)
    assert report.outcome(candidate) == "rated 5.00 (-1.00 to 30.00)"


def forge(repository, name, entries, record):
    lineage = Lineage(Path(repository))
    blob = lineage.git("hash-object", "-w", "--stdin", given=name.encode()).decode().strip()
    listing = "".join(f"{mode} blob {blob}\t{path}\n" for mode, path in entries)
    tree = lineage.git("mktree", given=listing.encode()).decode().strip()
    lineage.commit(f"refs/heads/savescum/{'f' * 12}/{name}", tree, [], f"A\n\n{record}", 1)


def test_pull_checks_and_scores_what_push_shared(bred, evolve, tmp_path, monkeypatch):
    Lineage(Path("hub.git")).prepare()
    spoil_git(tmp_path, monkeypatch)
    assert evolve("push", bred, "hub.git")[0] == 0
    ours = ["bot", "--out=ours", "--mutator=true", "--seed=50", "--islands=1", *SMALL]
    assert evolve(*ours, "--candidates=1")[0] == 0
    digest = read_ledger(Path("ours")).settings.full.digest
    boast = {"format": 1, "objective_digest": digest, "full": {"rating": 999}, "hypothesis": "Wins"}
    plain = [("100644", "bot.py")]
    forge("hub.git", "1", plain, json.dumps(boast))
    forge("hub.git", "2", [("120000", "bot.py")], json.dumps(boast))
    forge("hub.git", "3", [*plain, ("100644", ".profile")], json.dumps(boast))
    forge("hub.git", "4", plain, json.dumps(boast | {"format": 2}))
    forge("hub.git", "5", plain, "[]")

    status, _, errors = evolve("pull", "ours", "hub.git", "--workers=1")
    assert status == 0
    for cause in ("is a link", "is no name", "format 2 is newer", "holds no record"):
        assert cause in errors
    liar, *honest = read_ledger(Path("ours")).candidates[2:]
    assert (liar.fate, liar.full) == (Fate.BROKEN, None)
    assert [each.score.digest for each in honest] == [digest] * 2
    theirs = read_ledger(bred).candidates
    origins = {git("ours/lineage.git", "rev-parse", f"{each.commit}^") for each in honest}
    assert origins == {theirs[4].commit, theirs[6].commit}
    assert evolve("pull", "ours", "hub.git", "--workers=1")[1] == "Nothing new to import\n"

    assert evolve(*ours, "--candidates=4")[0] == 0
    parents = {number for each in read_ledger(Path("ours")).candidates for number in each.parents}
    assert parents & {each.number for each in honest}
    assert liar.number not in parents
    status, _, errors = evolve("push", "ours", "missing.git")
    assert (status, errors.count("\n")) == (1, 1)


def test_a_worse_child_gets_no_full_evaluation(evolve):
    digger(Path("bot"), levels=4)
    worse = """--mutator=echo '{"levels": 0}' >settings.json"""
    assert evolve("bot", worse, "--out=out", "--candidates=1", *SMALL, "--screen-games=6")[0] == 0
    assert read_ledger(Path("out")).candidates[1].fate is Fate.SCREENED_OUT
    assert not Path("out/candidates/1/full").exists()


def test_a_mutator_that_hangs_is_ended_and_one_that_always_fails_is_given_up(evolve):
    options = ["--out=out", "--islands=12", *SMALL]
    status, _, errors = evolve("bot", "--mutator=sleep 999", "--mutator-time=0.1", *options)
    assert status == 1
    assert errors.endswith("the mutator failed 12 times in a row: it took over 0.1 s\n")


def test_after_a_kill_and_a_stop_it_ends_as_if_undisturbed(evolve, tmp_path):
    script = (
        f"if [ $SAVESCUM_CANDIDATE = 3 ] && [ -e {tmp_path}/hang ]; then "
        f"sleep 999 & echo $! >{tmp_path}/pid; wait; fi; "
        'echo "{\\"levels\\": $SAVESCUM_CANDIDATE}" >settings.json'
    )
    options = ["bot", "--mutator", script, "--candidates=3", *SMALL]

    def hung():
        Path("pid").write_text("")
        process = subprocess.Popen(
            [sys.executable, "-m", "savescum", "evolve", *options, "--out=a"]
        )
        wait_until(lambda: Path("pid").read_text().endswith("\n"))
        wait_until(lambda: read_ledger(Path("a")).candidates[2].tree)
        return process, int(Path("pid").read_text())

    Path("hang").touch()
    process, sleeper = hung()
    assert json.loads(evolve("status", "a", "--json")[1])["running"]
    assert "another savescum" in evolve(*options, "--out=a")[2]
    process.send_signal(signal.SIGKILL)
    process.wait()
    wait_until(lambda: not is_alive(sleeper))
    assert "not running" in evolve("status", "a")[1]
    process, sleeper = hung()
    assert evolve("stop", "a")[:2] == (0, "Stopped\n")
    assert process.wait() == 0
    wait_until(lambda: not is_alive(sleeper))

    Path("hang").unlink()
    assert evolve(*options, "--out=a")[0] == evolve(*options, "--out=b")[0] == 0
    assert games_in("a") == games_in("b")
    before = read_ledger(Path("a"))
    assert before.verdict.gain == read_ledger(Path("b")).verdict.gain
    for more_time in ([], ["--time-limit=2h"]):
        status, _, errors = evolve(*options, "--out=a", *more_time)
        assert (status, "It has already ended" in errors) == (0, True)
    assert read_ledger(Path("a")).verdicts == before.verdicts

    # As if killed between a candidate's commit and its row.
    with contextlib.closing(sqlite3.connect("a/evolution.sqlite")) as database, database:
        database.execute(
            "UPDATE candidates SET value = json_set(value, '$.fate', 'waiting', '$.commit', '', "
            "'$.full', NULL) WHERE number = 3"
        )
    assert evolve(*options, "--out=a")[0] == 0
    assert read_ledger(Path("a")).candidates == before.candidates
    assert git("a/lineage.git", "rev-list", "--all", "--count") == "4"


def test_the_built_in_mutator_breeds_the_same_on_a_cluster(evolve, browser, tmp_path):
    (tmp_path / "cluster").mkdir()
    options = ["bot", "--candidates=3", *SMALL]
    with running_cluster(tmp_path / "cluster", workers=1) as cluster:
        assert evolve(*options, "--out=there", "--cluster", cluster.address)[0] == 0
    assert_shows(opened(browser, "there/index.html"), "there")
    assert evolve(*options, "--out=bot/here")[0] == 0
    assert games_in("there") == games_in("bot/here")
    assert all(each.numbers for each in read_ledger(Path("there")).candidates[1:])

    assert evolve("bot", "--candidates=4", *SMALL, "--out=bot/here")[0] == 0
    first, second = read_ledger(Path("bot/here")).verdicts
    assert first.final[0].digest != second.final[0].digest
    assert "games 2, not 3" in evolve(*options, "--out=there", "--games=3")[2]


def test_tuning_that_alters_no_game_gets_no_full_evaluation(evolve):
    write_bot(Path("bot"), DIGS, "LEVELS, TUNABLES = 1, [('unused', 0.5, 0.0, 1.0)]")
    options = ["bot", "--out=out", "--candidates=2", "--islands=1", *SMALL]
    status, _, errors = evolve(*options)
    assert (status, "already ended" in errors) == (0, False)
    children = read_ledger(Path("out")).candidates[1:]
    assert [(each.detail, each.full) for each in children] == [("it plays as 0 does", None)] * 2
    _, report, errors = evolve(*options)
    assert "It has already ended" in errors
    assert "There is no champion: no child was scored." in report


def test_the_built_in_bot_declares_the_strategists_numbers():
    assert numbers.read_declaration(Bot.load("scripted")) == TUNABLES


def scored(number, rating, *, experience=1.0, **fields):
    score = Score(
        digest="", games=20, failed=0, rating=rating, low=None, high=None, variance=64.0,
        depth=1.0, experience=experience, turns=100.0, seconds=1.0,
    )  # fmt: skip
    fields = {"round": number} | fields
    return Candidate(number=number, created=0, fate=Fate.SCORED, full=score, commit="c", **fields)


def test_the_tuner_finds_the_numbers_that_matter_through_noise():
    declared = [Tunable(f"n{index}", 5, 0, 10) for index in range(12)]
    chance, history = np.random.default_rng(0), [scored(0, 0.0)]
    for number in range(1, 50):
        # Always from the root, so that only the model can steer.
        values = tuner.propose(declared, history[:1], history, chance)
        assert all(type(value) is int and 0 <= value <= 10 for value in values.values())
        rating = values["n0"] - values["n1"] + chance.normal(0, 8 / 20**0.5)
        history.append(scored(number, rating, numbers=values))
    assert np.mean([each.numbers["n0"] - each.numbers["n1"] for each in history[-20:]]) > 2
    assert len({tuple(each.numbers.values()) for each in history}) == len(history)


def test_an_island_keeps_the_best_of_each_cell_and_sends_its_best_on():
    candidates = [scored(0, 1.0), scored(1, 5.0, island=0), scored(2, 4.0, island=0)]
    candidates.append(scored(3, 0.5, island=0, experience=7.0))
    islands = Islands(3, candidates)

    def members(islands):
        return [sorted(each.number for each in islands.elites(n).values()) for n in range(3)]

    assert members(islands) == [[1, 3], [0], [0]]
    assert {islands.choose_parents(0, random.Random(n))[0] for n in range(60)} == {1, 3}
    candidates.append(scored(4, 0.0, island=2))
    assert members(islands) == members(Islands(3, candidates)) == [[1, 3], [1, 3], [0]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bot --mutator=./missing.sh", "there is no file './missing.sh'"),
        ("bot --mutator=no-such-agent", "there is no command 'no-such-agent'"),
        ("bot --mutator=(", "yntax error"),
        ("bot --mutator=", "is empty"),
        ("bot --recipe=r.md", "needs --mutator"),
        ("bot --mutator=true --recipe=/dev/zero", "at most 64 KiB"),
        ("bot --time-limit=nan", "not a duration"),
        ("bot --objective=role:cook", "cook"),
        ("plain", "declares no TUNABLES"),
        ("odd", "(name, default, lowest, highest)"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(evolve, arguments, cause):
    write_bot(Path("plain"), "return 0")
    write_bot(Path("odd"), "return 0", "TUNABLES = [('a', 5, 0, 1)]")
    status, _, errors = evolve(*arguments.split(), "--out=out", "--workers=1")
    assert (status, errors.count("\n")) == (2, 1)
    assert cause in errors
    assert not Path("out").exists()


@pytest.mark.parametrize("action", ["status bot", "stop bot", "push bot hub", "pull bot hub"])
def test_an_action_needs_an_evolutions_folder(evolve, action):
    message = "savescum: bot: not a folder that savescum evolve wrote\n"
    assert evolve(*action.split()) == (2, "", message)
    assert sorted(path.name for path in Path("bot").iterdir()) == ["bot.py", "settings.json"]

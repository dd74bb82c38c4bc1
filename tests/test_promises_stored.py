"""What users stored with the first release opens whole. See released/README.md."""

import base64
import json
import pickle
import re
import shutil
import subprocess
import tarfile
import zlib
from pathlib import Path

import gymnasium
import pytest
from model_server import serving
from released.programs.terminal import Terminal

from savescum import Game, Run
from savescum.agent.pilot import Pilot

RELEASED = Path(__file__).absolute().parent / "released"
REPORTS = json.loads((RELEASED / "reports.json").read_text())
WALKER = "programs/walker --protocol screen --workers 1"
EVOLVE = f"evolve {WALKER} --games 2 --screen-games 2 --final-games 2 --islands 1 --out evolution"
BENCH = "bench --seeds 2 --first-seed 1 --rng sealed --yardstick-steps 100 --resume bench.jsonl"


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    with tarfile.open(RELEASED / "stored.tar.xz") as archive:
        # Python 3.11 has no filters before 3.11.4.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    shutil.copytree(RELEASED / "programs", tmp_path / "programs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def report_of(savescum):
    def run(command, status=0):
        actual, printed, complaint = savescum(*command.split(), "--json")
        assert actual == status, complaint
        return list(map(json.loads, printed.splitlines()))

    return run


def read_json(name):
    return json.loads(Path(name).read_text())


def unpickle(name):
    return pickle.loads(Path(f"{name}.pickle").read_bytes())


def assert_holds(current, released, where="the top"):
    """Equal, but that an object may have gained fields."""
    if isinstance(released, dict):
        for name, value in released.items():
            assert name in current, f"{where} lost {name}"
            assert_holds(current[name], value, f"{where}, {name}")
    elif isinstance(released, list):
        assert len(current) == len(released), where
        for index, value in enumerate(released):
            assert_holds(current[index], value, f"{where}, {index}")
    else:
        assert current == (pytest.approx(released) if type(released) is float else released), where


@pytest.mark.parametrize("command", REPORTS)
def test_a_command_reports_what_the_release_did(report_of, command):
    assert_holds(report_of(command), REPORTS[command])


def test_a_run_replays_in_the_engine_and_saves_unchanged():
    run = Run.load("win.json")
    game = Game.from_run(run)
    [verdict] = REPORTS["verify win.json"]
    assert (game.state.cause, game.rng_digest) == ("ascended", verdict["rng_digest"])
    run.save("again.json")
    assert Run.load("again.json") == run


def test_a_tree_is_drawn_whole(savescum):
    assert savescum("view", "wishes.json", "--tree", "tree.json", "--out", "page.html")[0] == 0
    packed = max(re.findall(r"[A-Za-z0-9+/]{100,}=*", Path("page.html").read_text()), key=len)
    drawn = json.loads(zlib.decompress(base64.b64decode(packed)))["tree"]
    stored = read_json("tree.json")
    del stored["format"], stored["start"]
    assert_holds(drawn, stored)


def test_a_start_is_carried_on_with_a_kit(report_of):
    report_of("ascend --from wishes.json --until minetown --kit kit.txt --out kitted.json")
    run = Run.load("kitted.json")
    assert run.keys.startswith(Run.load("wishes.json").keys)
    pack = {item.name: item for item in Game.from_run(run).state.inventory}
    assert pack["silver dragon scale mail"].enchantment == 5
    assert pack["scroll of genocide"].quantity >= 3


@pytest.mark.parametrize("stored", ["trace.jsonl.gz", "whole-trace.jsonl"])
def test_a_trace_agrees_with_a_new_one(savescum, report_of, stored):
    assert savescum("trace", "short.json", "--out", "new.jsonl")[0] == 0
    [difference] = report_of(f"diff {stored} new.jsonl")
    assert (difference["equal"], difference["steps"]) == (True, 8)
    assert difference["unmatched"]["expected"] == []


def test_a_scenario_of_a_death_still_dies(report_of):
    [result] = report_of("scenarios death-scenario.json", status=1)
    assert result["about"] == read_json("death-scenario.json")["about"]
    assert result["about"].partition(": ")[2] in result["failures"][0]


def pilot_with_memory(name):
    game = Game.from_run(Run.load(f"{name}-run.json"))
    return Pilot(Terminal(game), read_json(f"{name}-memory.json")), game


@pytest.mark.parametrize("name", ["dungeon", "sokoban"])
def test_no_part_of_a_memory_is_dropped(name):
    # With a new format, this must say where the migration puts each part.
    pilot, _ = pilot_with_memory(name)
    assert_holds(pilot.memory(), read_json(f"{name}-memory.json"))


def test_a_memory_of_three_levels_is_used():
    pilot, game = pilot_with_memory("dungeon")
    assert pilot.look().inventory
    assert not Pilot(Terminal(game)).look().inventory
    pilot.do("survey")
    remembered = pilot.memory()
    assert len(remembered["levels"]) == 3
    assert remembered["last_prayer"] == read_json("dungeon-memory.json")["last_prayer"]


def test_a_half_played_sokoban_is_finished():
    pilot, game = pilot_with_memory("sokoban")
    assert game.state.traps
    for _ in range(100):
        if pilot.do("sokoban").finished:
            break
        pilot.do("fight")
        pilot.do("shoot")
    assert game.state.traps == ()


def test_a_game_is_carried_on_with_its_memory(savescum, report_of):
    before = read_json("game/memory.json")["memory"]
    trail = Path("game/trail.jsonl").read_bytes()
    assert "Menu, page 1 of 1" in savescum("game", "look", "--dir", "game")[1]
    status, printed, _ = savescum("game", "do", "search!", "1", "--dir", "game")
    assert status == 0
    assert "Dlvl:2" in printed
    after = read_json("game/memory.json")["memory"]
    first_level = "Dungeons of Doom, Dlvl:1"
    assert_holds(after["levels"][first_level], before["levels"][first_level])
    assert after["turn"] > after["last_prayer"] == before["last_prayer"]
    assert Path("game/trail.jsonl").read_bytes().startswith(trail)
    [audit] = report_of("audit game")
    assert audit["events"] == REPORTS["audit game"][0]["events"] + 2


def test_a_batch_is_exported_and_grows(savescum, report_of):
    export = "export batch --format decisions --allow-model scripted --out decisions.jsonl"
    assert savescum(*export.split())[0] == 0
    decisions = list(map(json.loads, Path("decisions.jsonl").read_text().splitlines()))
    assert sum(len(each["keys"]) for each in decisions) == sum(
        audit["keys"] for audit in REPORTS["audit batch"]
    )
    games = report_of("agent --games 3 --seed 11 --max-turns 60 --purpose training --out batch")
    assert [game["seed"] for game in games] == [11, 12, 13]
    assert_holds(report_of("audit batch")[:2], REPORTS["audit batch"])


def test_a_supervised_batch_grows(report_of):
    supervise = "supervise --budget 10m --tick 100ms --games 2 --seed 21 --max-turns 60"
    assert report_of(f"{supervise} --out supervised")[-1]["verdict"] == "DONE"
    first, second = report_of("audit supervised")
    assert_holds([first], REPORTS["audit supervised"])
    assert second["finished"]


def test_a_model_gets_its_journal_back(report_of, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with serving([]) as (url, requests):
        agent = f"agent --model mock --seed 4 --base-url {url} --max-turns 3 --out model-batch"
        [result] = report_of(agent)
    assert "The kitten is called Ruth." in requests[0].prompt
    assert result["tokens"] == 1000 * (1 + len(requests))


def test_a_bench_that_was_killed_is_resumed(report_of):
    *kept, _last_trial, _yardstick = Path("bench.jsonl").read_text().splitlines(keepends=True)
    Path("bench.jsonl").write_text("".join(kept))
    [report] = report_of(BENCH)
    assert [sitting["trials"] for sitting in report["yardsticks"]] == [1, 1]
    assert report["rows"][0]["wins"] == 2
    assert Path("bench.jsonl").read_text().startswith("".join(kept))


def test_an_interrupted_evaluation_is_resumed(report_of):
    [kept] = Path("unfinished/runs").iterdir()
    written = kept.stat().st_mtime
    [resumed] = report_of(f"evaluate {WALKER} --games 3 --out unfinished")
    [whole] = REPORTS[f"evaluate {WALKER} --games 3 --out evaluation"]
    timeless = [{k: v for k, v in game.items() if k != "seconds"} for game in whole["results"]]
    assert_holds(resumed, whole | {"results": timeless})
    assert kept.stat().st_mtime == written


def test_an_evolution_goes_further(report_of):
    [before] = REPORTS["evolve status evolution"]
    [after] = report_of(f"{EVOLVE} --candidates 3")
    assert_holds(after["candidates"][:-1], before["candidates"])
    assert_holds(after["verdicts"][:1], before["verdicts"])
    assert after["candidates"][-1]["number"] == 3


def test_a_hub_is_pulled_from(savescum, report_of):
    assert savescum("evolve", "pull", "evolution", "hub.git", "--workers", 1)[0] == 0
    [status] = report_of("evolve status evolution")
    assert "Walk further." in status["candidates"][3]["hypothesis"]
    show = ["git", "--git-dir=evolution/lineage.git", "show", "candidates/3:settings.json"]
    assert json.loads(subprocess.check_output(show)) == {"steps": 177}


def test_a_campaign_is_resumed(report_of):
    before = read_json("campaign.json")
    fuzz = "fuzz --workers 1 --seed 1 --time-limit 0.1 --properties programs/properties.py"
    [after] = report_of(f"{fuzz} --out campaign")
    assert_holds(after["findings"][:1], before["findings"][:1])
    assert after["commands"] > before["commands"]
    assert after["blocks"] >= before["blocks"]
    assert "sometimes_past_the_first_turn" not in after["never_met"]


def test_a_pickled_run_and_game_load():
    run, game = Run.load("short.json"), unpickle("game")
    assert unpickle("run") == game.to_run() == run
    assert "\n".join(game.screen) == Path("game-screen.txt").read_text()


@pytest.mark.parametrize("task", ["Score", "Challenge"])
def test_a_pickled_environment_and_its_snapshot_play_on(task):
    expected = Run.load(f"{task}-next.json")
    with unpickle(task) as loaded, gymnasium.make(f"savescum.env:savescum/NetHack{task}-v0") as new:
        new.restore(unpickle(f"{task}-snapshot"))
        (ours, *_), (theirs, *_) = loaded.step(1), new.step(1)
        assert loaded.to_run() == new.to_run() == expected
        assert (ours["glyphs"] == theirs["glyphs"]).all()
        loaded.reset(seed=9)
        # That one was pickled after `seed(8, 8, False)`, which takes precedence.
        assert loaded.to_run().seed == (8 if task == "Score" else 9)

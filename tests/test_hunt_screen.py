"""Hunting by the screen: in nle's debug mode, and in other games."""

import contextlib
import json
import random
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
from games import TESTS

from savescum import Run
from savescum.errors import InputError
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.fuzz.coverage import packed
from savescum.hunt.fuzz.rounds import Round, Target
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.hunt.screen import sweep, worker
from savescum.hunt.screen.elsewhere import Verdict, try_on
from savescum.hunt.screen.hands import TYPABLE
from savescum.hunt.screen.opening import to_first_command
from savescum.hunt.screen.prompts import Asks, prompt_of
from savescum.hunt.screen.report import write_up
from savescum.hunt.screen.script import script_of
from savescum.hunt.screen.steps import Answer, Step, act_out, steps_of
from savescum.hunt.screen.subject import subject_of
from savescum.hunt.screen.triage import best_confirmed
from savescum.hunt.screen.wording import in_words
from savescum.hunt.writeup import standing_in_nle
from savescum.nethack.installed import on_search_path

NETHACK, SLASHEM = "nethack-console", "slashem"
GAMES = [None, NETHACK, SLASHEM]
OPTIONS = ("playmode:debug", "!legacy", "pettype:none", "!autopickup")
TIN = "\x17blessed greased partly eaten tin\n"
NOISE = "s", "\x17apple\n", "\x07lichen\n", "3s", "\x172 darts\n", ":"
FINDINGS = TESTS.parent / "examples/findings"

pytestmark = pytest.mark.skipif(
    not all(map(on_search_path, (NETHACK, SLASHEM))), reason="needs nethack-console and slashem"
)


def played(binary, *commands, seed=1):
    """A Valkyrie in debug mode, and the last scene."""
    subject = subject_of(binary)
    with subject.watching():
        start = subject.new_run("val-hum-neu-fem", seed, OPTIONS)
        scene = to_first_command(subject, subject.play(start, is_strict=False))
        for keys in commands:
            scene = subject.type(keys)
        return subject.run_to(subject.mark()), scene


def saved(folder, binary, *commands):
    played(binary, *commands)[0].save(folder / "run.json")
    return folder / "run.json"


def on(binary):
    return ["--binary", binary] if binary else ["--debug-mode"]


def test_a_variants_own_words_are_read_from_its_tables():
    words = subject_of(SLASHEM).words
    assert "wand of fireball" in words.items["wand"]
    assert "potion of amnesia" in words.items["potion"]
    assert {"giant tick", "Cthulhu"} <= set(words.species)
    assert "Doomblade" in words.artifacts
    assert "nec-random-random-random" in words.characters
    assert "technique" in words.commands
    assert "panic" not in words.commands


def test_the_tables_of_nethack_3_6_have_what_nles_have():
    words, known = subject_of(NETHACK).words, subject_of(None).words
    assert words.artifacts == known.artifacts
    assert set(known.species) <= set(words.species)
    assert all(set(known.items[it]) <= set(words.items[it]) for it in known.items)


@pytest.mark.parametrize("binary", GAMES)
@pytest.mark.parametrize(
    ("keys", "asks"),
    [
        ("s", Asks.COMMAND),
        ("d", Asks.ITEM),
        ("\x04", Asks.DIRECTION),
        ("#pray\n", Asks.CHOICE),
        ("\x17", Asks.LINE),
        ("#polyself\n", Asks.LINE),
        ("i", Asks.MENU),
        ("_", Asks.POSITION),
    ],
)
def test_each_kind_of_prompt_is_told_from_the_screen(binary, keys, asks):
    assert prompt_of(played(binary, keys)[1]).asks is asks


@pytest.mark.parametrize("binary", GAMES)
def test_steps_find_their_item_and_their_monster_in_another_game(binary):
    subject, making = subject_of(binary), ("\x17apple\n", "\x17wand of death\n", "\x07lichen\n")
    letter = played(binary, *making[:2])[1].rows[0][0]
    tries = (played(binary, *making, "z" + letter + way) for way in "hjklyubn")
    run = next(run for run, scene in tries if "You kill" in " ".join([*scene.said, scene.rows[0]]))
    kills = 0
    with subject.watching():
        _apple, wand, lichen, zap, *_ = steps_of(subject, run.replace(keys=run.keys + "s"))
        assert zap.needs == {wand.number, lichen.number}
        for seed in range(2, 10):
            start = subject.play(run.replace(keys="", seed=seed), is_strict=False)
            scenes = [scene for _, scene in act_out(subject, start, [wand, lichen, zap])]
            kills += any("You kill" in " ".join([*it.said, it.rows[0]]) for it in scenes)
    assert kills >= 6


@pytest.mark.parametrize("binary", GAMES)
def test_shrinking_leaves_one_step_with_no_needless_word(binary, savescum, tmp_path):
    run, out = saved(tmp_path, binary, *NOISE * 3, TIN), tmp_path / "short.json"
    assert savescum("shrink", run, "--out", out, *on(binary))[0] == 0
    assert Run.load(out).keys.strip("\x1b") == "\x17partly eaten tin\n"
    status, report, _ = savescum("diagnose", out, *(on(binary) if binary else []))
    assert status == 1
    assert '    1. Wish (Ctrl-W) for "partly eaten tin".\n\n' in report
    assert ("Confirmed: a replay" if binary else "Plain nle 1.3.0 shows this fault.") in report
    assert "a - a" in report.partition("## Pack")[2]
    assert len({*re.search(r"in (\d+) of (\d+) games", report).groups()}) == 1


def test_a_finding_of_normal_play_is_tried_on_another_version(savescum):
    finding = FINDINGS / "impossible-eaten_stat-852013.json"
    status, printed, _ = savescum("diagnose", finding, "--binary", NETHACK)
    assert (status, printed.partition(":")[0]) == (1, "Still there")


def test_steps_are_tried_without_their_own_game(savescum, tmp_path):
    letter = played(SLASHEM, "\x17phial\n")[1].rows[0][0]
    run, out = saved(tmp_path, SLASHEM, "\x17phial\n", f"t{letter}>"), tmp_path / "short.json"
    status, _, error = savescum("diagnose", run, "--binary", NETHACK)
    assert (status, "run.steps" in error) == (2, True)
    assert savescum("shrink", run, "--out", out, "--binary", SLASHEM)[0] == 0
    status, printed, _ = savescum("diagnose", out, "--binary", NETHACK)
    assert (status, printed.startswith("Fixed")) == (0, True)

    script = json.loads(out.with_suffix(".steps").read_text())
    out.with_suffix(".steps").write_text(json.dumps(script | {"hits": 1}))
    assert savescum("diagnose", out, "--binary", NETHACK)[1].startswith("Cannot tell")
    for damage, cause in (
        ({"format": 2}, "format"),
        ({"steps": 3}, "steps: expected"),
        ({"steps": [{"number": 0, "answers": []}]}, "does not begin with a command"),
        ({"steps": [{"number": 0, "answers": [{"asks": "command", "keys": "€"}]}]}, "typed"),
        ({"fault": script["fault"] | {"kind": "\ud800"}}, "not Unicode"),
        ({"options": ["name:x"]}, "short.steps: option"),
        ({"character": "val"}, "short.steps: character"),
        ({"keys_hash": "0" * 64}, "needs its own steps"),
        ({"hits": 99}, "hits"),
    ):
        out.with_suffix(".steps").write_text(json.dumps(script | damage))
        status, _, error = savescum("diagnose", out, "--binary", NETHACK)
        assert (status, cause in error, error.count("\n")) == (2, True, 1)


def test_a_stored_run_and_its_steps_still_work(savescum):
    run = TESTS / "steps/phial.json"
    status, printed, _ = savescum("diagnose", run, "--binary", NETHACK)
    assert (status, printed.startswith("Fixed")) == (0, True)
    # By its keys in the build that made it, and by its steps in any other.
    status, printed, _ = savescum("diagnose", run, "--binary", SLASHEM)
    assert (status, "breaking odd object?" in printed) == (1, True)


@pytest.mark.parametrize("name", ["run", "run.short", "out.steps"])
def test_shrinking_spares_the_steps_of_its_input(name, savescum, tmp_path):
    run = saved(tmp_path, SLASHEM, TIN)
    status, _, error = savescum("shrink", run, "--out", tmp_path / name, *on(SLASHEM))
    assert (status, "its steps would replace" in error) == (2, True)


def test_a_run_of_another_game_asks_for_its_program(savescum, tmp_path):
    run, out = saved(tmp_path, SLASHEM, TIN), ("--out", tmp_path / "out")
    for command in (["diagnose"], ["shrink", *out], ["fuzz", *out, "--debug-mode", "--from"]):
        status, _, error = savescum(*command, run)
        assert (status, "name its program with --binary" in error) == (2, True)


def tin_script(binary):
    subject = subject_of(binary)
    return script_of(subject, subject.examine(played(binary, TIN)[0]))


def test_a_fault_is_not_called_fixed_when_another_came_in_its_place():
    script = tin_script(SLASHEM)
    reworded = script._replace(fault=script.fault._replace(template="as it was once put"))
    trial = try_on(subject_of(SLASHEM), reworded)
    assert (trial.verdict, len(trial.others)) == (Verdict.UNKNOWN, trial.games)
    assert "partly eaten" in trial.others[0].message


@pytest.mark.parametrize("seen_by", ["is_sanitized", "is_strict"])
def test_a_misuse_of_memory_is_not_called_fixed_without_a_sanitizer(seen_by):
    fault = Fault(Kind.MEMORY, "use after free", "use after free", 1)
    script = tin_script(SLASHEM)._replace(fault=fault, steps=[], **{seen_by: True})
    trial = try_on(subject_of(SLASHEM), script)
    assert (trial.verdict, "sanitizer" in trial.doubt) == (Verdict.UNKNOWN, True)


def test_a_hang_is_still_there_only_if_it_outlasts_the_full_limit(monkeypatch):
    subject, script = subject_of(SLASHEM), tin_script(SLASHEM)
    # The complaint stands in for a key that is cut short, and that a replay sees end.
    hang = script._replace(fault=script.fault._replace(kind=Kind.HANG))
    monkeypatch.setattr(subject, "confirm", lambda _: None)
    assert try_on(subject, hang).verdict is not Verdict.STILL_THERE


@pytest.mark.parametrize("binary", GAMES)
def test_a_report_ends_at_its_fault_whatever_was_played_after(binary, savescum, tmp_path):
    run = saved(tmp_path, binary, *[":", "\x06"] * 25, TIN, "\x17apple\n", "s")
    report = savescum("diagnose", run, *(on(binary) if binary else []))[1]
    assert "    1. Look here (:).\n" in report
    assert f'    51. Wish (Ctrl-W) for "{TIN[1:-1]}".\n\n' in report
    assert "apple" not in report


@pytest.mark.parametrize("binary", [NETHACK, SLASHEM])
def test_a_panic_is_heard_in_a_run_that_ends_before_it_is_told(binary):
    subject, run = subject_of(binary), played(binary, "#panic\n")[0]
    failure, standing = subject.confirm(subject.examine(run.replace(keys=run.keys + "y")))
    assert (failure.fault.kind, standing) == (Kind.PANIC, Standing.SHOWN)


def test_a_report_leaves_the_game_no_question_about_the_character():
    subject = subject_of(SLASHEM)
    run = subject.new_run("val-random-random-random", 1, OPTIONS).replace(keys="\x1b\x1b" + TIN)
    failure = subject.examine(run)
    script = script_of(subject, failure)._replace(hits=0)
    report = write_up(SLASHEM, failure, Standing.SHOWN, script, "run.json")
    assert "role:val,race:random,align:random,gender:random" in report
    assert "use the exact replay" in report


@pytest.mark.parametrize("binary", [None, SLASHEM])
def test_steps_are_read_under_the_runs_own_fresh_luck(binary):
    subject, start = subject_of(binary), played(binary)[0]
    questions = set()
    with subject.watching():
        for luck in range(6):
            run = start.replace(keys=start.keys + "\x17potion\ni")
            run = run.replace(reseed=[(len(start.keys), luck)])
            entries = prompt_of(subject.play(run, is_strict=False)).entries
            key, text = next(it for it in entries if "potion" in it[1])
            picked = steps_of(subject, run.replace(keys=run.keys + key))[-1].answers[-1]
            assert picked.entry == text
            questions.add(text)
    assert len(questions) > 1


def test_a_pause_is_told_when_it_is_split_between_rows():
    scene = played(None)[1]
    characters = (b"x" * 154 + b"--More--").ljust(len(scene.screen.characters))
    screen = scene.screen._replace(characters=characters, cursor=(2, 2))
    assert prompt_of(scene._replace(screen=screen, wants_command=False)).asks is Asks.PAUSE


def test_steps_are_told_in_plain_words():
    def command(keys):
        return Answer(Asks.COMMAND, "", keys)

    steps = [
        Step(0, (command("\x17"), Answer(Asks.LINE, "", "The Orb of Fate\n"))),
        Step(1, (command("w"), Answer(Asks.ITEM, "", "f", maker=0))),
        Step(2, (command("1s"), *[Answer(Asks.CHOICE, "Die?", "n")] * 3)),
    ]
    assert in_words(steps, lambda _: {}, 9)[1:] == [
        "2. Wield (w). Choose the Orb of Fate.",
        '3. Search (1s). At "Die?", type n. (3 times.)',
    ]


def test_a_hang_is_not_blamed_on_the_port_in_which_it_was_stopped():
    stack = "NetHackRL::rl_putstr", "pline", "damageum"
    for kind, is_blamed in ((Kind.HANG, False), (Kind.PANIC, True)):
        words = standing_in_nle(Fault(kind, "", "", 1, stack), Standing.SHOWN)
        assert ("window port" in words) == is_blamed


@pytest.mark.parametrize("count", [1, 2, 3, 40])
def test_a_fault_is_kept_when_only_its_first_run_replays(count, monkeypatch):
    subject, found = subject_of(None), [Failure(at, None) for at in range(count)]
    monkeypatch.setattr(subject, "confirm", lambda it: None if it.run else (it, Standing.SHOWN))
    assert best_confirmed(subject, found) == (found[0], Standing.SHOWN)


def test_a_users_run_gives_twelve_starting_points_and_all_its_faults(monkeypatch):
    run = played(None, *[":"] * 30, TIN, "#panic\n", "y")[0]
    adopt, adopted = worker._Worker._adopt, []
    monkeypatch.setattr(worker._Worker, "_adopt", lambda *it: (adopted.append(it[1]), adopt(*it)))
    task = Round(1, 1e-9, b"", (), (run,), (), {}, Properties(), (), Target(None, True), 0, True)
    suspects = worker.play_round(task).suspects
    assert (len(set(adopted)), adopted[-1]) == (12, run)
    assert {it.fault.kind for it in suspects.values()} >= {Kind.IMPOSSIBLE, Kind.PANIC}


@pytest.mark.parametrize("binary", GAMES)
def test_an_abort_that_was_asked_for_is_no_finding(binary):
    subject, run = subject_of(binary), played(binary, "#quit\n", "y")[0]
    with subject.watching():
        subject.play(run, is_strict=False)
        (fault,) = subject.press("y").faults
        assert worker.is_debug_modes_own(subject, fault)
        assert subject.failure(fault).run.keys == run.keys + "y"


def test_a_run_that_opens_at_the_command_prompt_can_be_fuzzed_from(savescum, tmp_path):
    Run(character="val-hum-neu-fem", seed=1, options=["!legacy"]).save(run := tmp_path / "run.json")
    limits = "--workers", 1, "--time-limit", 0.1
    assert savescum("fuzz", "--out", tmp_path / "hunt", "--from", run, *limits)[0] == 0


@pytest.mark.parametrize("debug_mode", [False, True])
def test_a_second_amulet_is_a_finding_only_in_normal_play(debug_mode):
    run, scene = played(None)
    fault = Fault(Kind.IMPOSSIBLE, "already have amulet?", "already have amulet?", 0)
    hunter = worker._worker(target := Target(None, debug_mode))
    harvest = hunter.play(Round(1, 0, b"", (), (), (), {}, Properties(), (), target))
    with hunter._subject.watching():
        hunter._subject.play(run, is_strict=False)
        hunter._watch(scene._replace(faults=(fault,)))
    assert bool(harvest.suspects) != debug_mode


def test_a_campaign_keeps_to_its_own_game(savescum, tmp_path):
    run, hunt = saved(tmp_path, SLASHEM, *NOISE, TIN), tmp_path / "hunt"
    common = "fuzz", "--out", hunt, "--workers", 1, "--time-limit", 0.5, "--seed", 1
    status, printed, _ = savescum(*common, *on(SLASHEM), "--debug-mode", "--from", run, "--json")
    result = json.loads(printed)
    (tin,) = (it for it in result["findings"] if "partly eaten" in it["message"])
    assert (status, tin["standing"], result["functions"] > 500) == (0, "shown", True)
    assert all(Path(tin["file"]).with_suffix(it).exists() for it in (".md", ".steps"))
    assert "SlashEM" in (hunt / "report.html").read_text()
    for other in ([], on(SLASHEM), on(None)):
        status, _, error = savescum(*common, *other)
        assert (status, "this campaign is of SlashEM" in error) == (2, True)

    # The hash and the mode count, and not the words for them.
    with contextlib.closing(sqlite3.connect(hunt / "campaign.sqlite")) as database:
        rows = database.execute("SELECT game, game_hash, debug_mode FROM target").fetchall()
        assert rows == [("SlashEM 0.0.7E7F3", Run.load(run).game_hash, 1)]
        database.executescript("UPDATE target SET game = 'reworded'")
        assert savescum(*common, *on(SLASHEM), "--debug-mode")[0] == 0
        database.executescript("DELETE FROM target")
    status, _, error = savescum(*common, *on(SLASHEM), "--debug-mode")
    assert (status, "does not name its game" in error) == (2, True)


@pytest.mark.parametrize("target", [Target(None, True), Target(NETHACK, False)], ids=str)
def test_a_round_reaches_code_with_keys_that_a_person_can_type(target):
    blocks = subject_of(target.binary).blocks
    task = Round(1, 0.7, packed(blocks), (), (), (), {}, Properties(), (), target, is_last=True)
    harvest = worker.play_round(task)
    assert len(set(harvest.reached)) > len(blocks) // 20
    assert set("".join(run.keys for run in harvest.corpus)) <= set(TYPABLE)
    assert harvest.corpus


def test_the_sweep_has_every_item_under_every_verb_in_a_fixed_order():
    words = subject_of(None).words
    first, second = ([it.args for it in sweep.cases_for(words, is_debugging=True)] for _ in "12")
    assert first == second
    for name in random.Random(0).sample(words.items["wand"], 3):
        assert {(name, "z", ">"), (name, "E", "."), (name, "#dip\n", ".")} <= set(first)


@pytest.fixture(scope="module", params=["-O1", "-fsanitize=address"])
def toy(request, tmp_path_factory):
    program = tmp_path_factory.mktemp("toy") / "toy"
    command = ["cc", "-g", "-fno-builtin", request.param, TESTS / "toy_game.c", "-o", program]
    if subprocess.run(command, check=False).returncode or not shutil.which("addr2line"):
        pytest.skip("needs AddressSanitizer and addr2line")
    return str(program)


def test_a_use_of_freed_memory_is_told_with_file_and_line(toy, savescum, tmp_path):
    subject = subject_of(toy)
    run = subject.new_run("val-hum-neu-fem", 1, ()).replace(keys="seKse")
    (_, fault), standing = subject.confirm(subject.examine(run))
    assert fault.stack[0] == "feed_pet at toy_game.c:14"
    run.save(tmp_path / "run.json")
    report = savescum("diagnose", tmp_path / "run.json", "--binary", toy)[1]
    if subject.program.is_sanitized:
        assert (fault.kind, fault.message) == (Kind.MEMORY, "heap-use-after-free")
        assert (standing, fault.freed_by[0]) == (Standing.SHOWN, "kill_pet at toy_game.c:9")
    else:
        assert standing is Standing.SILENT
        assert "uses memory after freeing it" in report
        assert "keys 5 to 5" in report
    assert subject.examine(run.replace(keys="see")) is None


def test_a_complaint_is_not_called_fixed_where_it_could_not_be_heard(toy):
    trial = try_on(subject_of(toy), tin_script(SLASHEM)._replace(steps=[], options=()))
    assert (trial.verdict, "cannot be detected" in trial.doubt) == (Verdict.UNKNOWN, True)


def test_a_program_that_is_rebuilt_meanwhile_is_refused(toy, tmp_path):
    copy = Path(shutil.copy(toy, tmp_path))
    subject = subject_of(str(copy))
    run, content = subject.new_run("val-hum-neu-fem", 1, ()), copy.read_bytes()
    copy.unlink()
    copy.write_bytes(content + b"rebuilt")
    copy.chmod(0o755)
    with pytest.raises(InputError, match="has changed"):
        subject.examine(run)


def test_breakpoints_change_nothing_whatever_byte_they_replace(toy):
    subject = subject_of(toy, "breakpoints")
    with subject.watching(subject.blocks):
        subject.play(subject.new_run("val-hum-neu-fem", 1, ()), is_strict=False)
        subject.take_reached()
        scene = subject.press("0")
        assert (scene.is_over, scene.faults) == (False, ())
        assert subject.take_reached()

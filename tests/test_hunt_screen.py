"""Hunting by the screen: in nle's debug mode, and in other games."""

import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from games import TESTS

from savescum import Run
from savescum.hunt.faults import Kind
from savescum.hunt.fuzz.coverage import packed
from savescum.hunt.fuzz.rounds import Round, Target
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.hunt.screen import sweep, worker
from savescum.hunt.screen.hands import TYPABLE
from savescum.hunt.screen.opening import to_first_command
from savescum.hunt.screen.prompts import Asks, prompt_of
from savescum.hunt.screen.steps import act_out, steps_of
from savescum.hunt.screen.subject import subject_of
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
    assert "Confirmed" in report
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
        ({"steps": 3}, "not a file of steps"),
        ({"steps": [[0, []]]}, "empty"),
        ({"hits": 99}, "hits"),
    ):
        out.with_suffix(".steps").write_text(json.dumps(script | damage))
        status, _, error = savescum("diagnose", out, "--binary", NETHACK)
        assert (status, cause in error, error.count("\n")) == (2, True, 1)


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


def test_breakpoints_change_nothing_whatever_byte_they_replace(toy):
    subject = subject_of(toy, "breakpoints")
    with subject.watching(subject.blocks):
        subject.play(subject.new_run("val-hum-neu-fem", 1, ()), is_strict=False)
        subject.take_reached()
        scene = subject.press("0")
        assert (scene.is_over, scene.faults) == (False, ())
        assert subject.take_reached()

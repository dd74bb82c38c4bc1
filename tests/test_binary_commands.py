"""`--binary` on replay, view, play and odds; `check-binary`; and the commands that refuse."""

import contextlib
import json
import sys
from pathlib import Path

import pytest
from binaries import DEBUG, NETHACK, SLASHEM, build_toy, each_game, needs
from terminals import Viewer

from savescum import Game, Run
from savescum.cli import destination
from savescum.engine.builds import build_for
from savescum.runs.run import run_to_json
from savescum.tui.keyboard import Decoder
from savescum.tui.session import Session
from savescum.viewer.film import film_of
from savescum.viewer.page import page_of

PREFIX = "\x1d"
OTHER = Run(
    seed=1, character="val-dwa-law-fem", options=("color", "time"), game="Toy 1.0",
    game_hash="ab" * 32,
)  # fmt: skip


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played(name, *steps, options=DEBUG, character="val-hum-law-fem"):
    game = Game(character, seed=1, options=options, binary=name)
    for keys in ("", *steps):
        game.press(keys)
        while "--More--" in "".join(game.screen):
            game.press(" ")
    game.to_run().save("run.json")
    return game


def text_of(game):
    return "".join(f"{row.rstrip()}\n" for row in game.screen)


@each_game
def test_replay_seeks_by_the_status_line(savescum, name):
    early = played(name, "s", "s")
    game = played(name, "s", "s", "#?\n", "\x1b", "s", "\x162\n")
    assert savescum("replay", "run.json", "--binary", name) == (0, text_of(game), "")
    assert savescum("replay", "run.json", "--binary", name, "--start", "t3")[1] == text_of(early)
    played(name, "s", options=())
    status, _, error = savescum("replay", "run.json", "--binary", name, "--start", "t3")
    assert (status, "lacks the option time" in error) == (2, True)


@each_game
def test_a_film_has_the_figures_and_messages_of_the_screen(name):
    run = played(name, "s", "#?\n", "\x1b" * 3, "\x163\n", "#pray\nn", "E-", "x\n", ":").to_run()
    film = film_of(build_for(run, name), run, frozenset())
    moments = film.album.data()["moments"]
    assert [mark.name for mark in film.marks] == ["start", "depth 3", "end"]
    assert list(moments["turn"]) == sorted(moments["turn"])
    assert (moments["turn"][-1], moments["depth"][-1]) == (3, 3)
    assert min(moments["hit_points"]) > 0
    said = " ".join(text for _, text in film.messages)
    assert "Something is written here in the dust." in said
    assert "pray" not in said


@needs(SLASHEM)
def test_the_page_names_the_game_and_gives_back_its_run(savescum, visit):
    run = played(SLASHEM, "5s", options=(), character="nec-dop-cha-mal").to_run()
    assert savescum("view", "run.json", "--binary", SLASHEM, "--out", "a.html")[0] == 0
    html = Path("a.html").read_bytes()
    assert html == page_of(run, build=build_for(run, SLASHEM))
    page = visit(html, f"#key={len(run.keys)}")
    assert page.inner_text("h1").startswith("The chaotic doppelganger Necromancer reaches turn")
    assert "SlashEM" in page.text_content(".brand")
    assert not page.is_visible("#inventory")
    with page.expect_download() as download:
        page.click("#save-run")
    assert Run.load(download.value.path()) == run


def type_into(session, text):
    decoder = Decoder()
    for key in decoder.feed(text.encode()) + decoder.feed(b""):
        session.obey(key)
    return session.tape.run().keys


@each_game
def test_undo_takes_back_whole_commands(name):
    run = played(name, options=(*DEBUG, "pettype:none")).to_run()
    session = Session(run, None, destination.save, build_for(run, name))
    assert type_into(session, f"s{PREFIX}b2s#x\x7fpray\r") == run.keys + "s2s#x\x7fpray\r"
    assert "want to pray" in session.tape.frame().rows[0]
    assert type_into(session, f"n{PREFIX}u") == run.keys + "s2s"
    assert type_into(session, f"{PREFIX}u") == run.keys + "s"
    assert type_into(session, f"{PREFIX}r") == run.keys + "s2s"
    assert type_into(session, f"{PREFIX}g{PREFIX}h") == run.keys + "s"
    assert session.note.startswith("Cannot hand over")
    type_into(session, "#quit\ryq" + "\r" * 3)
    assert Game.from_run(Run.load(session.save()), binary=name).outcome == "quit"


@needs(SLASHEM)
def test_play_in_a_terminal():
    arguments = "play", "--binary", SLASHEM, "--character", "doppelganger necromancer", "--seed", 1
    with contextlib.closing(Viewer(sys.executable, "-m", "savescum", *arguments)) as viewer:
        viewer.expect("", "SlashEM 0.0.7E7F3. For help")
        viewer.expect("     ss", "turn 3")
        viewer.expect(PREFIX + "u", "turn 2")
        viewer.expect(PREFIX + "?", "undo a command (also PgUp)")
        viewer.expect(" " + PREFIX + "q", "The run is in")
        assert viewer.exit_code() == 0
    (run,) = map(Run.load, Path().glob("nec-dop-*-1-stock.json"))
    assert (run.keys, run.options) == ("     s", ("color", "time"))


@needs(SLASHEM)
def test_play_checks_a_variants_character_against_the_run(savescum):
    played(SLASHEM, character="nec-dop-cha-mal")
    command = "play", "--binary", SLASHEM, "--from", "run.json", "--character"
    assert "contradicts" in savescum(*command, "vampire")[2]
    assert "needs a keyboard" in savescum(*command, "male necromancer")[2]


@each_game
def test_odds_match_the_source(savescum, name):
    """One time in three the throne does something (sit.c: dosit)."""
    played(name, "\x17throne\n", options=(*DEBUG, "pettype:none"))
    command = "odds", "run.json", "--binary", name, "--keys", r"#sit\n", "--json", "--trials"
    asked = "--message", "out of place", "--out", "hit.json", "--expect"
    status, text, _ = savescum(*command, 200, *asked, "2/3")
    assert (status, json.loads(text)["trials"]) == (0, 200)
    assert savescum(*command, 50, *asked, "1/10")[0] == 1
    hit = Run.load("hit.json")
    assert len(hit.reseed) == 1
    commonest = json.loads(savescum(*command, 50)[1])["outcomes"][0]["messages"]
    assert commonest[:2] == ["You sit on the opulent throne.", "You feel somehow out of place..."]


@needs(NETHACK)
def test_odds_count_endings_and_repeated_messages(savescum):
    played(NETHACK)
    command = "odds", "run.json", "--binary", NETHACK, "--json", "--trials", 2, "--keys"
    assert json.loads(savescum(*command, r"#panic\nyes\n")[1])["endings"] == {"panicked": 2}
    (outcome,) = json.loads(savescum(*command, ">>")[1])["outcomes"]
    assert outcome["messages"] == ["You can't go down here."] * 2


@pytest.mark.parametrize(
    "command",
    [
        "replay run.json",
        "view run.json --out a.html",
        "play --from run.json",
        "odds run.json --keys s",
        "verify run.json",
        "export run.json --format npz --out a.npz",
        "export run.json --format ttyrec --out a.ttyrec --drop-rerolls",
        "export run.json --format nld --out folder",
        "trace run.json --out a.jsonl",
        "ascend --from run.json",
        "ascend --from run.json --sight screen",
        "fuzz --from run.json --out folder",
        "diagnose run.json",
        "shrink run.json --out a.json",
        "scenarios --from-death run.json --out a.json",
        "scenarios scenario.json",
    ],
)
def test_with_no_program_named_a_run_of_another_game_is_refused(savescum, command):
    OTHER.save("run.json")
    shipped = Path(destination.__file__).parents[1] / "harness/scenarios/shipped"
    scenario = json.loads(min(shipped.glob("*.json")).read_text()) | {"run": run_to_json(OTHER)}
    Path("scenario.json").write_text(json.dumps(scenario))
    status, text, error = savescum(*command.split())
    assert (status, text, error.count("\n")) == (2, "", 1)
    assert "Toy 1.0" in error
    assert {path.name for path in Path().rglob("*.*")} == {"run.json", "scenario.json"}


@needs(NETHACK)
def test_beliefs_need_the_memory(savescum):
    played(NETHACK)
    status, _, error = savescum("view", "run.json", "--binary", NETHACK, "--belief", "--out", "a")
    assert (status, "--belief needs the game's memory" in error) == (2, True)


@each_game
def test_debians_games_pass_the_check(savescum, name):
    status, text, _ = savescum("check-binary", name, "--json")
    report = json.loads(text)
    assert (status, report["usable"], report["snapshots"]) == (0, True, "copy")
    failed = {check for check, it in report["checks"].items() if not it["passed"]}
    assert {"sanitizer"} <= failed <= {"sanitizer", "names", "lines"}
    assert " 0 changes of level" not in report["checks"]["repeats"]["detail"]


@pytest.mark.parametrize(
    ("flaw", "status", "line"),
    [
        ("NONE", 0, "lines yes such as toy_nethack.c:"),
        ("UNREPEATABLE", 1, "repeats NO in another process, seed 0 differs after 0 keys"),
        ("UNREWINDABLE", 1, "rewinds NO with detours"),
        ("UNSEEDED", 1, "seeds differ NO 4 seeds, 1 distinct"),
        ("UNLUCKY", 0, "fresh luck no no random number generator was found"),
    ],
)
def test_the_check_finds_each_flaw(savescum, tmp_path, flaw, status, line):
    got, text, _ = savescum("check-binary", build_toy(tmp_path, f"-DFLAW={flaw}"))
    words = " ".join(text.split())
    assert (got, words.count(" NO ")) == (status, status)
    for expected in (line, "debug mode no", "impossible() yes", "panic() no"):
        assert expected in words


def test_the_check_refuses_what_is_no_game(savescum):
    status, text, error = savescum("check-binary", "true")
    assert (status, text, error.count("\n")) == (2, "", 1)

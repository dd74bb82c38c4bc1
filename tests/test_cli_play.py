"""`savescum play`, in a real pseudo-terminal, and its parts that need none."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from games import DEATH, ESC, PANIC, SAMPLES, WALK, debug_game, environment, sample
from terminals import PATIENCE_SECONDS, Viewer

from savescum import Game, Run, Snapshot
from savescum.ascent.route.plan import MILESTONES
from savescum.cli import destination
from savescum.state import PromptKind
from savescum.tui import autopilot, tape
from savescum.tui.history import History
from savescum.tui.keyboard import Decoder, Key, Kind
from savescum.tui.session import Session
from savescum.verify import verify

COMMAND = [sys.executable, "-m", "savescum", "play"]
PREFIX = "\x1d"
UP, DOWN, RIGHT, LEFT, PAGE_UP, PAGE_DOWN, F5 = (
    f"\x1b[{code}" for code in ("A", "B", "C", "D", "5~", "6~", "15~")
)
NEW_FILE = "val-dwa-law-fem-7-stock.json"


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def play():
    def start(*arguments, **terminal):
        viewer = stack.enter_context(contextlib.closing(Viewer(*COMMAND, *arguments, **terminal)))
        # Keys sent any sooner would meet a terminal that still edits lines.
        viewer.expect("", "For help")
        return viewer

    with contextlib.ExitStack() as stack:
        yield start


def files_here():
    return [path.name for path in Path().iterdir()]


def save_and_quit(viewer, path=NEW_FILE):
    viewer.expect(PREFIX + "q", "The run is in")
    assert viewer.exit_code() == 0
    return Run.load(path)


def wait_for_screen(viewer, game):
    screen = viewer.screen
    viewer.wait_until(
        lambda: (
            screen.display[:24] == game.screen
            and (screen.cursor.y, screen.cursor.x) == game.terminal.cursor
        )
    )


def session_of(run):
    return Session(run, None, destination.save)


def type_into(session, text):
    decoder = Decoder()
    for key in decoder.feed(text.encode()) + decoder.feed(b""):
        session.obey(key)
    return session.tape.run().keys


def quiet_game(*options):
    return Game(seed=7, options=("!legacy", "pettype:none", *options))


@pytest.fixture(scope="module")
def starving():
    """A game that the search cannot save: a fainting hero with no food and an angry god."""
    game = Game(seed=10, options=("!legacy", "pettype:none", "color"))
    game.press(f"dd{ESC}#pray\ry" + ESC * 4 + ("99s" + ESC * 4) * 11)
    assert game.state.hero.nutrition < 0
    return game.to_run()


def test_it_shows_the_game_in_colour(play):
    viewer = play("--character", "elf wizard", "--seed", 7, "--rng", "sealed", "--out", "a.json")
    viewer.expect(WALK, f"key {len(WALK)} ")
    viewer.expect(PREFIX + "s", "Saved to a.json")
    run = Run.load("a.json")
    assert (run.character[:7], run.seed, run.rng, run.keys) == ("wiz-elf", 7, "sealed", WALK)
    game = Game.from_run(run)
    wait_for_screen(viewer, game)
    hues = ("default", "red", "green", "brown", "blue", "magenta", "cyan", "default")
    shown = [viewer.screen.buffer[row][column].fg for row in range(24) for column in range(80)]
    assert shown == [hues[color % 8] for color in game.terminal.colors]
    assert set(shown) != {"default"}


def test_every_key_reaches_the_game(play):
    viewer, expected = play("--seed", 7), ""
    controls = "".join(map(chr, [*range(27), 28, 30, 31]))
    for typed, received in [
        (LEFT + RIGHT + "\x1bOA\x1bOB" + F5, "hlkj"),
        ("\x04" + LEFT, "\x04h"),
        (pasted(ESC * 3), ESC * 3),
        ("\x1bp", "\xf0"),
        (ESC, ESC),
        ("i" + DOWN + "\r ", "i\r "),
        ("#nx\x7f\x15" + ESC, "#nx\b\x7f" + ESC),
        (pasted(f"E-{PREFIX}q\xe9\u4e16{ESC}{ESC}:"), f"E-{PREFIX}q\xe9{ESC}{ESC}:"),
        (PREFIX * 2, PREFIX),
        ("i" + controls, "i" + controls),
    ]:
        expected += received
        viewer.expect(typed, f"key {len(expected)} ")
    assert ascii(save_and_quit(viewer).keys) == ascii(expected)


def test_undo_redo_and_bookmarks(play):
    viewer = play("--seed", 7)
    for typed, shown in [
        (PREFIX + "u", "Nothing to undo"),
        ("hE- Elberet\r5s", "key 14 "),
        (PREFIX + "b", "Bookmark 1 is set"),
        (PREFIX + "u", "key 12/14 "),
        (PAGE_UP, "key 1/14 "),
        (PAGE_DOWN, "key 12/14 "),
        (PREFIX + "20u", "key 0/14 "),
        ("ll", "key 2 "),
        (PAGE_DOWN, "Nothing to redo"),
        (PREFIX + "2g", "Bookmark 2 is not set"),
        (PREFIX + "g", "At bookmark 1"),
        (PREFIX + "s", "Saved to"),
    ]:
        viewer.expect(typed, shown)
    assert Run.load(NEW_FILE).keys == "hE- Elberet\r5s"
    wait_for_screen(viewer, Game.from_run(Run.load(NEW_FILE)))
    viewer.expect(PREFIX + "0g", "At bookmark 0")
    viewer.expect(PREFIX + "?", "[wishes], wait")
    viewer.expect("j", "key 2 ")
    assert save_and_quit(viewer).keys == "ll"
    assert files_here() == [NEW_FILE]


def test_a_death_is_saved_and_can_be_undone(play):
    game = debug_game()
    game.to_run().save("start.json")
    viewer = play("--from", "start.json", "--out", "out.json")
    viewer.expect(pasted(DEATH[:-1]) + pasted(ESC * 20), "The game is over")
    assert "death ray" in verify(Run.load("out.json")).death
    viewer.expect(PREFIX + "h", "Cannot hand over: the game is over (died)")
    viewer.expect(PAGE_UP, "next: wishes")
    run = save_and_quit(viewer, "out.json")
    assert run.keys == ESC + DEATH.partition("z")[0]
    assert Run.load("start.json") == game.to_run()


def test_a_whole_win_of_human_keys_and_hand_overs(play):
    viewer = play("--seed", 7, "--out", "win.json")
    viewer.expect("s", "next: wishes (1 of 17)")
    for milestone in MILESTONES[:-1]:
        # The search has to back out of the inventory first.
        viewer.expect(f"\x0f\r:\ri{PREFIX}h", f"Reached {milestone} on")
    viewer.expect(f"i{PREFIX}h", "Game over: ascended. Saved to win.json")
    win = Run.load("win.json")
    assert verify(win).ascended
    assert win.keys.count("\x0f\r:\ri") == len(MILESTONES) - 1
    viewer.expect(PAGE_UP, f"/{len(win.keys)} ")
    assert win.keys.startswith(save_and_quit(viewer).keys + ESC)
    assert Run.load("win.json") == win


def test_a_search_can_be_stopped(play, starving):
    starving.save("start.json")
    viewer = play("--from", "start.json", "--out", "out.json")
    for stop in (ESC, "\x03"):
        viewer.expect(PREFIX + "h", "Searching for wishes")
        viewer.expect("jj" + stop, "Search stopped")
    viewer.expect(PREFIX + "h", "Searching for wishes")
    viewer.process.terminate()
    assert viewer.exit_code() == 143
    assert Run.load("out.json") == starving


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_any_ending_saves_and_restores_the_terminal(play, tmp_path, ending):
    (tmp_path / NEW_FILE).write_text("someone else's")
    viewer = play("--seed", 7)
    viewer.expect("hj", "key 2 ")
    if ending:
        viewer.process.send_signal(ending)
    else:
        os.write(viewer.keyboard, f"{PREFIX}q".encode())
    assert viewer.exit_code() == (128 + ending if ending else 0)
    assert termios.tcgetattr(viewer.device) == viewer.modes
    assert b"\x1b[?2004l" in viewer.output
    assert Run.load(NEW_FILE.replace(".json", "-2.json")).keys == "hj"
    assert (tmp_path / NEW_FILE).read_text() == "someone else's"


def test_closing_the_terminal_saves(play):
    viewer = play("--seed", 7)
    viewer.expect("hj", "key 2 ")
    # This closes the master side, and leaves a descriptor for the fixture to close.
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), viewer.keyboard)
    assert viewer.process.wait(PATIENCE_SECONDS) == 129
    assert Run.load(NEW_FILE).keys == "hj"


def test_a_failed_save_does_not_end_the_game(play, tmp_path):
    folder = tmp_path / "\x1b[31m"
    folder.mkdir()
    viewer = play("--seed", 7, "--out", f"{folder.name}/run.json")
    folder.rmdir()
    viewer.expect(f"h{PREFIX}q", r"Cannot save \x1b[31m/run.json: No such file")
    viewer.expect("j", "key 2 ")
    viewer.expect(PREFIX + "Q", "Quit without saving")
    assert (viewer.exit_code(), files_here()) == (0, [])


def test_it_fits_any_size_of_terminal(play):
    viewer = play("--seed", 7, size=(24, 80))
    viewer.expect("#?\r>", "(2 of ")
    viewer.expect(PREFIX + "s", "Saved to")
    os.write(viewer.keyboard, F5.encode())
    wait_for_screen(viewer, Game.from_run(Run.load(NEW_FILE)))
    viewer.expect(pasted(ESC * 2), "key 6 ")
    for size, shown in [((8, 30), "@"), ((1, 2), "k"), ((40, 120), "Ctrl-] ? help")]:
        viewer.resize(*size)
        viewer.expect("", shown)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "needs a keyboard"),
        (("--from", "absent.json"), "cannot be read"),
        (("--from", SAMPLES / "stock-val.json", "--rng", "sealed"), "--rng contradicts"),
        (("--from", SAMPLES / "stock-val.json", "--character", "wiz"), "--character contradicts"),
        (("--out", "absent/run.json"), "there is no folder"),
    ],
)
def test_bad_input_is_one_line(arguments, complaint):
    result = subprocess.run(
        [*COMMAND, *arguments], env=environment(), capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert complaint in result.stderr
    assert files_here() == []


def test_a_stall_is_a_message(starving, monkeypatch):
    session, clock = session_of(starving), iter(range(10**6))
    monkeypatch.setattr(autopilot, "monotonic", lambda: next(clock))
    assert type_into(session, PREFIX + "h") == starving.keys
    assert session.note.startswith("Cannot hand over: the search stalled before wishes: ")


@pytest.mark.parametrize(
    ("options", "keys", "complaint"),
    [
        (["number_pad:1"], "", "number_pad:1: it changes the keys"),
        (["menustyle:traditional"], "", "menustyle:traditional"),
        ([], "#quit\ry", "is over: quit"),
    ],
)
def test_a_game_that_the_search_cannot_play_is_a_message(options, keys, complaint):
    session = session_of(quiet_game(*options).to_run())
    assert type_into(session, f"{keys}{PREFIX}h") == keys
    assert session.note.startswith("Cannot hand over")
    assert complaint in session.note


def test_a_hand_over_is_one_step_and_differs_when_repeated():
    session = session_of(quiet_game().to_run())
    first = type_into(session, f"s{PREFIX}2h")
    assert session.note.startswith("Reached wait")
    assert type_into(session, ":" + PAGE_UP * 2) == "s"
    assert type_into(session, PAGE_DOWN) == first
    assert type_into(session, f"{PREFIX}b{PAGE_UP}{PREFIX}2h") != first
    assert type_into(session, f"{PREFIX}g") == first
    assert type_into(session, PAGE_UP) == "s"


@pytest.mark.parametrize("setting", ["0", "1", "2", "3", "4", "-1"])
def test_arrows_move_under_any_number_pad(setting):
    session = session_of(quiet_game(f"number_pad:{setting}").to_run().replace(keys=";"))
    row, column = session.tape.frame().cursor
    for arrow, down, across in (UP, -1, 0), (LEFT, -1, -1), (DOWN, 0, -1), (RIGHT, 0, 0):
        type_into(session, arrow)
        assert session.tape.frame().cursor == (row + down, column + across)


def test_a_panic_can_be_undone():
    session = session_of(debug_game().to_run())
    type_into(session, PANIC)
    assert session.note.startswith("Game over")
    assert type_into(session, PAGE_UP + "s") == ESC + "s"


def test_a_full_run_takes_no_more_keys(monkeypatch):
    monkeypatch.setattr(tape, "MAX_KEYS", 3)
    session = session_of(quiet_game().to_run())
    assert type_into(session, "ssss") == "sss"
    assert "at most 3 keys" in session.note


def test_keys_are_the_same_however_they_are_split():
    data = f"a{UP}\x1bp{ESC}{ESC}\x1bOD\xe9\x1b[[A{pasted(ESC + 'p')}".encode() + b"\xf0z\x1bO"
    expected = [
        Key("a"), Key("up", Kind.NAMED), Key("p", Kind.ALT), Key(ESC), Key(ESC),
        Key("left", Kind.NAMED), Key("\xe9"), Key("unknown", Kind.NAMED), Key(ESC, Kind.PASTED),
        Key("p", Kind.PASTED), Key("\xf0"), Key("z"), Key("O", Kind.ALT),
    ]  # fmt: skip
    for cut in range(1, len(data)):
        decoder = Decoder()
        assert [key for part in (data[:cut], data[cut:], b"") for key in decoder.feed(part)] == (
            expected
        )


def test_any_mix_of_undo_and_bookmarks_leaves_a_run_that_replays():
    history, dice = History(sample("reseeded-val.json")), random.Random(1)
    bookmarks = [history.bookmark()]
    for _ in range(25):
        history.undo(dice.randrange(1, 200))
        assert history.tape.position == 0 or history.tape.state().prompt.kind == PromptKind.COMMAND
        history.redo(dice.randrange(20))
        history.record("".join(dice.choices("hjkls:", k=90)).encode())
        bookmarks.append(history.bookmark())
        if dice.random() < 0.5:
            history.return_to(chosen := dice.choice(bookmarks))
            assert history.tape.run() == chosen.run
        game = Game.from_run(history.tape.run())
        assert history.tape.frame().rows == game.screen
        assert history.tape.state().monsters == game.state.monsters


def test_a_long_game_keeps_few_snapshots():
    history = History(debug_game().to_run())
    for _ in range(2000):
        history.record(ESC.encode() * 50)
    assert history.undo(100) == 100
    stores = [store for store in vars(history.tape).values() if isinstance(store, dict)]
    kept = sum(isinstance(value, Snapshot) for store in stores for value in store.values())
    assert tape.MOST_CHECKPOINTS // 2 <= kept <= tape.MOST_CHECKPOINTS + 2

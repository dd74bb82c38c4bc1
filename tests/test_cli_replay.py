"""`savescum replay`, in a real pseudo-terminal."""

import contextlib
import os
import signal
import subprocess
import sys
import termios

import pytest
from games import ESC, SAMPLES, debug_game, environment, sample
from terminals import Viewer

from savescum import Game

RUN = SAMPLES / "stock-val.json"
COMMAND = [sys.executable, "-m", "savescum", "replay"]
# As a terminal of the type `screen` sends them.
LEFT, RIGHT, UP, HOME, END, PAGE_DOWN = (
    "\x1bOD",
    "\x1bOC",
    "\x1bOA",
    "\x1b[1~",
    "\x1b[4~",
    "\x1b[6~",
)
LEAVE_FULL_SCREEN = b"\x1b[?1049l"


def game_at(position):
    run = sample(RUN.name)
    return Game.from_run(run.replace(keys=run.keys[:position]))


@pytest.fixture
def watch():
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **terminal: stack.enter_context(
            contextlib.closing(Viewer(*COMMAND, *arguments, **terminal))
        )


def piped(*arguments):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(), capture_output=True, text=True, check=False)


def test_it_shows_the_game_in_colour(watch):
    viewer, game = watch(RUN, "--paused", "--start", 1799), game_at(1799)
    viewer.expect("", f"key 1799/3446  turn {game.state.hero.turn}  paused")
    viewer.wait_until(
        lambda: (viewer.screen.cursor.y, viewer.screen.cursor.x) == game.terminal.cursor
    )
    assert viewer.screen.display[:24] == game.screen
    hues = ("default", "red", "green", "brown", "blue", "magenta", "cyan", "default")
    shown = [viewer.screen.buffer[row][column].fg for row in range(24) for column in range(80)]
    assert shown == [hues[color % 8] for color in game.terminal.colors]
    assert "brown" in shown


def test_stepping_and_seeking(watch):
    viewer = watch(RUN, "--paused")
    for keys, position in [
        ("", 0), (RIGHT * 3, 3), (LEFT, 2), ("5", 1723), (",", 1722), (PAGE_DOWN, 1894),
        ("[[", 1550), (END, 3446), (LEFT, 3445), (HOME, 0), (",.", 1), ("g1239\x7f4\r", 1234),
        ("g10%\r", 344),
    ]:  # fmt: skip
        viewer.expect(keys, f"key {position}/3446")
        screen = game_at(position).screen
        viewer.wait_until(lambda screen=screen: viewer.screen.display[:24] == screen)
    viewer.expect("g9", "75%): 9")
    viewer.expect(ESC, "key 344/3446")
    viewer.expect("gt1\r", "key 0/3446  turn 1 ")
    viewer.expect("gsoon\r", "'soon' is not a key")
    viewer.expect("?", "show or hide this help")


def test_it_plays_pauses_and_stays_at_the_end(watch):
    viewer = watch(RUN, "--speed", 0.25)
    viewer.expect("", "playing  0.25/s")
    viewer.expect(" " + UP * 16, "paused  16384/s")
    viewer.expect(" ", "key 3446/3446  turn 2888  died")
    # Pause before seeking: a playing tape moves on between any two keys, however close.
    viewer.expect(",", "key 3445/3446")
    viewer.expect("0", "key 0/3446  turn 1  paused")


@pytest.mark.parametrize(
    ("ending", "code"),
    [("q", 0), ("\x03", 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129), ("\x1c", 131)],
)
def test_the_terminal_is_restored(watch, ending, code):
    viewer = watch(RUN, "--speed", 10)
    viewer.expect("", "playing")
    assert termios.tcgetattr(viewer.device) != viewer.modes
    if isinstance(ending, str):
        os.write(viewer.keyboard, ending.encode())
    else:
        viewer.process.send_signal(ending)
    assert viewer.exit_code() == code
    assert termios.tcgetattr(viewer.device) == viewer.modes
    assert LEAVE_FULL_SCREEN in viewer.output
    assert b"Traceback" not in viewer.output


def test_it_fits_any_size_of_terminal(watch):
    viewer, screen = watch(RUN, "--paused", "--start", 1799, size=(24, 80)), game_at(1799).screen
    viewer.expect("", "q quit")
    assert [row for row in viewer.screen.display[:23] if row.strip()] == [
        row for row in screen if row.strip()
    ]
    viewer.resize(8, 30)
    viewer.expect("", "key 1799")
    assert "@" in "".join(viewer.screen.display)
    viewer.resize(1, 2)
    viewer.expect("", "k")
    viewer.resize(40, 120)
    viewer.expect("", "q quit")
    assert [row[:80] for row in viewer.screen.display[:24]] == screen


def test_a_terminal_without_colour_plays_too(watch):
    watch(RUN, "--paused", term="vt100").expect("$", "died")


@pytest.mark.parametrize("term", ["dumb", "no-such-terminal"])
def test_a_terminal_that_cannot_draw_gets_plain_text(watch, term):
    viewer = watch(RUN, term=term)
    assert viewer.exit_code() == 0
    assert b"Killed by a raven" in viewer.output
    assert b"\x1b" not in viewer.output


@pytest.mark.parametrize(("arguments", "position"), [((), None), (("--start", 700), 700)])
def test_a_pipe_gets_one_screen_of_plain_text(arguments, position):
    result = piped(RUN, *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [row.rstrip() for row in game_at(position).screen]


def test_control_codes_typed_into_the_game_never_come_out(watch, tmp_path):
    game = debug_game()
    game.press(f"\x17{ESC}{ESC}\x17A\x9b31m\x9d0;x\x9cZ")
    game.to_run().save(tmp_path / "run.json")
    text = piped(tmp_path / "run.json").stdout
    assert "For what do you wish? A" in text
    assert text.isascii()
    assert text.replace("\n", "").isprintable()
    viewer = watch(tmp_path / "run.json", "--start", "end")
    viewer.expect("", text.splitlines()[0])
    assert viewer.output.isascii()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((SAMPLES / "absent.json",), "cannot be read"),
        ((RUN, "--speed", "0"), "--speed must be from"),
        ((RUN, "--speed", "nan"), "--speed must be from"),
        ((RUN, "--start", "soon"), "'soon' is not a key"),
    ],
)
def test_bad_input_is_one_line(arguments, complaint):
    result = piped(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert complaint in result.stderr

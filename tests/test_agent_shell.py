"""`savescum game` and `savescum watch`."""

import signal
import subprocess
from types import SimpleNamespace

import pytest
from agent_games import (
    SAVESCUM,
    command,
    events,
    in_process,  # noqa: F401
    new_game,
    on_both_backends,
    play,
)
from piloting import terminal
from terminals import Viewer

from savescum import InputError, SavescumError
from savescum.fair.pilot import Pilot
from savescum.harness.record.folder import Setup, create_game, read_game
from savescum.harness.record.trail import Trail
from savescum.harness.serving import keeper
from savescum.support.database import locked
from savescum.support.spelling import unspell


@on_both_backends
def test_a_game_goes_on_from_process_to_process(tmp_path, binary):
    def game(*arguments):
        done = command(tmp_path, "game", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "welcome to NetHack" in game("new", "--seed", 3, *["--binary", binary] * bool(binary))
    assert "Done after" in game("do", "search", 3)
    assert "What do you want to drop?" in game("keys", "d")
    assert "You drop" in game("keys", "b")
    assert "You drop" in game("look")
    assert "ended by the player" in game("end")
    assert command(tmp_path, "audit").returncode == 0


@pytest.mark.parametrize(
    ("written", "keys"),
    [
        ("<esc><ENTER><space><Ctrl-D><c-x>", "\x1b\r \x04\x18"),
        (r"\e\n\x04\\n", "\x1b\n\x04\\n"),
        ("<>^d\\<b>", "<>^d\\<b>"),
    ],
)
def test_special_keys_can_be_spelled(written, keys):
    assert unspell(written) == keys


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("game", "do", "juggle"), "no skill 'juggle'"),
        (("game", "keys", "\u20ac"), "U+00FF"),
        (("game", "keys", "s" * 5000), "at most 2,000"),
        (("game", "look", "--dir", "absent"), "no game in"),
        (("game", "new", "--dir", "g"), "not empty"),
        (("game", "new", "--dir", "g/trail.jsonl"), "not a folder"),
        (("game", "new", "--character", "orc valkyrie"), "no character"),
        (("game", "new", "--model", " "), "model's name"),
        (("game", "new", "--binary", "no-such-nethack"), "no program"),
        (("game", "new", "--skills", "g/trail.jsonl"), "trail.jsonl"),
        (("watch", "absent"), "no game in"),
    ],
)
def test_bad_input_presses_no_key(savescum, tmp_path, arguments, cause):
    savescum("game", "new", "--dir", "g")
    status, out, err = savescum(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not any(event["keys"] for event in events(tmp_path / "g", "keys"))
    assert savescum("game", "look")[0] == 0


def test_commands_need_a_game_that_is_on(savescum):
    assert "savescum game new" in savescum("game", "look")[2]
    savescum("game", "new")
    assert "Emergency sheet" in savescum("game", "guide")[1]
    assert "The game is over: quit" in savescum("game", "keys", "#quit<enter>y")[1]
    assert savescum("game", "keys", "s")[0] == 2
    assert "The game is over: quit" in savescum("game", "end")[1]


def test_a_game_keeps_its_own_skills(savescum, tmp_path):
    (tmp_path / "own.py").write_text(
        "from savescum.agent.skills import skill\n"
        "@skill('wave')\n"
        "def wave(player):\n"
        "    print('debugging')\n"
        "    return 'waved'\n"
    )
    savescum("game", "new", "--skills", "own.py")
    status, out, err = savescum("game", "do", "wave")
    assert (status, err) == (0, "debugging\n")
    assert out.splitlines()[0].endswith("waved")


def test_two_players_cannot_write_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr("savescum.harness.serving.seat._PATIENCE_SECONDS", 0)
    with locked(new_game(tmp_path)), pytest.raises(SavescumError, match="another savescum"):
        play(tmp_path, ("keys", "s"))


@on_both_backends
def test_a_long_game_has_a_keeper_that_is_only_a_cache(tmp_path, monkeypatch, binary):
    started = []

    def start(arguments, **options):
        started.append(subprocess.Popen(arguments, **options))

    monkeypatch.setenv("TMPDIR", str(tmp_path))  # A killed keeper leaves its playground.
    monkeypatch.setattr(keeper, "subprocess", SimpleNamespace(Popen=start, DEVNULL=None))
    game = new_game(tmp_path / "game", binary=binary)
    try:
        keeper.call(game, "keys", "s")
        assert not started
        monkeypatch.setattr(keeper, "LONG_TRAIL_BYTES", 0)
        keeper.call(game, "keys", "s")
        with pytest.raises(InputError, match="no skill"):
            keeper.call(game, "do", "juggle")
        # Someone else plays behind its back.
        play(game, ("keys", "d"))
        view = keeper.call(game, "look")
        assert "What do you want to drop?" in view
        assert len(started) == 1

        started[0].kill()
        started[0].wait()
        assert keeper.call(game, "look") == view
        assert "The game is over" in keeper.call(game, "end")
        assert started[1].wait(60) == 0
    finally:
        for process in started:
            process.kill()
    assert command(tmp_path, "audit", game).returncode == 0


def test_watch_follows_a_game_in_colour_until_it_ends(tmp_path):
    game = new_game(tmp_path / "game")
    viewer = Viewer(*SAVESCUM, "watch", game)
    try:
        viewer.expect("", "welcome to NetHack")
        viewer.expect("", "game: m")
        pet = viewer.screen.buffer[5][5]
        assert (pet.data, pet.reverse) == ("d", True)
        play(game, ("keys", "i"))
        viewer.expect("", "long sword")
        play(game, ("keys", "<esc>]0;title\x07"))
        viewer.expect("", r"keys \x1b]0;title")
        assert viewer.screen.title == ""
        play(game, ("end",))
        viewer.expect("", "over: ended by the player")
        assert viewer.exit_code() == 0
    finally:
        viewer.close()


@pytest.mark.parametrize("last_call", ["end", "look"])
def test_watch_moves_on_to_the_next_game_of_a_folder(tmp_path, last_call):
    new_game(tmp_path / "first", (last_call,))
    viewer = Viewer(*SAVESCUM, "watch", tmp_path)
    try:
        viewer.expect("", "Valkyrie")
        new_game(tmp_path / "second", character="wiz-elf-cha-mal")
        viewer.expect("", "elven Wizard")
        viewer.process.send_signal(signal.SIGINT)
        assert viewer.exit_code() == 130
    finally:
        viewer.close()


def test_the_shell_and_python_play_the_same_game(savescum, tmp_path):
    seed = 10107497693064722846
    game = terminal(seed)
    pilot = Pilot(game)
    savescum("game", "new", "--seed", seed, "--dir", "g")
    for intent in ("survey", "explore 20", "search 5", "explore", "survey", "explore", "descend"):
        report = pilot.do(intent).text()
        assert savescum("game", "do", intent)[1] == f"{report}\n{pilot.look().text()}\n"
        assert savescum("game", "look")[1] == f"{pilot.look().text()}\n"
    assert "".join(event["keys"] for event in events(tmp_path / "g", "keys")) == game.to_run().keys


def test_the_score_of_a_game_that_is_given_up(savescum):
    savescum("game", "new", "--seed", 3, "--dir", "g")
    shown = savescum("game", "do", "explore")[1]
    assert "St:18/" in shown, "so that the score is at the edge of the screen"
    assert "score 7," in savescum("game", "end")[1]
    assert savescum("audit", "g")[0] == 0


def test_of_two_games_begun_in_one_folder_only_one_is_kept(tmp_path, monkeypatch):
    setup = Setup(model="m", purpose="analysis", character="val-dwa-law-fem", options=())
    sync = Trail.sync

    def overtaken(trail):
        monkeypatch.setattr(Trail, "sync", sync)
        create_game(tmp_path / "both", setup, 2)

    monkeypatch.setattr(Trail, "sync", overtaken)
    with pytest.raises(InputError, match="it is not empty"):
        create_game(tmp_path / "both", setup, 1)
    assert read_game(tmp_path / "both").seed == 2

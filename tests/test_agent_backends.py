"""The two games behind a terminal."""

import contextlib
import random
from pathlib import Path

import pytest
from agent_games import BINARY, needs_binary, on_both_backends

from savescum import InputError, Run
from savescum.harness.backends import open_backend
from savescum.harness.backends.emulator import Emulator
from savescum.harness.record.results import logged_result
from savescum.nethack.progress import progress

RUN = Run(seed=5, character="val-dwa-law-fem", options=("color", "hilite_pet", "time", "!legacy"))
# With those that a terminal would take for signals, flow control or line editing.
KEYS = "hjklyubnHJKLs,i>\x1b\x1b \r\n!\x1a\x03\x13\x04\x7f\x00\xe9\\"


def game(binary, **changes):
    return contextlib.closing(open_backend(RUN.replace(**changes), binary))


@needs_binary
@pytest.mark.parametrize("seed", range(5))
def test_the_binary_is_seen_as_nle_sees_its_game(seed):
    # Debian's 3.6.6 makes the same first level from the same entropy.
    with game(None, seed=seed) as engine, game(BINARY, seed=seed) as binary:
        assert binary.screen() == engine.screen()
        assert max(binary.screen().colors) >= 16  # the pet, in inverse


def test_colours_have_nles_numbers():
    emulator = Emulator()
    emulator.feed(b"a \x1b[31mb\x1b[1mc\x1b[30md\x1b[0;7me \x1b[1;37mf\x1b[0;1mg")
    assert list(emulator.screen().colors[:9]) == [7, 0, 1, 9, 8, 23, 16, 31, 7]


@on_both_backends
@pytest.mark.parametrize("seed", range(3))
def test_keys_sent_singly_or_at_once_give_the_same_screen(binary, seed):
    keys = "".join(random.Random(seed).choices(KEYS, k=600))
    with game(binary, seed=seed) as singly, game(binary, seed=seed, keys=keys) as at_once:
        screens = set()
        for key in keys:
            singly.send(key)
            screens.add(singly.screen())
        assert len(screens) > 50
        assert singly.screen() == at_once.screen()


@on_both_backends
def test_a_game_ends_and_takes_no_more_keys(binary):
    with game(binary) as backend:
        backend.send("5s\x1b#quit\r")
        assert not backend.is_over()
        assert logged_result(backend.log_line()) == {}
        backend.send("y" + "\x1b" * 20)
        assert backend.is_over()
        assert logged_result(backend.log_line())["death"] == "quit"
        last = backend.screen()
        backend.send("jjj")
        assert backend.screen() == last


@needs_binary
def test_a_player_gets_no_shell_and_leaves_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("SHELL", "/bin/sh")
    with game(BINARY) as backend:
        backend.send(f"!>{tmp_path}/escaped\r\x1b")
    assert list(tmp_path.iterdir()) == []


@needs_binary
def test_a_wrapper_script_names_its_data_folder(tmp_path):
    wrapper = tmp_path / "my nethack"
    wrapper.write_text(f'#!/bin/sh\nHACKDIR={Path(BINARY).resolve().parent}\n{BINARY} "$@"\n')
    wrapper.chmod(0o755)
    with game(str(wrapper)) as wrapped, game(BINARY) as plain:
        assert wrapped.screen() == plain.screen()


def test_other_programs_are_refused(tmp_path):
    with pytest.raises(InputError, match="no program"):
        game(str(tmp_path / "absent"))
    with pytest.raises(InputError, match="does not look like NetHack"):
        game("true")
    (tmp_path / "nhdat").touch()
    (broken := tmp_path / "nethack").write_text("#!/bin/sh\necho Cannot open dungeon\n")
    broken.chmod(0o755)
    with pytest.raises(InputError, match="did not start a game: Cannot open dungeon"):
        game(str(broken))


def test_progress_is_the_better_of_depth_and_experience():
    assert progress(1, 1) == 0
    assert progress(12, 3) == pytest.approx(0.2061285, abs=1e-6)
    assert progress(2, 10) == pytest.approx(0.1790995, abs=1e-6)
    assert progress(53, 1) == progress(50, 1)
    assert progress(1, 1, ascended=True) == 1

"""The labels of exported keys, and exports of nle's own recordings."""

import bz2
import itertools

import commands
import gymnasium
import numpy as np
import pytest
from games import DEBUG, ESC, TESTS, run_python
from test_env import recorded

from savescum import Game, Run
from savescum.engine import reads
from savescum.export.labels import _command, intent_names, labels_of

# Keys, their intent, and whether they are re-rolls. The Valkyrie's wand is e.
SCRIPT = [
    (ESC, "none", False),
    ("\x17", "wizwish", False),
    (f"12{ESC}wet wet ", "wish", True),
    ("wand of light\n", "wish", False),
    (f"a-a-7{ESC}", "zap", True),
    ("ze", "zap", False),
    ("3s", "search", False),
    ("a-", "fight", True),
    ("Fh", "fight", False),
    ("mjk", "move", False),
    (f"#ennh{ESC * 2}", "none", False),
    ("#sit\n", "sit", False),
    (f"Ca{ESC}", "call", False),
]
RUN = Run(seed=2, character="val-hum-law-fem", options=DEBUG, keys="".join(k for k, *_ in SCRIPT))
INTENTS = [intent for keys, intent, _ in SCRIPT for _ in keys]
REROLLS = [is_reroll for keys, _, is_reroll in SCRIPT for _ in keys]


@pytest.fixture
def export(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RUN.save("run.json")
    return lambda *arguments: commands.savescum(capsys, "export", *map(str, arguments))


def labels(path):
    with np.load(path) as game:
        return game["intent_names"][game["intents"]].tolist(), game["rerolls"].tolist()


def test_every_key_is_labelled(export):
    export("run.json", "--format=npz", "--out=run.npz")
    export("run.json", "--format=nld", "--out=data")
    assert labels("run.npz") == labels("data/run/labels.npz") == (INTENTS, REROLLS)


@pytest.mark.parametrize("options", [(), DEBUG])
def test_an_abbreviated_command_is_labelled_as_the_game_completes_it(options):
    game = Game(seed=2, options=options)
    game.press(ESC)
    here, run = game.snapshot(), game.to_run()
    names = [each.name for each in reads.commands() if each.name.isalpha()]
    for word in sorted({name[:size] for name in names for size in (1, 2, 5)}):
        game.restore(here)
        game.press(f"#{word}")
        completed = game.screen[0].split()[1]
        # A cheap way to the label alone: some of these commands would end the game.
        found = _command(f"#{word}\n".encode(), number_pad=False, debug=bool(options))
        assert found == (completed if completed in names else "none"), word
    assert intent_names()[labels_of(run.replace(keys=f"{ESC}#lo\n")).intents[-1]] == "loot"


def test_a_process_that_has_played_no_game_can_export(export):
    script = """
        from savescum.cli import main
        main(["export", "run.json", "--format=npz", "--out=run.npz"])
    """
    assert run_python(script).stderr == b""
    assert labels("run.npz") == (INTENTS, REROLLS)


def test_rerolls_can_be_left_out(export, tmp_path):
    export("run.json", "--format=npz", "--out=all.npz")
    _, said, _ = export("run.json", "--format=npz", "--out=few.npz", "--drop-rerolls")
    export("run.json", "--format=nld", "--out=data", "--drop-rerolls")
    assert f"{sum(REROLLS)} re-rolls among them were dropped" in said
    kept = ~np.array(REROLLS)
    with np.load("all.npz") as whole, np.load("few.npz") as few:
        for name in ("keypresses", "actions", "intents"):
            assert np.array_equal(few[name], whole[name][kept])
        assert np.array_equal(few["tty_chars"], whole["tty_chars"][[True, *kept]])
        assert few["rewards"].sum() == whole["rewards"].sum()
        screens = [screen.tobytes() for screen in few["tty_chars"][:-1]]
        assert recorded(tmp_path / "data/run") == (screens, few["keypresses"].tobytes())
    assert labels("data/run/labels.npz") == labels("few.npz")


def test_a_win_is_labelled_from_its_first_wish_to_its_offering():
    found = labels_of(Run.load(TESTS.parent / "examples/wins/records/fewest-turns.json"))
    real = [intent_names()[at] for at, idle in zip(*found, strict=True) if not idle]
    commands_given = [intent for intent, _ in itertools.groupby(real)]
    assert commands_given[-1] == "offer"
    assert commands_given[commands_given.index("wish") - 1] == "quaff"
    assert real.count("none") < len(real) / 50 < found.rerolls.count(1)


def played_in_nle(folder, task, seeds, steps, **arguments):
    """The recording, and the glyphs after each step."""
    env = gymnasium.make(f"nle:{task}-v0", save_ttyrec_every=1, savedir=str(folder), **arguments)
    env.unwrapped.nethack._pynethack.set_initial_seeds(*seeds, False, None)
    env.reset()
    env.action_space.seed(1)
    seen = []
    for _ in range(steps):
        observation, _, over, *_ = env.step(env.action_space.sample())
        seen.append(observation["glyphs"].tobytes())
        if over:
            break
    env.close()
    return next(folder.glob("*.bz2")), seen


@pytest.mark.parametrize(
    ("task", "seeds", "steps", "arguments", "flags"),
    [
        ("NetHackScore", (42, 42), 5000, {"observation_keys": ("glyphs",)}, ["--seeds=42"]),
        ("NetHackGold", (1, 2), 100, {}, ["--seeds=1, 2"]),
        ("NetHackChallenge", (3, 3), 100, {}, ["--seeds=3"]),
        ("NetHack", (4, 5), 100, {"character": "val"}, ["--seeds=4,5", "--character=val"]),
    ],
)
def test_nles_recording_gives_full_observations(
    task, seeds, steps, arguments, flags, export, tmp_path
):
    path, seen = played_in_nle(tmp_path / "nle", task, seeds, steps, **arguments)
    assert export(path, "--format=npz", "--out=game.npz", *flags)[::2] == (0, "")
    with np.load("game.npz") as game:
        rows = (row.tobytes() for row in game["glyphs"])
        assert all(each in rows for each in seen)
        assert len(game["intents"]) == len(game["keypresses"]) >= len(seen)


def test_a_recording_that_cannot_be_matched_is_refused(export, tmp_path):
    path, _ = played_in_nle(tmp_path / "nle", "NetHackScore", (1, 1), 20)
    (tmp_path / "cut.ttyrec3.bz2").write_bytes(path.read_bytes()[:-20])
    (tmp_path / "text.ttyrec3.bz2").write_text("hello")
    (tmp_path / "empty.ttyrec3.bz2").write_bytes(bz2.compress(b""))
    for arguments, message in [
        ([path, "--seeds=2"], "differs from the recording at the first screen"),
        ([path], "need --seeds"),
        ([path, "--seeds=one"], "one to three whole numbers"),
        (["run.json", "--seeds=1"], "only for nle's recordings"),
        (["cut.ttyrec3.bz2", "--seeds=1"], "stops short"),
        (["text.ttyrec3.bz2", "--seeds=1"], "cannot be read"),
        (["empty.ttyrec3.bz2", "--seeds=1"], "not a recording"),
    ]:
        code, _, error = export(*arguments, "--format=npz", "--out=game.npz")
        assert (code, error.count("\n"), message in error) == (2, 1, True), error
    assert not (tmp_path / "game.npz").exists()

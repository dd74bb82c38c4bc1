"""`savescum export`, read back by the programs that each format is for."""

import os
import pickle
import re
import shutil
import signal
import struct
import subprocess
import sys
import time
import tracemalloc

import commands
import nle.dataset
import numpy as np
import pyte
import pytest
from games import CRASH, DEBUG, ESC, EXPECTED, PANIC, QUIET, SAMPLES, TESTS, environment, sample
from nle import nethack

from savescum import Run
from savescum.export import recording
from savescum.export.formats import SUFFIXES, export
from savescum.runs.check import process as replay_process
from savescum.runs.check import verifier
from savescum.runs.run import MAX_CLOCK
from savescum.verify import verify

SHORT = Run(seed=1, character="val-dwa-law-fem", options=QUIET, keys=f"{ESC}hjkls")
CHEAT = SHORT.replace(options=DEBUG)
WON = SAMPLES / "debug-ascension.json"
# A C1 control that clears the screen, and a letter above ASCII.
ODD_NAME = "\x9b2J\xe9"


@pytest.fixture
def savescum(capsys, tmp_path, monkeypatch):
    """Exports in an empty folder, for the exit code, output and error output."""
    monkeypatch.chdir(tmp_path)

    def run(format_name, out, *runs):
        capsys.readouterr()
        return commands.savescum(capsys, "export", *runs, "--format", format_name, "--out", out)

    return run


def saved(run, name="run.json"):
    run.save(name)
    return name


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def arrays(run, folder):
    export(run, "npz", folder / "game.npz")
    with np.load(folder / "game.npz") as archive:
        return dict(archive)


def frames(path):
    data, offset = path.read_bytes(), 0
    while offset < len(data):
        seconds, microseconds, length = struct.unpack_from("<iii", data, offset)
        offset += 12 + length
        yield seconds * 10**6 + microseconds, data[offset - length : offset]


def shown(output):
    screen = pyte.Screen(80, 24)
    pyte.ByteStream(screen).feed(output)
    return tuple(screen.display)


def games_in(folder):
    """Each game as nle.dataset gives it, by name: its row of the database, and its frames."""
    database = str(folder.parent / "games.db")
    nle.dataset.db.create(database)
    nle.dataset.add_nledata_directory(str(folder), "games", database)
    dataset = nle.dataset.TtyrecDataset("games", 1, 500, dbfilename=database, shuffle=False)
    batches = [{name: array[0].copy() for name, array in batch.items()} for batch in dataset]
    whole = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    return {
        dataset.get_paths(game)[0].split("/")[0]: (
            dict(dataset.get_meta(game)),
            {name: array[whole["gameids"] == game] for name, array in whole.items()},
        )
        for game in set(whole["gameids"].tolist()) - {0}
    }


@pytest.mark.skipif(not shutil.which("ttyplay"), reason="needs ttyplay, from the ttyrec package")
def test_ttyplay_plays_a_ttyrec_to_the_last_screen(savescum):
    run = sample("stock-val.json")
    run = run.replace(keys=run.keys[:2000])
    assert savescum("ttyrec", "a.ttyrec", saved(run)) == (
        0,
        "run.json: saved as a.ttyrec (2,000 keys, unfinished)\n",
        "",
    )
    played = subprocess.run(
        ["ttyplay", "-n", "a.ttyrec"], input=b"", capture_output=True, check=True, timeout=60
    )
    assert shown(played.stdout) == verify(run, screen=True).screen


def test_a_ttyrec_starts_at_the_clock_and_gives_a_key_50_ms(tmp_path):
    run = SHORT.replace(keys=f"i{ESC}" * 3)
    export(run, "ttyrec", tmp_path / "a")
    times, output = zip(*frames(tmp_path / "a"), strict=True)
    assert list(times) == [SHORT.clock * 10**6 + 50_000 * key for key in range(7)]
    assert shown(b"".join(output)) == verify(run, screen=True).screen


def test_times_still_rise_from_the_latest_clock(tmp_path):
    export(SHORT.replace(clock=MAX_CLOCK, keys=f"{ESC}:" * 30), "ttyrec", tmp_path / "a")
    times = [when for when, _ in frames(tmp_path / "a")]
    assert times == sorted(set(times))
    assert times[-1] // 10**6 == MAX_CLOCK


def test_a_typed_name_cannot_command_the_terminal(tmp_path):
    export(SHORT.replace(keys=f"{ESC}#name\nia{ODD_NAME}\ni"), "ttyrec", tmp_path / "a")
    output = b"".join(data for _, data in frames(tmp_path / "a"))
    assert output.isascii()
    assert b"named ?2J?" in output


def test_nle_dataset_gives_the_keys_and_endings_of_each_game(savescum, tmp_path):
    files = {"debug-ascension.json", "described-wiz.json", "reseeded-val.json", "tempered-arc.json"}
    assert savescum("nld", "data", *(SAMPLES / file for file in files))[0] == 0
    games = games_in(tmp_path / "data")
    assert {f"{name}.json" for name in games} == files
    for name, (row, steps) in games.items():
        run, expected = sample(f"{name}.json"), EXPECTED[f"{name}.json"]
        assert steps["keypresses"].tobytes() == run.keys.encode("latin-1")
        assert row["death"].partition(" while ")[0] == (expected["death"] or "unfinished")
        assert row["turns"] == expected["turns"]
        assert "{role}-{race}-{align0}-{gender0}".format_map(row).lower() == run.character
        assert (row["uid"], row["starttime"], row["birthdate"] > 0) == (0, run.clock, True)


def test_nld_pairs_each_key_with_the_screen_and_score_before_it(savescum, tmp_path):
    run = sample("sealed-bar.json")
    run = run.replace(keys=run.keys[:1000])
    savescum("nld", "data", saved(run))
    row, steps = games_in(tmp_path / "data")["run"]
    seen = arrays(run, tmp_path)
    for name in ("tty_chars", "tty_colors", "tty_cursor"):
        assert np.array_equal(steps[name], seen[name][:-1]), name
    status = seen["blstats"]
    assert np.array_equal(steps["scores"], status[:-1, nethack.NLE_BL_SCORE])
    assert set(np.diff(steps["timestamps"])) == {50_000}
    assert row["points"] == status[-1, nethack.NLE_BL_SCORE] > 0
    assert row["hp"] == status[-1, nethack.NLE_BL_HP]
    assert row["maxlvl"] == status[:, nethack.NLE_BL_DEPTH].max()
    assert row["achieve"] == "0x0"


def test_nld_loads_with_odd_keys_killers_and_file_names(savescum, tmp_path):
    killer = f"{ESC}\x07minotaur\nCmm.{ODD_NAME}\n"
    run = CHEAT.replace(keys=f"{killer}\x00\xffsss y y y{ESC * 12}")
    savescum("nld", "data", saved(run, ".[a].xlogfile.json"), saved(SHORT.replace(keys="")))
    row, steps = games_in(tmp_path / "data")["__a__xlogfile"]
    assert steps["keypresses"].tobytes() == run.keys[: verify(run).pressed].encode("latin-1")
    assert "?2J?" in row["death"]


def test_runs_can_be_added_to_a_dataset(savescum, tmp_path):
    savescum("nld", "data", saved(SHORT))
    savescum("nld", "data", WON)
    assert set(games_in(tmp_path / "data")) == {"run", "debug-ascension"}


def test_npz_holds_what_nle_itself_observes(tmp_path):
    run = sample("tempered-arc.json")
    run = run.replace(keys=run.keys[:600], options=tuple({*run.options, "color"}))
    plain = subprocess.run(
        [sys.executable, TESTS / "plain_observations.py"],
        input=pickle.dumps(run),
        capture_output=True,
        check=True,
        cwd=replay_process._FOLDER,
        env=environment(LD_PRELOAD=f"./{replay_process._PRELOAD}", TZ="UTC0"),
    )
    observations, seen = pickle.loads(plain.stdout), arrays(run, tmp_path)
    for name in observations[0]:
        assert np.array_equal(seen[name], [step[name] for step in observations]), name
    for name, layout in nethack.OBSERVATION_DESC.items():
        if name != "screen_descriptions":
            assert (seen[name].shape, seen[name].dtype) == (
                (601, *layout["shape"]),
                layout["dtype"],
            )
    assert "screen_descriptions" not in seen
    assert seen["format"] == 1
    assert not seen["terminated"].any()


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_recording_does_not_change_the_game(format_name, tmp_path):
    run = sample("described-wiz.json")
    run = run.replace(keys=run.keys[:300], reseed=[[100, 5]])
    assert export(run, format_name, tmp_path / "out") == verify(run)


def test_colour_is_added_unless_it_is_refused_or_changes_the_game(tmp_path, monkeypatch):
    def is_colored(run):
        return arrays(run, tmp_path)["tty_colors"].max() > 7

    assert is_colored(SHORT)
    assert not is_colored(SHORT.replace(options=(*QUIET, "!color")))
    # Games that colour really changes are rare, so another seed plays the part.
    monkeypatch.setattr(recording, "verify", lambda run: verify(run.replace(seed=len(run.options))))
    assert not is_colored(SHORT)


def test_a_described_run_has_descriptions(tmp_path):
    seen = arrays(SHORT.replace(describe=True), tmp_path)
    x, y = seen["blstats"][-1, :2]
    assert b"valkyrie called Agent" in seen["screen_descriptions"][-1, y, x].tobytes()


def test_rewards_add_up_to_the_score_and_the_end_is_marked(tmp_path):
    run = sample("tempered-sam.json")
    seen = arrays(run.replace(keys=run.keys + "sss"), tmp_path)
    assert seen["keypresses"].tobytes() == run.keys.encode("latin-1")
    assert np.flatnonzero(seen["terminated"]).tolist() == [len(run.keys) - 1]
    scores = seen["blstats"][seen["blstats"].any(axis=1), nethack.NLE_BL_SCORE]
    totals = np.cumsum(seen["rewards"])
    assert np.array_equal(totals[: len(scores) - 1], scores[1:] - scores[0])
    assert totals[-1] == scores[-1] > 0


def test_a_key_that_nle_has_no_action_for_is_kept_and_marked(tmp_path):
    seen = arrays(SHORT.replace(keys=f"{ESC}k\x00\xff\n"), tmp_path)
    assert seen["keypresses"].tolist() == [27, ord("k"), 0, 255, 10]
    escape = nethack.ACTIONS.index(nethack.Command.ESC)
    assert seen["actions"].tolist() == [escape, 0, -1, -1, -1]


def test_a_run_without_keys_has_one_observation(tmp_path):
    seen = arrays(SHORT.replace(keys=""), tmp_path)
    assert (len(seen["glyphs"]), len(seen["actions"]), len(seen["rewards"])) == (1, 0, 0)


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_the_same_runs_give_the_same_bytes(savescum, tmp_path, format_name):
    for out in ("one", "two"):
        assert savescum(format_name, out, WON, saved(SHORT))[0] == 0
    assert contents(tmp_path / "one") == contents(tmp_path / "two") != {}


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_the_writer_never_holds_the_whole_game(tmp_path, format_name):
    def peak(keys):
        tracemalloc.start()
        try:
            export(SHORT.replace(keys=f"{ESC}i" * keys), format_name, tmp_path / str(keys))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    export(SHORT, format_name, tmp_path / "imports")
    assert peak(1200) < peak(200) + 200_000


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_a_run_that_breaks_the_game_is_left_out(savescum, tmp_path, format_name):
    crash = saved(CHEAT.replace(keys=ESC + CRASH), "crash.json")
    panic = saved(CHEAT.replace(keys=ESC + PANIC), "panic.json")
    status, _, errors = savescum(format_name, "out", crash, panic, saved(SHORT))
    assert status == 1
    assert errors.splitlines() == [
        "crash.json: left out: the game crashed with signal 11",
        "panic.json: left out: the game panicked: Crash test.",
    ]
    assert [path.stem for path in (tmp_path / "out").iterdir()] == ["run"]


def test_a_named_file_is_replaced_only_by_a_whole_export(savescum, tmp_path):
    file = tmp_path / "a.ttyrec"
    file.write_text("old")
    file.chmod(0o600)
    assert savescum("ttyrec", file, saved(CHEAT.replace(keys=ESC + PANIC)))[0] == 1
    assert file.read_text() == "old"
    assert savescum("ttyrec", file, saved(SHORT))[0] == 0
    assert (b"Agent" in file.read_bytes(), file.stat().st_mode & 0o777) == (True, 0o600)


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_of_two_exports_to_one_name_only_one_is_saved(savescum, tmp_path, monkeypatch, format_name):
    name, record, theirs = "out/run" + SUFFIXES[format_name], verifier.record, {}

    def overtaken(*arguments):
        monkeypatch.setattr(verifier, "record", record)
        export(CHEAT, format_name, tmp_path / name)
        theirs.update(contents(tmp_path / "out"))
        return record(*arguments)

    monkeypatch.setattr(verifier, "record", overtaken)
    errors = f"run.json: left out: another program has just made {name}\n"
    assert savescum(format_name, "out/", saved(SHORT)) == (1, "", errors)
    assert contents(tmp_path / "out") == theirs != {}


def test_runs_of_one_name_are_numbered(savescum, tmp_path):
    (tmp_path / "other").mkdir()
    savescum("ttyrec", "out", saved(SHORT), saved(CHEAT, "other/run.json"))
    assert set(contents(tmp_path / "out")) == {"run.ttyrec", "run-2.ttyrec"}


def test_keys_after_the_end_are_reported(savescum):
    run = Run.load(WON)
    said = savescum("ttyrec", "out/", saved(run.replace(keys=run.keys + "sss")))[1]
    assert "out/run.ttyrec (120 keys, ascended; 3 more after the game's end were dropped)" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("npz", "out", "run.json", "absent.json"), "absent.json: cannot be read"),
        (("npz", "out"), "Missing argument"),
        (("hdf5", "out", "run.json"), "not one of 'ttyrec', 'nld', 'npz'"),
        (("npz", "", "run.json"), "--out must name"),
        (("npz", "run.json", "run.json"), "would replace a run file"),
        (("npz", "run.json", WON), "would replace a run file"),
        (("npz", "all.npz", "run.json", WON), "2 runs cannot share the file"),
        (("npz", "no/a.npz", "run.json"), "there is no folder"),
        (("nld", "no/data", "run.json"), "there is no folder"),
        (("nld", "x" * 300, "run.json"), "too long"),
        (("npz", "x" * 300, "run.json"), "too long"),
        (("npz", "pipe", "run.json"), "not a regular file"),
        (("nld", "run.json", WON), "it is not a folder"),
        (("npz", "taken", WON, "run.json"), "taken/run.npz already exists"),
        (("nld", ".", WON, "taken.json"), "taken already exists"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(savescum, tmp_path, arguments, cause):
    saved(SHORT)
    saved(SHORT, "taken.json")
    os.mkfifo("pipe")
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "run.npz").write_text("mine")
    before = contents(tmp_path), set(tmp_path.rglob("*"))
    status, said, errors = savescum(*arguments)
    assert (status, said, errors.count("\n")) == (2, "", 1)
    assert cause in errors
    assert (contents(tmp_path), set(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "kill"])
def test_an_interrupted_export_leaves_nothing(tmp_path, blow):
    SHORT.replace(keys=ESC * 10**6).save(tmp_path / "run.json")
    with subprocess.Popen(
        [sys.executable, "-m", "savescum", "export", "run.json", "--format=npz", "--out=a.npz"],
        cwd=tmp_path,
        env=environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        while process.poll() is None and not any(tmp_path.glob(".savescum-*/glyphs")):
            time.sleep(0.01)
        process.send_signal(blow)
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]


def test_the_examples_in_the_docs_run(savescum):
    savescum("nld", "dataset", WON)
    savescum("npz", "run.npz", WON)
    page = (TESTS.parent / "docs" / "datasets.md").read_text()
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    keys = Run.load(WON).keys.encode("latin-1")
    assert keys.endswith(names["keys"].tobytes())
    assert len(names["glyphs"]) == len(names["rewards"]) + 1 == len(keys) + 1

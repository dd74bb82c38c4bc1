"""Fresh luck, the hidden state, archives, and many starts."""

import enum
import json
import pickle
import random
import re

import numpy as np
import pytest
from env_comparison import as_bytes
from games import DEBUG, ESC, run_python
from test_env import KEYBOARD, check_saves_as_a_run, make, recorded, wander

from savescum import Game, InputError, Run
from savescum.env import Archive, archive_file, starts


def test_fresh_luck_changes_the_future_and_saves_as_a_run():
    env = make()
    env.reset(seed=1)
    wander(env, 10)
    here = env.snapshot()

    def future(*lucks, **restoring):
        env.restore(here, **restoring)
        for luck in lucks:
            env.reseed(luck)
        steps = wander(env)
        check_saves_as_a_run(env)
        return steps

    one = future(1)
    assert one == future(reseed=1) == future(2, 1) == future(1, reseed=3)
    assert future() != one != future(2)


@pytest.mark.parametrize("luck", [True, False])
def test_the_flag_of_reset_is_not_taken_for_a_number(luck):
    env = make()
    env.reset(seed=1)
    with pytest.raises(InputError, match="reseed must be an integer"):
        env.restore(env.snapshot(), reseed=luck)


def test_there_is_no_state_before_the_first_reset():
    assert not hasattr(make(), "state")


def test_set_current_seeds_is_undone_pickled_and_refused_as_a_run():
    env = make()
    env.reset(seed=1)
    before = env.snapshot()
    env.nethack.set_current_seeds(5, 6)
    assert env.get_seeds() == (5, 6, False, 0)
    twin, expected = pickle.loads(pickle.dumps(env)), wander(env)
    assert wander(twin) == expected
    with pytest.raises(InputError, match="cannot hold set_current_seeds"):
        env.to_run()
    env.restore(before)
    assert env.get_seeds() == (1, 1, False, None)
    assert wander(env) != expected


def test_the_state_is_the_games_and_stays_as_it_was():
    env = make()
    env.reset(seed=1)
    wander(env, 10)
    state, expected = env.state, Game.from_run(env.to_run()).state
    wander(env, 10)
    assert (state.hero, state.monsters) == (expected.hero, expected.monsters)
    assert env.state.hero.turn > state.hero.turn


@pytest.mark.parametrize("asked", [True, False])
def test_info_names_the_cause_of_death_when_asked(asked):
    env = make(wizard=True, cause_of_death=asked, **KEYBOARD)
    env.reset(seed=1)
    for key in f"{ESC}\x17wand of death\n".encode():
        assert "cause_of_death" not in env.step(key)[-1]
    letter = env.state.inventory[-1].letter
    steps = (env.step(key) for key in f"z{letter}.  y".encode())
    info = next(info for *_, over, _, info in steps if over)
    assert info.get("cause_of_death") == ("shot himself with a death ray" if asked else None)


def test_rgb_array_gives_a_new_picture_each_time():
    env, pixel = make(render_mode="rgb_array"), make(render_mode="pixel")
    env.reset(seed=1), pixel.reset(seed=1)
    first = env.render()
    assert np.array_equal(first, pixel.render())
    wander(env, 5), wander(pixel, 5)
    assert np.array_equal(env.render(), pixel.render())
    assert not np.array_equal(env.render(), first)


@pytest.mark.parametrize("keys", [("glyphs",), ("tty_chars",)])
def test_a_recording_leaves_out_what_a_restore_took_back(keys, tmp_path):
    for name in ("straight", "rewound"):
        folder = str(tmp_path / name)
        env = make(save_ttyrec_every=1, savedir=folder, observation_keys=keys, **KEYBOARD)
        env.reset(seed=1)
        for key in b"hjkls":
            if name == "rewound":
                here = env.snapshot()
                env.step(ord("i"))
                env.restore(here)
            env.step(key)
        env.close()
    screens, typed = recorded(tmp_path / "straight")
    assert (screens, typed) == recorded(tmp_path / "rewound")
    assert b"Dlvl:1" in screens[-1]


def explore(task="NetHackScout", count=120):
    """An archive of a branching exploration, deep in the dungeon too, and the plain snapshots."""
    env, archive, plain = make(task, wizard=True, **KEYBOARD), Archive(), {}
    chance = random.Random(1)
    for number in range(count):
        if number % 50 == 0:
            env.reset(seed=number)
        else:
            env.restore(archive[chance.choice(list(archive)[-4:])], reseed=number % 3 or None)
        teleport = f"{ESC}\x16{chance.randrange(1, 9)}\n{ESC}" * (number % 5 == 1)
        for key in (teleport + "".join(chance.choices("hjklyubn ", k=6))).encode():
            if not env.nethack.stopped:
                env.step(key)
        if not env.nethack.stopped:
            key = (np.int64(number), "cell", b"\xff")
            archive[key] = plain[key] = env.snapshot()
        if number % 7 == 6:
            del archive[next(iter(archive))]
    return env, archive, plain


def sequel(env, snapshot):
    env.restore(snapshot)
    results = [env.to_run()]
    for key in f"{ESC}\x162\n{ESC}hjkl".encode():
        results += [] if env.nethack.stopped else [as_bytes(env.step(key))]
    return results


def test_an_archive_gives_back_the_very_snapshots():
    env, archive, plain = explore()
    assert len(archive) > 90
    assert all(sequel(env, archive[key]) == sequel(env, plain[key]) for key in archive)


def test_an_archive_opens_in_another_process(tmp_path):
    env, archive, _ = explore(count=60)
    archive.save(tmp_path / "archive.json")
    script = f"""
        from test_env_planning import *
        env = make("NetHackScout", wizard=True, **KEYBOARD)
        archives = Archive.load({str(tmp_path / "archive.json")!r}), pickle.load(sys.stdin.buffer)
        found = [[(key, sequel(env, each[key])) for key in each] for each in archives]
        pickle.dump(found, sys.stdout.buffer)
    """
    found = pickle.loads(run_python(script, input=pickle.dumps(archive), check=True).stdout)
    assert found == [[(key, sequel(env, archive[key])) for key in archive]] * 2


def test_an_archives_file_holds_a_common_prefix_once(tmp_path):
    env, archive = make(**KEYBOARD), Archive()
    env.reset(seed=1)
    for key in b"hjhjhj":
        env.step(key)
    fork = env.snapshot()
    for key in b"kl":
        env.restore(fork)
        env.step(key)
        archive[key] = env.snapshot()
    archive.save(tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["links"] == [
        [0, "hjhjhj"], [1, "k"], [1, "l"],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2 is newer"),
        ({"links": [[1, "h"]]}, "not an earlier one"),
        ({"links": [[0, "\u0100"]]}, "keys must be"),
        ({"links": [[0, -1]]}, "luck must be"),
        ({"links": 5}, "links: expected"),
        ({"entries": [["1", 9, "NetHackScore", "{}"]]}, "unknown node or task"),
        ({"entries": [["1", 0, "Pong", "{}"]]}, "unknown node or task"),
        ({"entries": [["print(1)", 0, "NetHackScore", "{}"]]}, "is no key"),
        ({"entries": [["([],)", 0, "NetHackScore", "{}"]]}, "is no key"),
        ({"entries": [["1", 0, "NetHackScore", "{}"]]}, "lacks the counter"),
        ({"entries": [["1", 0, "NetHackScore", "{'_steps': 'x'}"]]}, "_steps: expected"),
        ({"entries": [["1", 0, "NetHack", "{'dungeon_explored': {(0, 99): 1}}"]]}, "expected"),
        ({"options": ["\0"]}, "cannot be given"),
        ({"variant": {"wizkit_items": ["\0"]}}, "cannot be given"),
        ({"variant": {"disp": -1}}, "a seed must be"),
        ({"data_files": []}, "no data file 0"),
        (None, "not an archive"),
    ],
)
def test_a_bad_archive_is_refused_by_name(change, message, tmp_path):
    env, archive, path = make(), Archive(), tmp_path / "a.json"
    env.reset(seed=1)
    env.step(1)
    archive[1] = env.snapshot()
    archive.save(path)
    document = json.loads(path.read_text())
    (game,) = document["games"]
    for name, value in (change or {}).items():
        (game if name in game else document)[name] = value
    path.write_text(json.dumps(document) if change else "{")
    with pytest.raises(InputError, match=f"a.json: .*{re.escape(message)}"):
        Archive.load(path)


def test_an_archive_refuses_what_it_cannot_hold(tmp_path):
    env, archive = make(), Archive()
    env.reset(seed=1)
    with pytest.raises(InputError, match="holds results of"):
        archive[1] = 2
    archive[object()] = env.snapshot()
    with pytest.raises(InputError, match="cannot hold <object"):
        archive.save(tmp_path / "a.json")
    assert not list(tmp_path.iterdir())


def test_an_archive_that_could_not_be_loaded_is_not_saved(tmp_path, monkeypatch):
    env, archive = make(), Archive()
    env.reset(seed=1)
    archive[1] = env.snapshot()
    monkeypatch.setattr(archive_file, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="too large"):
        archive.save(tmp_path / "a.json")


def test_a_saved_key_equals_the_one_that_was_given():
    key = enum.Enum("Room", {"SHOP": "shop"}, type=str).SHOP, enum.IntEnum("Depth", "ONE").ONE
    env, archive = make(), Archive()
    env.reset(seed=1)
    archive[key] = env.snapshot()
    assert list(pickle.loads(pickle.dumps(archive))) == [key]


def test_each_of_many_starts_is_replayed_once_while_there_is_room(tmp_path, monkeypatch):
    count = 80
    for seed in range(count):
        keys = f"{ESC}\x163\n{ESC}"
        Run(seed=seed, character="val-dwa-law-fem", options=DEBUG, keys=keys).save(
            tmp_path / f"{seed}.json"
        )
    replays, replay = [], starts._replay
    monkeypatch.setattr(starts, "_replay", lambda *given: replays.append(1) or replay(*given))
    env = make(**KEYBOARD)

    def each_start():
        found = []
        for seed in range(count):
            env.reset(options={"start": tmp_path / f"{seed}.json"})
            found.append(sequel(env, env.snapshot()))
        return found

    assert each_start() == each_start()
    assert len(replays) == count
    monkeypatch.setattr(starts, "MOST_PACKED_BYTES", 0)
    env.reset(options={"start": Run(seed=99, character="val-dwa-law-fem")})
    env.reset(options={"start": tmp_path / "0.json"})
    assert len(replays) == count + 2

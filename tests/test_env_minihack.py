"""MiniHack on the engine. test_env.py compares it with MiniHack on plain nle."""

import pickle
import re
import warnings

import gymnasium
import numpy as np
import pytest
from env_comparison import as_bytes
from games import run_python
from gymnasium.vector import AutoresetMode
from test_env_vector import batched, comparable, play_beside_sync

from savescum import InputError
from savescum.env import Archive, registry
from savescum.env.batched import Batched

with warnings.catch_warnings(action="ignore"):
    import minihack

EAST, WEST = 1, 3
CUSTOM = "savescum.env:savescum/MiniHack-Navigation-Custom-v0"


def named(name):
    return f"savescum.env:savescum/MiniHack-{name}"


def corridor():
    """Five squares in a row, with a reward for the third, given once, and stairs on the last."""
    level = minihack.LevelGenerator(w=5, h=3)
    level.set_start_pos((0, 1))
    level.add_goal_pos((4, 1))
    env = gymnasium.make(CUSTOM, des_file=level.get_des())
    x, y = env.reset(seed=1)[0]["blstats"][:2]
    manager = minihack.RewardManager()
    manager.add_coordinate_event((x + 2, y), reward=5)
    manager.add_message_event(["never said"])
    return {"des_file": level.get_des(), "reward_manager": manager}


def test_every_id_of_minihack_is_offered():
    theirs = [name for name in gymnasium.registry if name.startswith("MiniHack")]
    assert [name for name in registry.TASKS if name.startswith("MiniHack")] == theirs
    assert all(issubclass(registry.task_named(name), minihack.MiniHack) for name in theirs)


@pytest.mark.parametrize(
    ("name", "arguments", "is_batched"),
    [
        ("Room-Trap-5x5-v0", {"reward_win": 3, "reward_lose": -2}, True),
        ("River-Lava-v0", {"obs_crop_h": 5, "obs_crop_w": 5, "obs_crop_pad": 7}, True),
        ("Room-5x5-v0", {"include_alignment_blstats": False, "seeds": [4]}, True),
        ("Room-5x5-v0", {"observation_keys": ("pixel_crop",)}, False),
        ("KeyRoom-S5-v0", {}, False),
    ],
)
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_vector_equals_single_environments(name, arguments, is_batched, mode):
    assert isinstance(batched(named(name), 1, **arguments), Batched) == is_batched
    assert play_beside_sync(named(name), 220, mode, **arguments)


def test_a_snapshot_holds_the_level_and_the_reward_manager():
    env = gymnasium.make(CUSTOM, **corridor())
    env.reset(seed=1)
    before = env.snapshot()
    assert [env.step(action)[1] for action in (EAST, EAST, WEST, EAST)] == [0, 5, 0, 0]
    after = pickle.loads(pickle.dumps(env.snapshot()))
    env.restore(before)
    assert [env.step(EAST)[1] for _ in range(2)] == [0, 5]
    env.update(minihack.LevelGenerator(w=9, h=9).get_des())
    env.reset(seed=1)
    env.restore(after)
    results = [env.step(action) for action in (WEST, EAST, EAST, EAST)]
    assert [result[1:3] for result in results] == [(0, False)] * 3 + [(0, True)]


def test_each_game_of_a_vector_has_its_own_reward_manager():
    envs = batched(CUSTOM, 2, max_episode_steps=9, **corridor())
    envs.reset(seed=1)
    envs.step([EAST, WEST])
    saved = envs.snapshot()
    results = [envs.step([EAST, EAST]) for _ in range(3)]
    assert [result[1].tolist() for result in results] == [[5, 0], [0, 5], [0, 0]]
    envs.restore(saved)
    assert [comparable(envs.step([EAST, EAST])) for _ in results] == list(map(comparable, results))


def test_an_archive_of_a_custom_level_opens_in_another_process(tmp_path):
    env, archive = gymnasium.make(CUSTOM, **corridor()), Archive()
    env.reset(seed=1)
    env.step(EAST)
    archive["near"] = env.snapshot()
    archive.save(tmp_path / "archive.json")
    script = f"""
        import pickle
        from savescum.env import Archive
        from test_env_minihack import *
        env = gymnasium.make(CUSTOM, **corridor())
        env.restore(Archive.load({str(tmp_path / "archive.json")!r})["near"])
        pickle.dump(as_bytes(env.step(EAST)), sys.stdout.buffer)
    """
    assert pickle.loads(run_python(script, check=True).stdout) == as_bytes(env.step(EAST))


def test_the_one_by_one_vector_takes_and_refuses_what_the_batch_does():
    envs = batched(named("KeyRoom-S5-v0"), 2)
    envs.reset(seed=np.int64(1))
    for mask in ([False, True], [False, False]):
        envs.reset(options={"reset_mask": mask})
    for actions, message in ([1], "need an action each"), ([1, 99], "must be an integer"):
        with pytest.raises(InputError, match=message):
            envs.step(actions)


def test_boxoban_is_seeded_archived_and_won(tmp_path, monkeypatch):
    (tmp_path / "unfiltered/train").mkdir(parents=True)
    (tmp_path / "unfiltered/train/0.txt").write_text("; 0\n######\n#@$ .#\n######\n\n")
    monkeypatch.setattr("minihack.envs.boxohack.LEVELS_PATH", str(tmp_path))
    envs, archive = batched(named("Boxoban-Unfiltered-v0"), 2), Archive()
    envs.reset(seed=4)
    assert [seeds[0] for seeds in envs.call("get_seeds")] == [4, 5]
    (archive[0],) = envs.snapshot([0])
    envs.restore(pickle.loads(pickle.dumps(archive))[0])
    assert [envs.step([EAST, EAST])[4]["end_status"].tolist() for _ in "12"] == [[0, 0], [2, 2]]


def test_observations_are_not_overwritten():
    env = gymnasium.make(named("Room-5x5-v0"))
    first = env.reset(seed=1)[0]
    kept = as_bytes([first])
    assert not np.array_equal(env.step(EAST)[0]["glyphs"], first["glyphs"])
    assert as_bytes([first]) == kept


@pytest.mark.parametrize("des_file", ["missing.des", "MAZE: nonsense"])
def test_a_level_that_does_not_compile_is_refused(des_file):
    with pytest.raises(InputError, match="des_file does not compile"):
        gymnasium.make(CUSTOM, des_file=des_file)


def test_a_level_is_no_run():
    env = gymnasium.make(named("Room-5x5-v0"))
    env.reset()
    with pytest.raises(InputError, match="cannot hold a MiniHack level"):
        env.to_run()


def test_without_minihack_the_error_names_the_extra():
    script = f"""
        sys.modules["minihack"] = None
        import gymnasium
        gymnasium.make("savescum.env:savescum/NetHackScore-v0")
        gymnasium.make({named("Room-5x5-v0")!r})
    """
    assert re.search(rb'install "savescum\[minihack\]"`\n$', run_python(script).stderr)

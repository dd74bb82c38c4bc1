"""The batched vector environment, against Gymnasium's own vector of single environments."""

import copy
import gc
import multiprocessing
import re
import signal
import subprocess
import threading

import gymnasium
import numpy as np
import pytest
from env_comparison import ALL_KEYS, as_bytes
from games import CRASH, DEBUG, ESC, HANG, PANIC, environment, run_python
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from nle import dataset, nethack
from test_env import KEYBOARD, identifier, make, recorded

from savescum import Game, InputError
from savescum.engine.library import hang_limit

FEW_KEYS = ("glyphs", "blstats", "message")
TASKS = {
    "NetHack": {"observation_keys": FEW_KEYS},
    "NetHackScore": {"observation_keys": ALL_KEYS, "penalty_mode": "linear"},
    "NetHackStaircase": {"penalty_mode": "square", "penalty_time": -0.1},
    "NetHackStaircasePet": {"penalty_mode": "always", "observation_keys": FEW_KEYS},
    "NetHackOracle": {"observation_keys": ("tty_chars",)},
    "NetHackGold": {"observation_keys": FEW_KEYS},
    "NetHackEat": {"penalty_mode": "exp", "observation_keys": ("inv_strs",)},
    "NetHackScout": {"observation_keys": FEW_KEYS},
    "NetHackChallenge": {"no_progress_timeout": 40},
}


def batched(name, count=3, **arguments):
    return gymnasium.make_vec(name, count, "vector_entry_point", **arguments)


def plain(value):
    """Arrays as lists, but observations as bytes."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [as_bytes([each]) if isinstance(each, dict) else each or 0 for each in value]
    return value.tolist()


def comparable(result):
    observations, *arrays, info = result
    return as_bytes([observations]), [(a.dtype, a.tobytes()) for a in arrays], plain(info)


def play_beside_sync(name, steps, mode=AutoresetMode.NEXT_STEP, count=3, choose=None, **arguments):
    """Raises at the first difference. Returns the statuses of the episodes that ended."""
    ours = batched(name, count, threads=2, autoreset_mode=mode, **arguments)
    theirs = gymnasium.make_vec(name, count, "sync", {"autoreset_mode": mode}, **arguments)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert comparable(ours.reset(seed=5)) == comparable(theirs.reset(seed=5))
    ours.action_space.seed(1)
    endings = []
    for step in range(steps):
        actions = choose(step) if choose else ours.action_space.sample()
        result = ours.step(actions)
        assert comparable(result) == comparable(theirs.step(actions)), f"step {step}"
        _, _, terminated, truncated, info = result
        ended = terminated | truncated
        endings += info.get("final_info", info)["end_status"][ended].tolist()
        if mode is AutoresetMode.DISABLED and ended.any():
            resets = [envs.reset(options={"reset_mask": ended}) for envs in (ours, theirs)]
            assert comparable(resets[0]) == comparable(resets[1])
    ours.close()
    theirs.close()
    return endings


def wander(envs, steps=40, seed=0):
    moves = np.random.default_rng(seed).integers(1, 9, (steps, envs.num_envs))
    return [comparable(envs.step(actions)) for actions in moves]


@pytest.mark.parametrize("task", TASKS)
def test_every_task_equals_its_single_environment(task):
    assert play_beside_sync(identifier(task), 700, max_episode_steps=300, **TASKS[task])


@pytest.mark.filterwarnings("ignore:.*smooth quitting")  # nle cannot quit from every prompt
@pytest.mark.parametrize("mode", AutoresetMode)
def test_every_autoreset_mode_is_gymnasiums(mode):
    arguments = {"no_progress_timeout": 24, "cause_of_death": True, "max_episode_steps": 20}
    endings = play_beside_sync(identifier("NetHackChallenge"), 150, mode, **arguments)
    assert {-1, 0} <= set(endings)


def test_nles_own_step_limit_ends_an_episode():
    few = {"observation_keys": FEW_KEYS, "actions": (nethack.Command.ESC,)}
    assert play_beside_sync(identifier(), 5003, count=1, **few) == [-1]


@pytest.mark.parametrize(
    ("task", "keys"),
    [
        ("NetHackStaircase", f"\x06{ESC}\x14>."),
        ("NetHackStaircasePet", f"\x06{ESC}\x14>.{ESC}\x07tame kitten\n"),
        ("NetHackOracle", "\x07Oracle\n"),
    ],
)
def test_a_goal_is_reached_as_in_the_single_environment(task, keys):
    script = f"{ESC}{keys}{ESC * 3}".encode()
    endings = play_beside_sync(
        identifier(task), len(script), choose=lambda at: [script[at]] * 3, wizard=True, **KEYBOARD
    )
    assert 2 in endings


def test_starts_and_their_fresh_luck_are_the_single_environments():
    game = Game(seed=3, options=DEBUG)
    game.press(f"{ESC}\x17potion of hallucination\n{ESC}qe{ESC * 4}")
    arguments = {"start": game.to_run(), "reseed": True, "max_episode_steps": 25}
    assert len(play_beside_sync(identifier(), 60, **arguments)) == 6


@pytest.mark.parametrize("task", ["NetHackScout", "NetHackChallenge"])
def test_snapshots_move_between_games_and_single_environments(task):
    envs, single = batched(identifier(task), threads=2), make(task)
    envs.reset(seed=1)
    wander(envs, 30)
    saved, runs = envs.snapshot(), envs.call("to_run")
    expected = wander(envs, seed=1)
    envs.restore(saved[::-1])
    assert envs.call("to_run") == runs[::-1]
    envs.restore(saved[:1], [0])
    envs.restore(saved[2:], np.array([False, False, True]))
    assert wander(envs, seed=1) == expected

    shown = envs.restore(saved[1])
    single.restore(saved[1])
    assert all(np.array_equal(glyphs, single.last_observation[0]) for glyphs in shown["glyphs"])
    for action in [*range(1, 9)] * 3:
        together, rewards, *_ = envs.step([action] * 3)
        alone, reward, *_ = single.step(action)
        assert all(np.array_equal(together[key][2], alone[key]) for key in alone)
        assert rewards.tolist() == [reward] * 3


def test_a_restore_undoes_an_ending_and_can_bring_fresh_luck():
    envs = batched(identifier(), max_episode_steps=41)
    envs.reset(seed=1)
    (first,) = envs.snapshot([0])

    def futures(**luck):
        envs.restore(first, **luck)
        steps = [envs.step([action] * 3) for action in [*range(1, 9)] * 5 + [1]]
        assert [truncated.any() for *_, truncated, _ in steps] == [False] * 40 + [True]
        return [b"".join(seen["glyphs"][at].tobytes() for seen, *_ in steps) for at in range(3)]

    assert len(set(futures())) == 1
    assert len(set(futures(reseed=7))) == 3
    assert futures(reseed=[9, 8, 7]) == futures(reseed=7)[::-1]


@pytest.mark.parametrize(
    ("keys", "fault"), [(PANIC, "Crash test"), (CRASH, "stack overflow"), (HANG, "stopped asking")]
)
def test_a_fault_ends_one_episode_of_the_batch(keys, fault):
    start = Game(seed=1, options=DEBUG).to_run()
    envs = batched(identifier(), threads=2, start=start, observation_keys=FEW_KEYS, **KEYBOARD)
    envs.reset()
    faults = []
    with hang_limit(0.3):
        for key in f"{ESC}{keys}{ESC * 8}".encode():
            *_, terminated, _, info = envs.step([27, key, 27])
            assert not terminated[::2].any()
            if "fault" in info:
                faults.append(info["fault"][1])
                break
    assert not envs.step([27, 27, 27])[2].any()
    assert len(faults) == 1
    assert fault in faults[0]


def test_observations_are_new_arrays_unless_asked():
    for copies in (True, False):
        envs = batched(identifier(), copy=copies, observation_keys=FEW_KEYS)
        first = envs.reset(seed=1)[0]["glyphs"]
        assert np.shares_memory(first, envs.step([1, 1, 1])[0]["glyphs"]) is not copies


def test_other_threads_run_during_a_step_and_cannot_spoil_it():
    envs, others = batched(identifier(), 16, threads=2), batched(identifier(), 16)
    envs.reset(seed=1), others.reset(seed=1)
    refusals, results = [], []
    stepper = threading.Thread(target=lambda: results.extend(wander(envs, 150)))
    stepper.start()
    while stepper.is_alive():
        try:
            envs._games[0].nethack.moment()
        except RuntimeError as error:
            refusals.append(str(error))
    assert set(refusals) == {"another thread is stepping this environment"}
    assert results == wander(others, 150)


SLOW_SIGACTION = """
#include <dlfcn.h>
#include <unistd.h>
int sigaction(int number, const void *new, void *old)
{
    int (*real)(int, const void *, void *) = dlsym(RTLD_NEXT, "sigaction");
    int result = real(number, new, old);
    if (number == 11 && !new)
        usleep(100000);
    return result;
}
"""


def test_threads_that_start_the_first_games_leave_the_hosts_crashes_fatal(tmp_path):
    """Both threads would see no handler, and the second would chain the guard to itself."""
    compiler = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "slow.so"]
    subprocess.run([*compiler, "-ldl"], input=SLOW_SIGACTION, text=True, check=True)
    script = f"""
        import ctypes, gymnasium, signal
        gymnasium.make_vec({identifier()!r}, 2, "vector_entry_point", threads=2).reset()
        signal.alarm(3)
        ctypes.string_at(8)
    """
    slowed = environment() | {"LD_PRELOAD": str(tmp_path / "slow.so")}
    assert run_python(script, env=slowed).returncode == -signal.SIGSEGV


def test_a_refused_reset_leaves_the_other_games_playing():
    envs, others = batched(identifier()), batched(identifier())
    envs.reset(seed=1), others.reset(seed=1)
    with pytest.raises(InputError, match="unknown option"):
        envs.reset(options={"reset_mask": [True, False, False], "strat": None})
    envs.step([1, 1, 1]), others.step([1, 1, 1])
    assert envs.call("to_run")[1:] == others.call("to_run")[1:]


def test_a_batch_refuses_to_be_copied():
    with pytest.raises(TypeError, match="restore its snapshots"):
        copy.deepcopy(batched(identifier()))


def test_a_forked_process_can_go_on_without_the_threads():
    envs = batched(identifier(), threads=3, observation_keys=FEW_KEYS)
    envs.reset(seed=1)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(wander(envs)) or envs.close())
    child.start()
    assert ours.poll(30)
    assert ours.recv() == wander(envs)
    child.join(30)
    assert child.exitcode == 0


def test_windows_are_used_again():
    def windows():
        with open("/proc/self/maps") as maps:  # noqa: PTH123
            return sum("r-xp" in line and "libnethack" in line for line in maps)

    counts = []
    for _ in range(3):
        batched(identifier(), 8).reset()
        gc.collect()
        counts.append(windows())
    assert counts[0] == counts[2] > 8


def test_games_past_the_limit_of_windows_take_turns(monkeypatch):
    roomy = gymnasium.make_vec(identifier(), 3)
    roomy.reset(seed=1)
    monkeypatch.setattr("savescum.env.backend._MOST_WINDOWS", 0)
    cramped = gymnasium.make_vec(identifier(), 3)
    cramped.reset(seed=1)
    assert not cramped.envs[0].nethack.seat.settle(0)
    assert wander(cramped) == wander(roomy)


def test_each_game_records_into_its_own_folder(tmp_path):
    envs = batched(identifier(), 2, save_ttyrec_every=1, savedir=tmp_path / "data", **KEYBOARD)
    screens = [envs.reset(seed=1)[0]["tty_chars"][1].tobytes()]
    screens += [envs.step([27, key])[0]["tty_chars"][1].tobytes() for key in b"hjkl"]
    envs.close()
    assert recorded(tmp_path / "data/1") == (screens[:-1], b"hjkl")
    dataset.db.create(str(tmp_path / "db"))
    dataset.add_nledata_directory(str(tmp_path / "data"), "games", str(tmp_path / "db"))
    games = dataset.TtyrecDataset("games", batch_size=2, dbfilename=str(tmp_path / "db"))
    assert set(next(iter(games))["gameids"][:, 0]) == {1, 2}


def test_it_renders_each_game():
    envs, single = batched(identifier(), render_mode="rgb_array"), make(render_mode="rgb_array")
    envs.reset(seed=1), single.reset(seed=2)
    envs.step([1, 2, 3]), single.step(2)
    assert np.array_equal(envs.render()[1], single.render())


def test_with_no_mode_make_vec_gives_gymnasiums_own_vector():
    envs = gymnasium.make_vec(
        identifier(), 2, wrappers=[gymnasium.wrappers.RecordEpisodeStatistics]
    )
    assert type(envs) is SyncVectorEnv


@pytest.mark.parametrize(
    ("arguments", "use", "message"),
    [
        ({"threads": 0}, "", "threads must be an integer from 1"),
        ({"count": 5000}, "", "num_envs must be an integer from 1 to 4096"),
        ({"autoreset_mode": "next"}, "", "use NextStep, SameStep, Disabled"),
        ({"penalty_mode": "cubic"}, "", "unknown penalty_mode 'cubic'"),
        ({"options": ["number_pad:x"]}, "", "refused one of the options number_pad:x"),
        ({}, lambda envs: envs.step([1, 2]), "3 games need an action each"),
        ({}, lambda envs: envs.step([1, 2, 99]), "an integer from 0 to 22"),
        ({}, lambda envs: envs.step(np.ones(3)), "an integer from 0 to 22"),
        ({}, lambda envs: envs.reset(seed=[1, 2]), "seed has 2 numbers for 3 games"),
        ({}, lambda envs: envs.snapshot([3]), "an index must be an integer from 0 to 2"),
        ({}, lambda envs: envs.snapshot([True]), "True or False for each of the 3 games"),
        ({}, lambda envs: envs.snapshot([[0], 1]), "indices must be a list or a mask"),
        ({}, lambda envs: envs.snapshot(np.array(1)), "indices must be a list or a mask"),
        ({}, lambda envs: envs.reset(options={"reset_mask": [0, 0, 1]}), "True or False for each"),
        ({}, lambda envs: envs.restore(envs.snapshot(), reseed=True), "reseed must be an integer"),
        ({}, lambda envs: envs.step([1, 2, -1]), "an integer from 0 to 22"),
        ({}, lambda envs: envs.step([1, 2, 1.5]), "an integer from 0 to 22"),
        ({}, lambda envs: envs.step([1, 2, 2**70]), "an integer from 0 to 22"),
        ({"autoreset_mode": []}, "", "use NextStep, SameStep, Disabled"),
        ({"options": ["a\0"]}, "", "holds a character that NetHack cannot be given"),
        ({}, lambda envs: envs.restore(envs.snapshot([0, 1])), "2 snapshots for 3 games"),
        ({}, lambda envs: envs.restore(7), "needs the result of env.snapshot()"),
    ],
)
def test_bad_input_is_named(arguments, use, message):
    def misuse():
        envs = batched(identifier(), **arguments)
        envs.reset()
        use(envs)

    with pytest.raises(InputError, match=re.escape(message)):
        misuse()


def test_it_says_when_a_reset_is_due():
    envs = batched(identifier(), autoreset_mode="Disabled", max_episode_steps=1)
    with pytest.raises(RuntimeError, match="call reset"):
        envs.step([1, 1, 1])
    envs.reset()
    envs.step([1, 1, 1])
    with pytest.raises(RuntimeError, match="game 0 is over"):
        envs.step([1, 1, 1])

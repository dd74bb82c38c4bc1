"""Play the same random actions in savescum's environment and in plain nle's, and compare.

`compare` runs this file as a script, with the verifier's library preloaded to stop nle's clock.
"""

import ctypes
import json
import os
import random
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
from nle import nethack

import savescum.runs.check
from savescum.runs.run import DEFAULT_CLOCK

ALL_KEYS = tuple(nethack.OBSERVATION_DESC)
MONK = ("role:mon", "race:hum", "align:neu", "gender:mal")
LEVEL_TELEPORT = 0x16

# name: task, arguments, and what is given to `seed` besides the core seed
CASES = {
    "score": ("NetHackScore", {}, None),
    "challenge": ("NetHackChallenge", {"character": "wiz-elf-cha-fem"}, None),
    "plain": ("NetHack", {"observation_keys": ("glyphs", "blstats", "message")}, None),
    "staircase": ("NetHackStaircase", {"penalty_mode": "square", "penalty_time": -0.1}, None),
    "pet": ("NetHackStaircasePet", {"penalty_mode": "always"}, None),
    "oracle": ("NetHackOracle", {}, None),
    "gold": ("NetHackGold", {}, None),
    "eat": ("NetHackEat", {"penalty_mode": "exp"}, None),
    "scout": ("NetHackScout", {}, None),
    "unprinted": (
        "NetHackChallenge",
        {"character": "sam-hum-law-mal", "observation_keys": ("chars", "screen_descriptions")},
        None,
    ),
    "short-and-blind": (
        "NetHackScore",
        {
            "character": "tou-hum-neu-fem",
            "observation_keys": ("message", "inv_strs"),
            "penalty_mode": "linear",
        },
        None,
    ),
    "unsaveable": (
        "NetHackScore",
        {"spawn_monsters": False, "fix_moon_phase": True, "options": ("catname:Tom", "legacy")},
        {"disp": 5, "reseed": True},
    ),
    "any-character": ("NetHackScore", {"character": "@"}, {"disp": 5}),
    "open-character": ("NetHackScore", {"character": "val"}, {"disp": 5}),
    "deep": (
        "NetHackScore",
        {
            "wizard": True,
            "options": (*nethack.NETHACKOPTIONS, *MONK),
            "observation_keys": ALL_KEYS,
            "actions": (*range(1, 128), 0x80 | ord("q")),
            "allow_all_modes": True,
            "allow_all_yn_questions": True,
        },
        {"disp": 6, "lgen": 7},
    ),
}
CASES["seeded-in-play"] = CASES["deep"]
MINIHACK = (
    "Room-Ultimate-15x15-v0", "KeyRoom-S5-v0", "River-MonsterLava-v0", "Eat-Distr-v0",
    "Sink-v0", "ExploreMaze-Easy-v0", "Quest-Easy-v0", "CorridorBattle-v0", "Sokoban4a-v1",
)  # fmt: skip
CASES |= {name: (f"MiniHack-{name}", {}, {"disp": 3}) for name in MINIHACK}


def compare(case, steps):
    """Raise at the first difference. Returns the number of episodes and the greatest depth."""
    preload = next(Path(savescum.runs.check.__file__).parent.glob("_outside*.so"))
    variables = {"LD_PRELOAD": f"./{preload.name}", "TZ": "UTC0"}
    variables["PYTHONPATH"] = str(preload.parents[2])
    result = subprocess.run(
        [sys.executable, Path(__file__).resolve(), case, str(steps)],
        cwd=preload.parent,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr[-3000:]
    return json.loads(result.stdout.splitlines()[-1])


def as_bytes(result):
    observation, *rest = result
    arrays = {key: (a.dtype, a.shape, a.tobytes()) for key, a in observation.items()}
    return arrays | {"rest": [(type(value), value) for value in rest]}


def check_same(ours, theirs, where):
    ours, theirs = as_bytes(ours), as_bytes(theirs)
    assert list(ours) == list(theirs)
    assert ours == theirs, f"{where}: {[key for key in ours if ours[key] != theirs[key]]} differ"


def actions(env, chance):
    """Random ones; in debug mode, also a level teleport now and then."""
    while True:
        if LEVEL_TELEPORT not in env.actions:
            yield chance.randrange(len(env.actions))
            continue
        teleport = f"\x1b\x1b\x16{chance.randrange(2, 25)}\n"
        keys = teleport + "".join(chance.choices("hjklyubn,s \x1bn", k=60))
        yield from map(env.actions.index, keys.encode())


def main(case, steps):
    task, arguments, seeds = CASES[case]
    ctypes.CDLL(None).outside_begin(ctypes.c_uint64(0), ctypes.c_long(DEFAULT_CLOCK))
    module, name = ("minihack", task) if case in MINIHACK else ("nle", f"{task}-v0")
    warnings.filterwarnings("ignore", "pkg_resources")
    ours = gymnasium.make(f"savescum.env:savescum/{name}", **arguments).unwrapped
    theirs = gymnasium.make(f"{module}:{name}", **arguments).unwrapped
    assert (ours.observation_space, ours.actions) == (theirs.observation_space, theirs.actions)
    if case not in ("score", *MINIHACK):
        # nle's own limit, which `gymnasium.make` would turn into a wrapper's.
        ours._max_episode_steps = theirs._max_episode_steps = min(steps // 4, 5000)
    options = {"wizkit_items": ["magic lamp", "3 apples"]} if "wizard" in arguments else None
    episodes, depth, over = 0, 0, True
    for step, action in zip(range(steps), actions(ours, random.Random(case)), strict=False):
        if over:
            episodes += 1
            # nle's games share a list of high scores, from which they name corpses and ghosts.
            Path(theirs.nethack._vardir, "record").write_bytes(b"")
            theirs._frozen_steps = 0
            if seeds:
                assert ours.seed(episodes, **seeds) == theirs.seed(episodes, **seeds)
            else:
                theirs.nethack._pynethack.set_initial_seeds(episodes, episodes, False, None)
            first = ours.reset(seed=episodes, options=options)
            check_same(first, theirs.reset(options=options), f"reset {episodes}")
        if step % 7 == 0:
            # A detour that is undone must leave no trace.
            here = ours.snapshot()
            ours.step(step % len(ours.actions))
            ours.restore(here)
        if case == "seeded-in-play" and step % 150 == 149:
            for env in (ours, theirs):
                env.nethack.set_current_seeds(step, None if step % 4 else 9)
            assert ours.get_seeds() == theirs.get_seeds()
        result = ours.step(action)
        check_same(result, theirs.step(action), f"episode {episodes}, step {step}")
        over = result[2]
        depth = max(depth, int(ours.last_observation[ours._blstats_index][nethack.NLE_BL_DEPTH]))
    theirs.close()
    print("\n" + json.dumps([episodes, depth]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

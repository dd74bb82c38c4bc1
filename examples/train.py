"""Train PPO for a moment, from new games or from a start: `python examples/train.py [START]`.

It needs `pip install stable-baselines3`. START is a run file or a folder of them.
"""

import sys

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TimeLimit, TransformObservation
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

REACH = 4


def surroundings(observation: dict[str, np.ndarray]) -> np.ndarray:
    """The characters on the map around the hero, scaled to 0..1."""
    x, y = observation["blstats"][:2]
    around = np.pad(observation["chars"], REACH)[y : y + 2 * REACH + 1, x : x + 2 * REACH + 1]
    return (around / 255).astype(np.float32)


def make_env(start: str | None) -> gymnasium.Env:
    env = gymnasium.make(
        "savescum.env:savescum/NetHackScore-v0",
        observation_keys=("chars", "blstats"),
        start=start,
        reseed=True,
    )
    space = gymnasium.spaces.Box(0, 1, (2 * REACH + 1, 2 * REACH + 1), np.float32)
    return TimeLimit(TransformObservation(env, surroundings, space), 500)


if __name__ == "__main__":
    torch.set_num_threads(1)  # the network is too small to gain from more
    start = sys.argv[1] if len(sys.argv) > 1 else None
    envs = make_vec_env(make_env, n_envs=4, seed=0, env_kwargs={"start": start})
    PPO("MlpPolicy", envs, n_steps=512, seed=0, device="cpu", verbose=1).learn(4096)

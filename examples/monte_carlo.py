"""Monte Carlo planning with fresh luck, beside the random policy that it plans with.

python examples/monte_carlo.py [EPISODES]

Each move is tried in several futures. They have the game's real map and monsters but new luck, so
the planner learns what is likely and not what will happen.
"""

import statistics
import sys
from typing import Any

import gymnasium
import numpy as np
from nle import nethack

TASK = "savescum.env:savescum/NetHackScore-v0"
MOVES = (*nethack.CompassDirection, *nethack.CompassDirectionLonger)
SETTINGS = {"actions": MOVES, "observation_keys": ("blstats",)}
EPISODE_STEPS, FUTURES, HORIZON, DISCOUNT = 150, 2, 8, 0.8


def best_move(futures: Any, now: Any, chance: np.random.Generator) -> int:
    futures.restore(now, reseed=chance.integers(2**63, size=futures.num_envs))
    moves = np.arange(futures.num_envs) % len(MOVES)
    returns, alive = np.zeros(futures.num_envs), np.ones(futures.num_envs, bool)
    for step in range(HORIZON):
        _, rewards, terminated, truncated, _ = futures.step(moves)
        returns += alive * DISCOUNT**step * rewards
        alive &= ~(terminated | truncated)
        moves = chance.integers(len(MOVES), size=futures.num_envs)
    values = returns.reshape(FUTURES, len(MOVES)).mean(axis=0)
    return int(chance.choice(np.flatnonzero(values == values.max())))


def episode(env: Any, seed: int, futures: Any = None) -> float:
    chance, total = np.random.default_rng(seed), 0.0
    env.reset(seed=seed)
    for _ in range(EPISODE_STEPS):
        move = (
            best_move(futures, env.snapshot(), chance) if futures else chance.integers(len(MOVES))
        )
        _, reward, terminated, truncated, _ = env.step(move)
        total += reward
        if terminated or truncated:
            break
    return total


def main(episodes: int) -> None:
    env = gymnasium.make(TASK, **SETTINGS)
    games = FUTURES * len(MOVES)
    futures = gymnasium.make_vec(TASK, games, "vector_entry_point", threads=2, **SETTINGS)
    alone = [episode(env, seed) for seed in range(episodes)]
    planned = [episode(env, seed, futures) for seed in range(episodes)]
    gains = np.subtract(planned, alone)
    means = np.random.default_rng(0).choice(gains, (10_000, episodes)).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    print(f"mean return over {episodes} seeds: {statistics.mean(alone):.1f} at random")
    print(f"with planning: {statistics.mean(planned):.1f}")
    print(f"gain: {gains.mean():.1f}, 95% bootstrap interval {low:.1f} to {high:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 24)

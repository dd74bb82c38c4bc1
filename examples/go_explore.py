"""Go-Explore: go back to a place that is seldom tried, and act at random from there.

python examples/go_explore.py [SECONDS] [ARCHIVE.json]
"""

import collections
import sys
import time

import gymnasium
import numpy as np
from nle import nethack

from savescum.env import Archive

GAMES, STEPS = 16, 30
ACTIONS = (*nethack.CompassDirection, *nethack.CompassDirectionLonger, *b">>>s")
CELL = [nethack.NLE_BL_DEPTH, nethack.NLE_BL_DNUM, nethack.NLE_BL_X, nethack.NLE_BL_Y]


def explore(seconds: float) -> Archive:
    envs = gymnasium.make_vec(
        "savescum.env:savescum/NetHackScore-v0",
        GAMES,
        "vector_entry_point",
        threads=2,
        actions=ACTIONS,
        observation_keys=("blstats",),
    )
    chance, archive = np.random.default_rng(0), Archive()
    tries: collections.Counter[tuple[int, ...]] = collections.Counter()
    envs.reset(seed=[0] * GAMES)
    deepest, began = 0, time.monotonic()
    while time.monotonic() - began < seconds:
        alive = np.ones(GAMES, bool)  # once a game has ended, the vector begins another
        for actions in chance.integers(len(ACTIONS), size=(STEPS, GAMES)):
            seen, _, terminated, truncated, _ = envs.step(actions)
            alive &= ~(terminated | truncated)
            for game, cell in enumerate(map(tuple, seen["blstats"][:, CELL].tolist())):
                if alive[game] and cell not in archive:
                    (archive[cell],) = envs.snapshot([game])
        cells = list(archive)
        if max(cells)[0] > deepest:
            deepest = max(cells)[0]
            print(f"{time.monotonic() - began:5.1f} s: depth {deepest}, {len(cells):,} cells")
        weights = np.array([4.0 ** cell[0] / (1 + tries[cell]) ** 2 for cell in cells])
        chosen = [cells[at] for at in chance.choice(len(cells), GAMES, p=weights / weights.sum())]
        tries.update(chosen)
        envs.restore([archive[cell] for cell in chosen])
    envs.close()
    return archive


if __name__ == "__main__":
    found = explore(float(sys.argv[1]) if sys.argv[1:] else 45)
    print(f"{len(found):,} cells, to depth {max(found)[0]}")
    if sys.argv[2:]:
        found.save(sys.argv[2])

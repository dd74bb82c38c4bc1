"""A script: read a pickled run, replay it in plain nle, and pickle what nle saw at each key.

It needs the verifier's library preloaded, for the clock and the entropy.
"""

import ctypes
import os
import pickle
import sys

from nle import nethack

SEEN = (
    "blstats", "glyphs", "internal", "misc", "inv_letters", "inv_oclasses", "inv_strs",
    "tty_chars", "tty_colors", "tty_cursor",
)  # fmt: skip


def observe(run):
    outside = ctypes.CDLL(None)
    outside.outside_begin(ctypes.c_uint64(run.seed), ctypes.c_long(run.clock))
    game = nethack.Nethack(SEEN, "Agent", None, run.nethack_options(), copy=True)
    if run.rng == "sealed":
        game.set_initial_seeds(run.seed, run.seed, False)
    observations = [game.reset()]
    library = ctypes.CDLL(game.dlpath)
    outside.outside_attach(library.set_random, library.rn2)
    announce = outside.outside_tempered_key if run.rng == "tempered" else outside.outside_stock_key
    for key in run.keys.encode("latin-1"):
        announce(key)
        observations.append(game.step(key)[0])
    game.close()
    return [dict(zip(SEEN, observation, strict=True)) for observation in observations]


if __name__ == "__main__":
    # The game prints, so the answer needs a descriptor of its own.
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        pickle.dump(observe(pickle.load(sys.stdin.buffer)), answer)

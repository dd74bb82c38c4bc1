"""Play a bot in plain nle, with nothing of savescum's but its clock, and print the keys it chose.

`plain_arena.py FOLDER CHARACTER SEED BOT_SEED CLOCK ACTIONS`, with plain/outside.c preloaded.
"""

import ctypes
import importlib
import json
import os
import random
import sys

import numpy as np
from nle import nethack
from nle.env.tasks import NetHackChallenge


def main(folder, character, *numbers):
    seed, bot_seed, clock, most = map(int, numbers)
    ctypes.CDLL(None).outside_begin(ctypes.c_uint64(0), ctypes.c_long(clock))
    options = ["!autopickup", *(each for each in nethack.NETHACKOPTIONS if each != "autopickup")]
    environment = NetHackChallenge(character=character, options=options)
    nethack.Nethack.set_initial_seeds(environment.nethack, seed, seed, False)
    random.seed(bot_seed)
    np.random.seed(bot_seed)
    sys.path.insert(0, folder)
    agent = importlib.import_module("bot").make_agent()
    observation, _ = environment.reset()
    agent.reset(observation)
    keys, over = "", False
    while not over and len(keys) < most:
        action = agent.act(observation)
        keys += chr(nethack.ACTIONS[action])
        observation, _, over, _, _ = environment.step(action)
    environment.close()
    print(json.dumps({"keys": keys, "over": bool(over)}), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])

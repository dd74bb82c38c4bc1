"""Walks at random for a while and quits, so that its games are short."""

import json
import random
from pathlib import Path

from nle import nethack

TUNABLES = [("steps", 600, 100, 1000)]
NUMBERS = {name: default for name, default, _, _ in TUNABLES}
NUMBERS |= json.loads(Path(__file__).with_name("settings.json").read_bytes())


class Bot:
    def reset(self, observation):
        walk = [random.choice(b"hjklyubnHJKL\r") for _ in range(NUMBERS["steps"])]
        self.keys = [*b"@", *walk, *b"\x1b\x1b\x1b#quit\ry"]

    def act(self, observation):
        return nethack.ACTIONS.index(self.keys.pop(0) if self.keys else ord("\x1b"))


def make_agent():
    return Bot()

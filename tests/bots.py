"""Small bots for the arena's tests."""

import textwrap

_TEMPLATE = """
import os, queue, random, signal, sys, threading, time, zlib
from nle import nethack
KEYS = {{chr(key): index for index, key in enumerate(nethack.ACTIONS)}}
{top}
class Bot:
    def reset(self, observation):
        self.step = 0
    def act(self, observation):
        self.step += 1
{act}
    def close(self):
        {close}
make_agent = Bot
"""
# Every byte of every observation, and its own random numbers, bear on its moves.
SENSITIVE = """
seen = [(k, a.dtype.str, a.shape, zlib.crc32(a.tobytes())) for k, a in sorted(observation.items())]
return KEYS["hjklyubns\\r"[(zlib.crc32(repr(seen).encode()) + random.randrange(10)) % 10]]
"""


def typing(keys):
    """Types the keys, then quits."""
    script = keys + "\x1b\x1b\x1b\xf1y" + " " * 50
    return f"return KEYS[{script!r}[self.step - 1]]"


def write_bot(folder, act, top="", close="pass"):
    folder.mkdir(parents=True, exist_ok=True)
    body = textwrap.indent(textwrap.dedent(act), " " * 8)
    (folder / "bot.py").write_text(
        _TEMPLATE.format(top=textwrap.dedent(top), act=body, close=close)
    )
    return folder

"""The packets that pass between a Host and its process (native/preload/mail.h)."""

import enum
import struct
from collections.abc import Iterator

PACKET_BYTES = 1 << 16
HEADER = struct.Struct("<II")  # a kind, and a size
# Every packet of news ends with STATUS: the stage, the keys pressed and the game's stack pointer,
# and then SCREEN (world.h: screen).
ENDING = struct.Struct("<8xQQQ8x1920s1920sBB80s")
_NUMBERED = struct.Struct("<IIQ")
BEGINNING = struct.Struct("<Qq?B")  # server.c: beginning
WATCH = struct.Struct("<5I")  # faults.h: watch
SLOTS = 1 << 20  # snapshots.c
MOST_TYPED_KEYS, MOST_DISMISSALS = 4096, 1024  # keyboard.c


class Order(enum.IntEnum):
    BEGIN = 0
    WRITE = enum.auto()
    PRESS = enum.auto()
    TYPE = enum.auto()
    RESEED = enum.auto()
    HOLD = enum.auto()
    RESTORE = enum.auto()
    FORGET = enum.auto()
    READ = enum.auto()
    PLANT = enum.auto()
    WATCH = enum.auto()

    def of(self, payload: bytes) -> bytes:
        return HEADER.pack(self, len(payload)) + payload

    def of_number(self, number: int) -> bytes:
        return _NUMBERED.pack(self, _NUMBERED.size - HEADER.size, number)


class News(enum.IntEnum):
    STATUS = 0
    SCREEN = enum.auto()
    TYPED = enum.auto()
    SAID = enum.auto()
    FORMAT = enum.auto()
    STACK = enum.auto()
    IMPOSSIBLE = enum.auto()
    PANIC = enum.auto()
    STOPPED = enum.auto()
    REACHED = enum.auto()
    CONTENT = enum.auto()
    NO_LUCK = enum.auto()


class Stage(enum.IntEnum):
    UNBEGUN = 0
    PLAYING = enum.auto()
    ENDED = enum.auto()
    CRASHED = enum.auto()
    HUNG = enum.auto()


def records(packet: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(packet):
        kind, size = HEADER.unpack_from(packet, at)
        at += HEADER.size + size
        yield kind, packet[at - size : at]

"""Where the engine puts each of nle's observations."""

import functools
from typing import Any

import numpy as np
from nle.nethack import OBSERVATION_DESC
from numpy.typing import NDArray

Array = NDArray[Any]

# Eight times the size of all the others together, so it is fetched apart, and only when needed.
DESCRIPTIONS = "screen_descriptions"

# nletypes.h: the pointers of nle_obs, in order
_POINTERS = (
    "glyphs", "chars", "colors", "specials", "blstats", "message", "program_state", "internal",
    "inv_glyphs", "inv_strs", "inv_letters", "inv_oclasses", DESCRIPTIONS,
    "tty_chars", "tty_colors", "tty_cursor", "misc",
)  # fmt: skip
_ALIGNMENT = 16


@functools.cache
def _block(keys: tuple[str, ...]) -> tuple[int, dict[str, int]]:
    """The size of one block for all but the descriptions, and the offset of each within it."""
    size, offsets = 0, {}
    for key in keys:
        if key != DESCRIPTIONS:
            offsets[key] = size
            size += empty(key).nbytes
            size += -size % _ALIGNMENT
    return size, offsets


def empty(key: str) -> Array:
    array: Array = np.empty(**OBSERVATION_DESC[key])
    return array


@functools.cache
def need_terminal(keys: tuple[str, ...]) -> bool:
    return any(key.startswith("tty_") for key in keys)


@functools.cache
def layout(keys: tuple[str, ...]) -> tuple[int, bytes, bool]:
    """What the engine needs to know, as observations.h defines it."""
    size, offsets = _block(keys)
    table = np.array([offsets.get(key, -1) for key in _POINTERS], np.int32)
    return size, table.tobytes(), DESCRIPTIONS in keys


def rows(keys: tuple[str, ...], shown: tuple[str, ...]) -> tuple[int, tuple[tuple[int, int], ...]]:
    """For a batch: the size of the block, and the offset and size of each key that it shows."""
    size, offsets = _block(keys)
    return size, tuple((offsets.get(key, -1), empty(key).nbytes) for key in shown)


def buffers(keys: tuple[str, ...], with_descriptions: bool) -> tuple[bytearray, tuple[Array, ...]]:
    """A block for the engine to fill, and a view of it for each key but the descriptions."""
    size, offsets = _block(keys)
    block = bytearray(size)
    descriptions = empty(DESCRIPTIONS) if with_descriptions else np.empty(0, np.uint8)
    return block, tuple(
        np.ndarray(buffer=block, offset=offsets[key], **OBSERVATION_DESC[key])
        if key in offsets
        else descriptions
        for key in keys
    )

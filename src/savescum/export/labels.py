"""What each key of a run was for, told from the prompts at which the game took it."""

import functools
import itertools
import re
from typing import NamedTuple

from savescum.engine import library, timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.reads import commands
from savescum.engine.views import PromptKind
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run

_WISH_QUESTION = b"For what do you wish"  # zap.c: makewish
_WISHING = 0x80  # added to the kind of that prompt
_ESCAPE = 0x1B

# The game's table of commands leaves out movement and its prefixes (cmd.c: reset_commands).
_MOVES = {
    **dict.fromkeys(b"hjklyubnm", "move"),
    **dict.fromkeys(b"HJKLYUBNgGM\x08\x0a\x0b\x0c\x19\x15\x02\x0e\x0d", "run"),
    ord("F"): "fight",
}
_ON_A_NUMBER_PAD = {
    **dict.fromkeys(b"12346789m", "move"),
    **dict.fromkeys(b"5gGM", "run"),
    **dict.fromkeys(b"F-", "fight"),
    **dict(zip(b"hjklNu", ("help", "jump", "kick", "loot", "name", "untrap"), strict=True)),
}

# cmd.c: those of extcmdlist that are AUTOCOMPLETE
_COMPLETED = """? adjust annotate chat conduct dip enhance force invoke jump levelchange
    lightsources loot migratemons monster name offer overview panic polyself pray quit ride rub
    seenv sit stats terrain timeout tip turn twoweapon untrap vanquished version vision wipe wizbury
    wizdetect wizgenesis wizidentify wizintrinsic wizlevelport wizmap wizrumorcheck wizsmell
    wizwhere wizwish wmode"""

# ascent/tactics/luck.py: what changes the random numbers and nothing else.
_IDLE_COMMAND = re.compile(rb"a-|\d+\x1b")
_IDLE_TYPING = re.compile(rb"(?:\d+\x1b|wet (?!towel))*")


class Labels(NamedTuple):
    """One byte for each key: an index into `intent_names`, and whether it is a re-roll."""

    intents: bytearray
    rerolls: bytearray


@functools.cache
def intent_names() -> tuple[str, ...]:
    """The same for every run."""
    own = ("none", "move", "run", "fight", "wish")
    library.load()  # an export is replayed in another process, so nothing here may have done so
    return tuple(dict.fromkeys((*own, *(each.name for each in commands()))))


def labels_of(run: Run, first: Snapshot | None = None) -> Labels:
    """`first` is the run's first moment, if it has settings that a run cannot hold."""
    prompts = _prompts(first or timeline.begin(run, drawn=False), run)
    keys = run.keys[: len(prompts)].encode("latin-1")
    number_pad = any(re.fullmatch(r"number_pad(:[1-4])?", option) for option in run.options)
    labels = Labels(bytearray(len(keys)), bytearray(len(keys)))
    starts = (at for at, prompt in enumerate(prompts) if not at or prompt == PromptKind.COMMAND)
    waiting = 0  # re-rolls serve the command that follows them
    for start, stop in itertools.pairwise(itertools.chain(starts, [len(keys)])):
        typed = bytes(keys[at] for at in range(start, stop) if prompts[at] != PromptKind.MORE)
        if not number_pad and _IDLE_COMMAND.fullmatch(typed):
            labels.rerolls[start:stop] = b"\1" * (stop - start)
            continue
        is_command = prompts[start] == PromptKind.COMMAND
        intent = _command(typed, number_pad, DEBUG_MODE in run.options) if is_command else "none"
        labels.intents[waiting:stop] = _byte_of(intent) * (stop - waiting)
        waiting = stop
    for wish in re.finditer(b"%c+" % (PromptKind.LINE + _WISHING), prompts):
        start, stop = wish.span()
        labels.intents[start:stop] = _byte_of("wish") * (stop - start)
        if idle := _IDLE_TYPING.match(keys, start, stop):
            labels.rerolls[start : idle.end()] = b"\1" * len(idle[0])
    return labels


def _prompts(first: Snapshot, run: Run) -> bytearray:
    """The prompt before each key that the game takes."""
    machine, keys, prompts = Machine(first), run.keys.encode("latin-1"), bytearray()
    done = 0
    for index, luck in (*run.reseed, (len(keys), None)):
        for at in range(done, index, timeline.KEYS_PER_CALL):
            stretch = keys[at : min(at + timeline.KEYS_PER_CALL, index)]
            prompts += machine.press_and_tell(stretch, _WISH_QUESTION)
        done = index
        if luck is not None:
            machine.reseed(luck)
    return prompts


def _command(typed: bytes, number_pad: bool, debug: bool) -> str:
    typed = re.sub(rb"^n\d*" if number_pad else rb"^\d+", b"", typed)
    if not typed or typed[0] == _ESCAPE:
        return "none"
    if typed.startswith(b"#"):
        word = re.split(rb"[\n\r]", typed[1:])[0].decode("latin-1").lower()
        # getline.c: ext_cmd_getlin_hook
        named = [name for name in _completed(debug) if name.startswith(word)]
        return named[0] if len(named) == 1 else word if word in _keys_of_commands() else "none"
    by_key = (name for name, key in _keys_of_commands().items() if key == typed[0])
    return (_ON_A_NUMBER_PAD if number_pad else _MOVES).get(typed[0]) or next(by_key, "none")


@functools.cache
def _keys_of_commands() -> dict[str, int]:
    return {each.name: each.key for each in commands()}


@functools.cache
def _completed(debug: bool) -> list[str]:
    usable = (each.name for each in commands() if debug or not each.debug_only)
    return [name for name in usable if name in _COMPLETED.split()]


@functools.cache
def _byte_of(intent: str) -> bytes:
    return bytes([intent_names().index(intent)])

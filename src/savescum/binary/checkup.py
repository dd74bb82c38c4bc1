"""Find out, by playing it, whether a program repeats and rewinds, and what else works with it."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from savescum.binary.code import code_of
from savescum.binary.host import ANYONE, Host
from savescum.binary.link import NoLuckError
from savescum.binary.moment import Moment
from savescum.binary.opening import RefusedError, key_for_pause
from savescum.binary.program import Program
from savescum.binary.protocol import News, Stage
from savescum.binary.status import read_status
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run
from savescum.seeing.terminal import COLUMNS, ROWS

_GAMES, _STEPS_PER_GAME = 4, 250
# A sanitizer's build takes milliseconds for each restore.
_DETOURS_PER_GAME, _STEPS_PER_DETOUR = 20, 5
_SEEDS, _LUCKS = 4, 8
_OPTIONS = ("time", "color")
_MOST_PAUSES = 12
# No command here leaves the dungeon, saves or quits.
_COMMANDS = b"hjklyubnHJKLsss,:;.idetqrzaEwWTf\x04"
_ANSWERS = b"abcdefghjkl.-*nn \n\x1b\x1b\x1b"
# Shallow, so that levels are both made and read back from their files.
_DEEPEST = 8
_CHANCE_OF_TELEPORT = 0.1
_MAP = slice(COLUMNS, (ROWS - 2) * COLUMNS)


class Finding(NamedTuple):
    name: str
    passed: bool
    detail: str


# Without these, a run means nothing.
REQUIRED = ("repeats", "rewinds", "seeds_differ")


class _Game(NamedTuple):
    """Played straight through. Step N leads from moment N to moment N + 1."""

    run: Run
    steps: list[bytes]
    moments: list[Moment]


def examine(host: Host) -> Iterator[Finding]:
    """Raises InputError if the program starts no game at all."""
    debugging = _debug_mode(host)
    games = [_play(host, seed, debugs=debugging.passed and seed > 0) for seed in range(_GAMES)]
    yield _repeats(host, games)
    yield _rewinds(host, games)
    yield _seeds_differ(host)
    yield _fresh_luck(host)
    yield debugging
    yield from _complaints(host, can_debug=debugging.passed)
    yield from _symbols(host.program)


def _play(host: Host, seed: int, *, debugs: bool) -> _Game:
    run = host.new_run(ANYONE, seed, (*_OPTIONS, *[DEBUG_MODE] * debugs))
    game, dice = _Game(run, [], [host.begin(run)]), random.Random(seed)
    while len(game.steps) < _STEPS_PER_GAME and not game.moments[-1].is_over:
        game.steps.append(_step(game.moments[-1], dice, run))
        game.moments.append(host.press(game.moments[-1], game.steps[-1]))
    return game


def _step(moment: Moment, dice: random.Random, run: Run) -> bytes:
    if not moment.wants_command:
        return bytes([dice.choice(_ANSWERS)])
    if DEBUG_MODE in run.options and dice.random() < _CHANCE_OF_TELEPORT:
        return _teleport(dice.randint(1, _DEEPEST))
    return bytes([dice.choice(_COMMANDS)])


def _teleport(depth: int) -> bytes:
    return b"\x16%d\n" % depth


def _seen(moment: Moment) -> object:
    # Where a hang stops depends on the machine.
    return moment.stage, moment.pressed, moment.stage == Stage.HUNG or moment.screen


def _depth(moment: Moment) -> int:
    return read_status(moment.status_line).depth


def _parting(game: _Game, step: int) -> str:
    return f"seed {game.run.seed} differs after {game.moments[step].pressed:,} keys"


def _repeats(host: Host, games: list[_Game]) -> Finding:
    """Each game again, as the only one of a new process."""
    for game in games:
        with Host(host.program, forks=host.forks) as other:
            moment = other.begin(game.run)
            for step, keys in enumerate([b"", *game.steps]):
                moment = other.press(moment, keys)
                if _seen(moment) != _seen(game.moments[step]):
                    return Finding("repeats", False, f"in another process, {_parting(game, step)}")
    keys_pressed = sum(game.moments[-1].pressed for game in games)
    depths = [list(map(_depth, game.moments)) for game in games]
    changes = sum(0 != a != b for each in depths for a, b in itertools.pairwise(each))
    detail = f"{keys_pressed:,} random keys and {changes} changes of level, in other processes"
    return Finding("repeats", True, detail)


def _rewinds(host: Host, games: list[_Game]) -> Finding:
    """Each game again, with detours that are taken back. Then its moments in any order."""
    restores = 0
    for game in games:
        dice, count = random.Random(game.run.seed), len(game.steps)
        forks = dice.sample(range(count), min(count, _DETOURS_PER_GAME))
        moment, kept = host.begin(game.run), {}
        for step, keys in enumerate(game.steps):
            if step in forks:
                kept[step] = host.hold(moment)
                _stray(host, moment, dice, game.run)
            moment = host.press(moment, keys)
            if _seen(moment) != _seen(game.moments[step + 1]):
                return Finding("rewinds", False, f"with detours, {_parting(game, step + 1)}")
        for first in forks:
            moment = kept[first]
            for step in range(first, min(first + _STEPS_PER_DETOUR, count)):
                moment = host.press(moment, game.steps[step])
                if _seen(moment) != _seen(game.moments[step + 1]):
                    return Finding("rewinds", False, f"restored, {_parting(game, step + 1)}")
        restores += 2 * len(forks)
    return Finding("rewinds", True, f"{restores} restores led to the screens of straight play")


def _stray(host: Host, moment: Moment, dice: random.Random, run: Run) -> None:
    for _ in range(_STEPS_PER_DETOUR):
        moment = host.press(moment, _step(moment, dice, run))
    if DEBUG_MODE in run.options and moment.wants_command:
        host.type(moment, _teleport(dice.randint(1, _DEEPEST)))


def _ready(host: Host, seed: int, *options: str) -> Moment:
    """At the first command."""
    moment = host.begin(host.new_run(ANYONE, seed, options))
    for _ in range(_MOST_PAUSES):
        if moment.wants_command or not (key := key_for_pause(moment)):
            break
        moment = host.press(moment, key)
    return moment


def _seeds_differ(host: Host) -> Finding:
    maps = {_ready(host, seed).screen.characters[_MAP] for seed in range(_SEEDS)}
    return Finding("seeds_differ", len(maps) == _SEEDS, f"{_SEEDS} seeds, {len(maps)} distinct")


def _fresh_luck(host: Host) -> Finding:
    """On one level, since a new one is made with new entropy whether or not the luck took."""
    start = _ready(host, 0)

    def under(luck: int) -> tuple[object, ...]:
        moment, screens = host.reseed(start, luck), []
        for _ in range(20):
            moment = host.type(moment, b"s")
            screens.append(moment.screen)
        return tuple(screens)

    try:
        outcomes = {under(luck) for luck in range(_LUCKS)}
        if under(0) not in outcomes:
            return Finding("fresh_luck", False, "the same luck gave another game")
    except NoLuckError:
        return Finding("fresh_luck", False, "no random number generator was found")
    return Finding("fresh_luck", len(outcomes) > 1, f"{_LUCKS} tries, {len(outcomes)} distinct")


def _debugging(host: Host, act: Callable[[Moment], bool]) -> bool:
    try:
        return act(_ready(host, 0, DEBUG_MODE))
    except RefusedError:
        return False


def _debug_mode(host: Host) -> Finding:
    works = _debugging(host, lambda start: _depth(host.type(start, _teleport(3))) == 3)
    return Finding("debug_mode", works, f"a level teleport {'worked' if works else 'failed'}")


def _complaints(host: Host, *, can_debug: bool) -> Iterator[Finding]:
    def hears_panic(start: Moment) -> bool:
        # cmd.c: wiz_panic. Some versions want a whole word.
        return any(it.kind == News.PANIC for it in host.type(start, b"#panic\nyes\n\n").alarms)

    code = code_of(host.program)
    for name, (address, _) in {"impossible": code.impossible, "panic": code.panic}.items():
        if not address:
            yield Finding(name, False, "its message is not in the program")
        elif name == "panic" and can_debug:
            is_heard = _debugging(host, hears_panic)
            heard = "and #panic was heard" if is_heard else "but #panic was not heard"
            yield Finding(name, is_heard, f"located at {address:#x}, {heard}")
        else:
            yield Finding(name, True, f"located at {address:#x}")


def _symbols(program: Program) -> Iterator[Finding]:
    cause = "bad uses of memory are caught only if they crash"
    yield Finding("sanitizer", program.is_sanitized, "" if program.is_sanitized else cause)
    code = code_of(program)
    # Only some parts may have been built with debug information.
    sample = code.functions[:: len(code.functions) // 16 + 1]
    places = [inlined[-1] for inlined in code.places(sample)]
    named = [it.function for it in places if not it.function.startswith("function_")]
    lines = [it.line for it in places if it.line]
    for name, found, needs in ("names", named, "symbols"), ("lines", lines, "debug information"):
        detail = f"such as {found[len(found) // 2]}" if found else f"needs {needs}, and addr2line"
        yield Finding(name, bool(found), detail)

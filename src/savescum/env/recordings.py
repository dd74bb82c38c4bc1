"""Find again the game that nle recorded, from its seeds: try settings until the engine prints the
same bytes."""

import dataclasses
import itertools
import re
import time
from collections.abc import Iterator
from pathlib import Path

from nle import nethack

from savescum.env import ttyrecs
from savescum.env.moments import Origin, Variant
from savescum.env.new_games import NewGames, Seeds, checked_seed
from savescum.env.observations import DESCRIPTIONS, buffers
from savescum.errors import InputError
from savescum.export.job import Job
from savescum.export.recording import KEY, OUTPUT, read_records
from savescum.nethack import xlogfile
from savescum.runs.check.verifier import Settings
from savescum.runs.run import MAX_CLOCK, MAX_KEYS
from savescum.support.checks import errors_in

_MOST_BYTES = 256 << 20
_KEYS = ("blstats", "program_state")
_KEYS_BETWEEN_CHECKS = 16

# Those of nle's tasks (tasks.py).
_CHARACTERS = ("mon-hum-neu-mal", "@")
_GOLD_OPTIONS = tuple(
    "pickup_types:$" if option.startswith("pickup_types") else option
    for option in nethack.NETHACKOPTIONS
)


@dataclasses.dataclass(frozen=True)
class _Tape:
    began: int
    keys: bytes
    screens: list[bytes]  # what was printed before each key, and after the last


def parse_seeds(text: str) -> Seeds:
    words = text.replace(",", " ").split()
    if not re.fullmatch(r"\d{1,20}( \d{1,20}){0,2}", " ".join(words)):
        raise InputError(f"seeds are one to three whole numbers, as in 42,7, not {text!r:.40}")
    core, *others = (checked_seed("a seed", int(word)) for word in words)
    return Seeds(core, others[0] if others else core, lgen=next(iter(others[1:]), None))


def job_for(path: Path, seeds: Seeds, character: str | None) -> Job:
    """`character` is as it was given to nle. With None, the likely ones are tried."""
    with errors_in(path):
        tape, furthest = _read(path), 0
        for origin in _candidates(path, tape.began, seeds, character):
            keys, matched = _follow(origin, tape)
            if keys is not None:
                return _job(origin, keys, seeds)
            furthest = max(furthest, matched)
        where = f"after {furthest:,} keys" if furthest else "at the first screen"
        raise InputError(
            f"the game of these seeds differs from the recording {where}: are the seeds and the "
            "character right, and was it played with nle's default options and reseed=False?"
        )


def _read(path: Path) -> _Tape:
    began, size, keys, screens = 0, 0, bytearray(), [bytearray()]
    try:
        for seconds, channel, data in read_records(path, _MOST_BYTES):
            began, size = began or seconds, size + len(data) + 1
            if size > _MOST_BYTES or len(keys) > MAX_KEYS:
                raise InputError(f"too large: a recording is at most {_MOST_BYTES >> 20} MiB")
            if channel == OUTPUT:
                screens[-1] += data
            elif channel == KEY:
                keys += data[:1]
                screens.append(bytearray())
    except EOFError:
        raise InputError("the recording stops short: was its environment closed?") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None
    if not 0 < began <= MAX_CLOCK or len(keys) != len(screens) - 1:
        raise InputError("not a recording of nle's, or an empty one")
    return _Tape(began, bytes(keys), list(map(bytes, screens)))


def _logged(path: Path) -> dict[str, str]:
    """The game's line in an xlogfile beside it, if it has one."""
    for log in sorted(path.parent.glob("*.xlogfile")):
        for line in log.read_text("latin-1").splitlines():
            if line.endswith(f"ttyrecname={path.name}"):
                return xlogfile.parse(line)
    return {}


def _candidates(path: Path, began: int, seeds: Seeds, character: str | None) -> Iterator[Origin]:
    logged = _logged(path)
    parts = [logged.get(part, "").lower() for part in ("role", "race", "align0", "gender0")]
    characters = [character] if character else [*_CHARACTERS, *["-".join(parts)] * all(parts)]
    # The game's birthday names its shopkeepers, and the local date and hour set its luck.
    born = int(logged["starttime"]) if logged.get("starttime", "").isdecimal() else began
    clocks = [born, began, began + 1, born + time.localtime(began).tm_gmtoff]
    for clock, spawns, fixed_moon, options, asked, described in itertools.product(
        dict.fromkeys(clock for clock in clocks if 0 < clock <= MAX_CLOCK),
        (True, False),
        (False, True),
        (nethack.NETHACKOPTIONS, _GOLD_OPTIONS),
        dict.fromkeys(characters),
        ((DESCRIPTIONS,), ()),
    ):
        # nethack.py: Nethack.__init__
        chance = [f"{part}:random" for part in ("race", "gender", "align")] * (asked == "@")
        variant = Variant(spawn_monsters=spawns, fix_moon_phase=fixed_moon)
        games = NewGames(asked, (*options, *chance), variant, (*_KEYS, *described))
        origin = games.origin(seeds)
        yield games.as_nle_picks(dataclasses.replace(origin, run=origin.run.replace(clock=clock)))


def _follow(origin: Origin, tape: _Tape) -> tuple[bytes | None, int]:
    """The keys of the run if this is the game, and how many of them it matches."""
    seat = origin.begin(taped=True)
    block, (_, program_state, *_) = buffers(origin.observation_keys, with_descriptions=False)
    (first,) = ttyrecs.screens_of(seat)
    # The engine has already answered any questions about the character.
    answers = [count for count in range(3) if b"".join(tape.screens[: count + 1]) == first]
    if not answers:
        return None, 0
    keys, expected = tape.keys[answers[0] :], tape.screens[answers[0] + 1 :]
    pressed, due, over = 0, _KEYS_BETWEEN_CHECKS, False
    while pressed < len(keys) and not over:
        pressed += seat.press(keys[pressed : pressed + 1])
        # The closing screens have the date and the high scores, which are not the game's.
        over = seat.observe(block)[0] or bool(program_state[0])
        if over or pressed in (due, len(keys)):
            pairs = zip(ttyrecs.screens_of(seat)[1:], expected[: pressed - over], strict=False)
            if wrong := [at for at, (ours, theirs) in enumerate(pairs) if ours != theirs]:
                return None, wrong[0] + 1
            due *= 2
    return keys, pressed


def _job(origin: Origin, keys: bytes, seeds: Seeds) -> Job:
    run = origin.run.replace(options=origin.options, keys=keys.decode("latin-1"))
    settings = Settings(origin.variant.spawn_monsters, origin.variant.fix_moon_phase, (*seeds,))
    return Job(run, settings=settings, first=origin.begin().snapshot())

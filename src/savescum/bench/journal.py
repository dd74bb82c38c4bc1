"""The record of a bench, kept in memory and, if it is to be resumed, as JSON Lines.

The first line holds the format and the settings. Each later line is `{"before": seconds}`,
a yardstick that begins a sitting, `{"trial": {...}}`, or `{"after": seconds}`.
A line counts only once its newline is written.
"""

import contextlib
import dataclasses
import fcntl
import json
import math
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from savescum.bench.settings import Case, Settings
from savescum.bench.trial import Trial
from savescum.errors import InputError
from savescum.support.checks import as_type

# Format 2 has the sight of the screen, which a reader of format 1 would overlook.
FORMAT = 2
_OPENING = b'{"savescum_bench": '


@dataclasses.dataclass
class Sitting:
    """Trials run at a stretch, between two yardsticks. One that was cut short has no second."""

    before: float
    after: float | None = None
    trials: list[Trial] = dataclasses.field(default_factory=list)

    @property
    def yardstick(self) -> float:
        return self.before if self.after is None else statistics.fmean([self.before, self.after])


class Journal:
    def __init__(self, settings: Settings, stream: IO[bytes] | None = None) -> None:
        self.settings = settings
        self.sittings: list[Sitting] = []
        self._stream = stream
        self._left = dict.fromkeys(settings.cases())
        self.planned = len(self._left)

    @property
    def trials(self) -> list[Trial]:
        return [trial for sitting in self.sittings for trial in sitting.trials]

    @property
    def cases_left(self) -> list[Case]:
        return list(self._left)

    def begin_sitting(self, yardstick: float) -> None:
        self._record({"before": yardstick})

    def add(self, trial: Trial) -> None:
        self._record({"trial": dataclasses.asdict(trial)})

    def end_sitting(self, yardstick: float) -> None:
        self._record({"after": yardstick})

    def _record(self, entry: dict[str, Any]) -> None:
        self._apply(entry)
        if self._stream:
            _write_line(self._stream, entry)

    def _apply(self, entry: object) -> None:
        match entry:
            case {"before": float(seconds)} if 0 < seconds < math.inf:
                self.sittings.append(Sitting(seconds))
            case {"after": float(seconds)} if 0 < seconds < math.inf:
                self.sittings[-1].after = seconds
            case {"trial": dict(fields)} if trial := _trial(fields):
                del self._left[trial.case]  # Fails for a repeat, or a game of another bench.
                self.sittings[-1].trials.append(trial)
            case _:
                raise ValueError(entry)


@contextlib.contextmanager
def open_journal(
    path: str | None, settings: Settings, *, any_seed: bool, any_jobs: bool = False
) -> Iterator[Journal]:
    """Begin a journal or carry one on. With `any_seed` or `any_jobs`, its own setting stands."""
    left_open = ["first_seed"] * any_seed + ["jobs"] * any_jobs
    if path is None:
        yield Journal(settings)
        return
    with contextlib.ExitStack() as stack:
        try:
            if Path(path).exists() and not Path(path).is_file():
                raise InputError("a journal must be a regular file")
            stream = stack.enter_context(Path(path).open("a+b"))
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            journal = _load(stream, settings, left_open)
        except BlockingIOError:
            raise InputError(f"{path}: another bench is using this journal") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        yield journal


def _load(stream: IO[bytes], settings: Settings, left_open: list[str]) -> Journal:
    stream.seek(0)
    opening = stream.read(len(_OPENING))
    if not _OPENING.startswith(opening):
        raise InputError("not a journal of savescum bench")
    *lines, torn = (opening + stream.read()).split(b"\n")
    number = 1
    try:
        if lines:
            settings = _agreed_settings(json.loads(lines[0]), settings, left_open)
        journal = Journal(settings, stream)
        for line in lines[1:]:
            number += 1
            journal._apply(json.loads(line))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError):
        raise InputError(f"line {number} of the journal is damaged") from None
    if torn:
        stream.truncate(stream.tell() - len(torn))
    if not lines:
        needed = 1 if settings.sight == Settings.sight else FORMAT
        _write_line(stream, {"savescum_bench": needed, "settings": dataclasses.asdict(settings)})
    return journal


def _agreed_settings(header: dict[str, Any], settings: Settings, left_open: list[str]) -> Settings:
    if header["savescum_bench"] > FORMAT:
        raise InputError(
            f"the journal has format {header['savescum_bench']}, newer than {FORMAT}: "
            "upgrade savescum"
        )
    recorded = {"sight": Settings.sight} | header["settings"]  # older journals name none
    settings = dataclasses.replace(settings, **{name: recorded[name] for name in left_open})
    differences = [
        f"{name.replace('_', ' ')} {json.dumps(recorded[name])}, not {json.dumps(value)}"
        for name, value in dataclasses.asdict(settings).items()
        if recorded[name] != value
    ]
    if differences:
        raise InputError(
            f"the journal has other settings ({'; '.join(differences)}): "
            "give --resume another file to start afresh"
        )
    return settings


def _trial(fields: dict[str, Any]) -> Trial | None:
    """None unless it is just as it would be written: with every field, and no others."""
    with contextlib.suppress(InputError):
        trial = as_type(fields, Trial)
        written = json.dumps(dataclasses.asdict(trial), sort_keys=True)
        if written == json.dumps(fields, sort_keys=True):
            return trial
    return None


def _write_line(stream: IO[bytes], entry: dict[str, Any]) -> None:
    stream.write(json.dumps(entry).encode() + b"\n")
    stream.flush()

"""Any other NetHack as a Subject."""

import contextlib
import functools
from collections.abc import Collection, Iterator

from savescum.binary.code import code_of
from savescum.binary.host import ANYONE, Host
from savescum.binary.moment import Moment
from savescum.binary.program import find_program
from savescum.binary.tables import Tables
from savescum.errors import InputError
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.plain import Standing
from savescum.hunt.screen.alarms import Reader
from savescum.hunt.screen.subject import HANG_SECONDS, Mark, Scene, first_keys
from savescum.hunt.screen.words import Words, words_in
from savescum.runs.run import Run
from savescum.support import replays

_KEYS_PER_REPORT = 1024


class BinarySubject:
    def __init__(self, binary: str) -> None:
        self.program = find_program(binary)
        self._host = Host(self.program, hang_seconds=HANG_SECONDS)
        self._code = code_of(self.program)
        self._reader = Reader(self._code, str(self.program.path))
        self._planted: set[int] = set()
        self.name, self.is_slow_to_restore = self._host.game, self._host.forks
        self.is_sanitized = self.program.is_sanitized
        code = self._code
        places = {
            Kind.IMPOSSIBLE: code.impossible, Kind.SANITY: code.impossible, Kind.PANIC: code.panic
        }  # fmt: skip
        self.unheard: Collection[Kind] = [kind for kind, place in places.items() if not any(place)]

    @functools.cached_property
    def words(self) -> Words:
        words = words_in(Tables(self.program))
        # A table may run on into the next.
        return words._replace(characters=list(filter(self._accepts, words.characters)) or [ANYONE])

    @functools.cached_property
    def functions(self) -> dict[int, str]:
        starts = self._code.functions
        return {
            at: it[-1].function for at, it in zip(starts, self._code.places(starts), strict=True)
        }

    @property
    def blocks(self) -> frozenset[int]:
        return self._code.blocks

    def new_run(self, character: str, seed: int, options: Collection[str]) -> Run:
        return self._host.new_run(character, seed, options)

    @contextlib.contextmanager
    def watching(self, breakpoints: Collection[int] = ()) -> Iterator[None]:
        # To plant costs every snapshot, so those that are no longer wanted stay.
        self._wanted = set(breakpoints)
        if not self._wanted <= self._planted:
            self._host.plant(self._wanted)
            self._planted = set(self._wanted)
        yield

    def play(self, run: Run, *, is_strict: bool) -> Scene:
        return self._look(self._host.replay(run, spoils_freed=is_strict))

    def press(self, keys: str) -> Scene:
        return self._look(self._host.press(self._moment, keys.encode("latin-1")))

    def type(self, keys: str) -> Scene:
        return self._look(self._host.type(self._moment, keys.encode("latin-1"), b"\x1b"))

    def mark(self) -> Mark:
        return Mark(self._scene._replace(faults=(), said=()), self._host.hold(self._moment))

    def restore(self, mark: Mark) -> Scene:
        self._scene, self._moment = mark.scene, _moment_of(mark)
        return self._scene

    def run_to(self, mark: Mark) -> Run:
        return _moment_of(mark).to_run()

    def failure(self, fault: Fault) -> Failure:
        return Failure(self._moment.to_run(), fault)

    def take_reached(self) -> list[int]:
        reached = self._host.take_reached()
        self._planted.difference_update(reached)
        return [it for it in reached if it in self._wanted]

    def examine(self, run: Run) -> Failure | None:
        whole, faults = self._faults(run, forks=True)
        if not faults and not self.is_sanitized:
            whole, faults = self._faults(run, forks=False)
        fatal = [it for it in faults if it.is_fatal]
        complaints = [it for it in faults if it.kind is Kind.IMPOSSIBLE]
        chief = next(iter(fatal or complaints[-1:] or faults), None)
        return chief and _ending_at(whole, chief)

    def confirm(self, failure: Failure) -> tuple[Failure, Standing] | None:
        run, fault = failure
        whole, plain = self._faults(run, forks=True)
        if same := next((it for it in plain if it.cause == fault.cause), None):
            return _ending_at(whole, same), Standing.SHOWN
        if fault.kind is Kind.HANG:
            return None
        # libc has its own words for a misuse of the heap, and may notice it later.
        if fault.is_fatal and any(it.is_fatal for it in plain):
            return failure, Standing.SHOWN
        for spoils in () if self.is_sanitized else (False, True):
            whole, faults = self._faults(run, forks=False, spoils=spoils)
            if same := next((it for it in faults if it.cause == fault.cause), None):
                is_silent = spoils or fault.kind is Kind.MEMORY
                standing = Standing.SILENT if is_silent else Standing.UNCONFIRMED
                return _ending_at(whole, same), standing
        return None

    def _accepts(self, character: str) -> bool:
        try:
            self._host.begin(self.new_run(character, 0, ()))
        except InputError:
            return False
        return True

    def _faults(self, run: Run, *, forks: bool, spoils: bool = True) -> tuple[Run, list[Fault]]:
        """The run as far as it went, and its faults. Key by key, to tell when each came."""
        luck, report = dict(run.reseed), replays.reporter(len(run.keys))
        with Host(self.program, forks=forks) as host:
            moment = host.begin(run, spoils_freed=spoils and not forks)
            faults = list(self._reader.faults_of(moment))
            for index, key in enumerate(run.keys.encode("latin-1")):
                if moment.is_over:
                    break
                if not index % _KEYS_PER_REPORT:
                    report(index)
                if index in luck:
                    moment = host.reseed(moment, luck[index])
                moment = host.press(moment, bytes([key]))
                faults += self._reader.faults_of(moment)
            # A panic waits for a key before it says what it is (end.c: panic).
            if not moment.is_over and b"Oops..." in moment.screen.characters:
                moment = host.press(moment, b"\n")
                faults += self._reader.faults_of(moment)
        return moment.to_run(), faults

    def _look(self, moment: Moment) -> Scene:
        self._moment = moment
        self._scene = Scene(
            moment.screen,
            moment.wants_command,
            moment.is_over,
            moment.pressed,
            moment.said,
            self._reader.faults_of(moment) if moment.alarms else (),
        )
        return self._scene


def _ending_at(run: Run, fault: Fault) -> Failure:
    return Failure(first_keys(run, fault.pressed), fault)


def _moment_of(mark: Mark) -> Moment:
    assert isinstance(mark.handle, Moment)
    return mark.handle

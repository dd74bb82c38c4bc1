"""nle's build as a Subject."""

import contextlib
from collections.abc import Collection, Iterator

from savescum.engine import library, timeline
from savescum.engine.functions import functions
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.probes import Probe, plant, probing, take_messages, take_reached
from savescum.engine.views import PromptKind
from savescum.engine.views.prompt import status_of
from savescum.hunt import examine, plain
from savescum.hunt.examine import Checks, Failure
from savescum.hunt.faults import Fault, Kind, take_faults
from savescum.hunt.fuzz.coverage import blocks, packed
from savescum.hunt.properties import Properties
from savescum.hunt.screen.subject import HANG_SECONDS, Mark, Scene
from savescum.hunt.screen.words import Words, nles_words
from savescum.runs.options import SANITY_CHECK
from savescum.runs.run import Run
from savescum.seeing.terminal import Screen

_SANITY = Checks(sanity=True)


class EngineSubject:
    name = "NetHack 3.6.7, as built in nle 1.3.0"
    is_sanitized = is_slow_to_restore = False
    unheard: Collection[Kind] = ()

    def __init__(self) -> None:
        self._reached: list[int] = []

    @property
    def words(self) -> Words:
        return nles_words()

    @property
    def functions(self) -> dict[int, str]:
        return functions()

    @property
    def blocks(self) -> frozenset[int]:
        return blocks()

    def new_run(self, character: str, seed: int, options: Collection[str]) -> Run:
        allowed = tuple(it for it in options if it != SANITY_CHECK)
        return Run(character=character, seed=seed, options=allowed)

    @contextlib.contextmanager
    def watching(self, breakpoints: Collection[int] = ()) -> Iterator[None]:
        with probing(Probe.ALARMS | Probe.MESSAGES), library.hang_limit(HANG_SECONDS):
            plant(packed(breakpoints))
            try:
                yield
            finally:
                plant(b"")

    def play(self, run: Run, *, is_strict: bool) -> Scene:
        self._machine = Machine(timeline.play_out(Checks(fenced=is_strict).begin(run), run))
        return self._look()

    def press(self, keys: str) -> Scene:
        self._machine.press(keys.encode("latin-1"))
        return self._look()

    def type(self, keys: str) -> Scene:
        self._machine.type(keys.encode("latin-1"))
        return self._look()

    def mark(self) -> Mark:
        return Mark(self._scene._replace(faults=(), said=()), self._snapshot)

    def restore(self, mark: Mark) -> Scene:
        self._scene, self._snapshot = mark.scene, _snapshot_of(mark)
        self._machine = Machine(self._snapshot)
        return self._scene

    def run_to(self, mark: Mark) -> Run:
        return timeline.run_to(_snapshot_of(mark))

    def failure(self, fault: Fault) -> Failure:
        return examine.failure_at(self._snapshot, fault)

    def take_reached(self) -> list[int]:
        reached, self._reached = self._reached, []
        return reached

    def examine(self, run: Run) -> Failure | None:
        return examine.examine(run, Properties())

    def confirm(self, failure: Failure) -> tuple[Failure, plain.Standing] | None:
        again = examine.reproduce(failure, Properties())
        return (again, plain.standing_of(again)) if again else None

    def _look(self) -> Scene:
        self._snapshot = self._machine.snapshot()
        characters, colors, cursor, is_over = self._machine.screen()
        status = status_of(self._snapshot)
        self._reached += take_reached()
        said, faults = take_messages(), take_faults() or _SANITY.faults_at(self._snapshot)
        take_reached()  # The checks' own code was not reached by play.
        self._scene = Scene(
            Screen(characters, colors, cursor),
            status.prompt == PromptKind.COMMAND,
            is_over,
            status.pressed,
            tuple(said),
            tuple(faults),
        )
        return self._scene


def _snapshot_of(mark: Mark) -> Snapshot:
    assert isinstance(mark.handle, Snapshot)
    return mark.handle

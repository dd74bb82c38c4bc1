"""The snapshot engine in the shape of `nle.nethack.Nethack`, which nle's environments drive."""

from typing import Any

from nle import nethack

from savescum.engine.machine import Machine
from savescum.engine.views import Outcome, State
from savescum.env import observations
from savescum.env.moments import Origin, PortableSnapshot
from savescum.env.new_games import Seeds, checked_seed
from savescum.env.observations import DESCRIPTIONS, Array

_BYTES = tuple(bytes([key]) for key in range(256))
_ASCENDED = int(nethack.ASCENDED)
_FAULTS = (Outcome.PANICKED, Outcome.CRASHED, Outcome.HUNG)


class Backend:
    """As in nle, `step` and `reset` return the same buffers each time."""

    _machine: Machine
    _origin: Origin

    def __init__(self, keys: tuple[str, ...]) -> None:
        self.keys = keys
        self.next_seeds: Seeds | None = None
        self.begun = False
        self._block, self.buffers = observations.buffers(keys)
        self._descriptions_at = keys.index(DESCRIPTIONS) if DESCRIPTIONS in keys else None
        self.stopped, self._in_normal_game, self._how_done = True, False, 0
        self._painter: Any = None

    def moment(self) -> PortableSnapshot:
        if not self.begun:
            raise RuntimeError("there is no episode yet: call reset() first")
        return PortableSnapshot(self._origin, self._machine.snapshot())

    def go_to(self, moment: PortableSnapshot) -> None:
        self.begun, self._origin, self._machine = True, moment.origin, Machine(moment.snapshot)
        self.stopped, self._in_normal_game, self._how_done = self._machine.observe(self._block)

    def copy_observation(self) -> list[Array]:
        """New arrays, one for each key."""
        arrays = [buffer.copy() for buffer in self.buffers]
        if self._descriptions_at is not None:
            arrays[self._descriptions_at] = descriptions = observations.empty(DESCRIPTIONS)
            self._machine.describe(descriptions)
        return arrays

    def ascended(self) -> bool:
        return self._how_done == _ASCENDED

    def fault(self) -> str | None:
        """The panic, crash or hang that stopped the game."""
        state = State(self._machine.snapshot())
        return state.cause if state.outcome in _FAULTS else None

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.next_seeds, self.moment() if self.begun else None
        return Backend, (self.keys,), state

    def __setstate__(self, state: tuple[Seeds | None, PortableSnapshot | None]) -> None:
        self.next_seeds, moment = state
        if moment:
            self.go_to(moment)

    # What follows is the interface of nle's own class.

    def reset(self, new_ttyrec: str | None = None, options: None = None) -> tuple[Array, ...]:
        """The environment has already chosen the episode, with `go_to`."""
        return self.buffers

    def step(self, action: int) -> tuple[tuple[Array, ...], bool]:
        if self.stopped:
            raise RuntimeError("no episode is in progress: call reset() or restore() first")
        self._machine.press(_BYTES[action])
        self.stopped, self._in_normal_game, self._how_done = self._machine.observe(self._block)
        return self.buffers, self.stopped

    def in_normal_game(self) -> bool:
        return self._in_normal_game

    def how_done(self) -> Any:
        return nethack.game_end_types(self._how_done)

    def set_initial_seeds(
        self, core: int, disp: int, reseed: bool = False, lgen: int | None = None
    ) -> None:
        self.next_seeds = Seeds(
            checked_seed("core", core),
            checked_seed("disp", disp),
            bool(reseed),
            None if lgen is None else checked_seed("lgen", lgen),
        )

    def get_current_seeds(self) -> tuple[int, int, bool, int | None]:
        origin = self.moment().origin
        run, variant = origin.run, origin.variant
        disp = run.seed if variant.disp is None else variant.disp
        return run.seed, disp, variant.reseed or run.rng != "sealed", variant.lgen

    def draw_frame(self, buffer: Array) -> None:
        """nle paints tiles from glyphs alone, so one of its games that never starts can do it."""
        if self._painter is None:
            self._painter = nethack.Nethack(observation_keys=("glyphs",), ttyrec=None)
            self._painter.setup_tiles()
        self._painter._obs_buffers["glyphs"][:] = self.buffers[self.keys.index("glyphs")]
        # nle compares types by identity, and an unpickled array has a copy of its type.
        self._painter.draw_frame(buffer.view("uint8"))

    def close(self) -> None:
        if self._painter is not None:
            self._painter.close()
            self._painter = None

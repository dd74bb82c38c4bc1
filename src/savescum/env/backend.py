"""The snapshot engine in the shape of `nle.nethack.Nethack`, which nle's environments drive."""

from typing import Any

from nle import nethack

from savescum.engine.seats import new_seat
from savescum.engine.views import State
from savescum.env import observations
from savescum.env.moments import Origin, PortableSnapshot
from savescum.env.new_games import Seeds, checked_seed
from savescum.env.observations import DESCRIPTIONS, Array

_BYTES = tuple(bytes([key]) for key in range(256))
_ASCENDED = int(nethack.ASCENDED)
# Each window takes about 1 MB. Past so many, a game is swapped in and out of a shared one.
_MOST_WINDOWS = 256


class Backend:
    """As in nle, `step` and `reset` return the same buffers each time."""

    origin: Origin

    def __init__(self, keys: tuple[str, ...], *, fills_descriptions: bool = False) -> None:
        """Unless it fills them, the descriptions' buffer is empty."""
        self.keys = keys
        self.next_seeds: Seeds | None = None
        self.begun = False
        self.seat = new_seat()
        self._block, self.buffers = observations.buffers(keys, fills_descriptions)
        self._descriptions_at = keys.index(DESCRIPTIONS) if DESCRIPTIONS in keys else None
        self._live_descriptions = (
            self.buffers[keys.index(DESCRIPTIONS)] if fills_descriptions else None
        )
        self.stopped, self._in_normal_game, self._how_done = True, False, 0
        self._painter: Any = None

    def moment(self) -> PortableSnapshot:
        self.require_episode()
        return PortableSnapshot(self.origin, self.seat.snapshot())

    def require_episode(self) -> None:
        if not self.begun:
            raise RuntimeError("there is no episode yet: call reset() first")

    def head_for(self, place: PortableSnapshot | Origin, *, taped: bool = False) -> None:
        """Choose a moment or a new game. Nothing is played or seen until `look`, or a batch."""
        if not self.begun:
            self.seat.settle(_MOST_WINDOWS)
        if isinstance(place, Origin):
            place.order(self.seat, taped=taped)
        else:
            self.seat.restore(place.snapshot)
        self.begun, self.origin = True, place if isinstance(place, Origin) else place.origin

    def arrive(self) -> None:
        if self.seat.was_refused():
            self.begun, self.stopped = False, True
            raise self.origin.refusal()
        self.look()

    def look(self) -> None:
        """Bring the buffers up to date."""
        self.stopped, self._in_normal_game, self._how_done = self.seat.observe(self._block)
        if self._live_descriptions is not None:
            self.seat.describe(self._live_descriptions)

    def copy_observation(self) -> list[Array]:
        """New arrays, one for each key."""
        arrays = [buffer.copy() for buffer in self.buffers]
        if self._descriptions_at is not None and self._live_descriptions is None:
            arrays[self._descriptions_at] = descriptions = observations.empty(DESCRIPTIONS)
            self.seat.describe(descriptions)
        return arrays

    def ascended(self) -> bool:
        return self._how_done == _ASCENDED

    def state(self) -> State:
        return State(self.moment().snapshot)

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.next_seeds, self.moment() if self.begun else None
        return _backend, (self.keys, self._live_descriptions is not None), state

    def __setstate__(self, state: tuple[Seeds | None, PortableSnapshot | None]) -> None:
        self.next_seeds, moment = state
        if moment:
            self.head_for(moment)
            self.look()

    # What follows is the interface of nle's own class.

    def reset(self, new_ttyrec: str | None = None, options: None = None) -> tuple[Array, ...]:
        """The environment has already chosen the episode, with `head_for`."""
        self.arrive()
        return self.buffers

    def step(self, action: int) -> tuple[tuple[Array, ...], bool]:
        if self.stopped:
            raise RuntimeError("no episode is in progress: call reset() or restore() first")
        self.seat.press(_BYTES[action])
        self.look()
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

    def set_current_seeds(
        self,
        core: int | None = None,
        disp: int | None = None,
        reseed: bool | None = False,
        lgen: int | None = None,
    ) -> None:
        """None keeps a value as it is."""
        given = core, disp, reseed, lgen
        if given == (None,) * len(given):
            return
        pairs = zip(given, self.get_current_seeds(), strict=True)
        values = [old if new is None else new for new, old in pairs]
        self.seat.set_seeds(
            checked_seed("core", values[0]),
            checked_seed("disp", values[1]),
            bool(values[2]),
            checked_seed("lgen", values[3] or 0),
        )

    def get_current_seeds(self) -> tuple[int, int, bool, int | None]:
        for event in reversed(self.moment().events()):
            if isinstance(event, tuple):
                return event
        run, variant = self.origin.run, self.origin.variant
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


def _backend(keys: tuple[str, ...], fills_descriptions: bool) -> Backend:
    return Backend(keys, fills_descriptions=fills_descriptions)

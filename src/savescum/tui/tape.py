"""A run that can be wound to any key, forward or back, and recorded over from there."""

import bisect
from typing import NamedTuple

from savescum.engine.builds import NLE, Build, Sight
from savescum.errors import InputError
from savescum.runs.run import MAX_KEYS, Run
from savescum.support import replays

COLUMNS = 80

# A snapshot takes at most about 1 MB, so this bounds the memory of a run of any length.
MOST_CHECKPOINTS = 128
_CLOSEST_CHECKPOINTS = 64
# Python can act on Ctrl-C only between calls.
_KEYS_PER_CALL = 4096
# Each byte stays one cell, and none can be taken for a control code.
_HARMLESS = bytes(byte if 32 <= byte < 127 else ord("?") for byte in range(256))


class Frame(NamedTuple):
    """One moment of a run. Its rows hold nothing but printable ASCII."""

    rows: list[str]
    colors: bytes
    cursor: tuple[int, int]  # row, column
    state: Sight


class Tape:
    """A position is the number of keys pressed, from 0 to `length`."""

    def __init__(self, run: Run, build: Build = NLE) -> None:
        self._build = build
        self._setting = run.replace(keys="", reseed=())
        self._keys = bytearray(run.keys, "latin-1")
        self._luck = dict(run.reseed)
        self._reseed_positions = list(self._luck)
        self._machine = build.begin(run)
        self.position = self.length = 0
        self._checkpoints = {0: self._machine.snapshot()}
        self._nearby: dict[int, object] = {}
        self._spacing = max(_CLOSEST_CHECKPOINTS, len(self._keys) // MOST_CHECKPOINTS + 1)
        self._play_out()
        self._checkpoints[self.position] = self._machine.snapshot()

    def state(self) -> Sight:
        return self._build.state_of(self._machine)

    def run(self) -> Run:
        """The run that ends at the present position."""
        return self._setting.replace(
            keys=self._keys[: self.position].decode("latin-1"),
            reseed=[entry for entry in self._luck.items() if entry[0] <= self.position],
        )

    def record(self, keys: bytes) -> None:
        """Press keys at the present position, in place of all that came after it."""
        if self.position + len(keys) > MAX_KEYS:
            raise InputError(f"a run holds at most {MAX_KEYS:,} keys")
        self._splice(keys, {at: luck for at, luck in self._luck.items() if at <= self.position})

    def switch_to(self, run: Run) -> None:
        """Go to the end of another run of the same game, replaying only where the two differ."""
        keys = run.keys.encode("latin-1")
        pairs = enumerate(zip(keys, self._keys, strict=False))
        fork = next((at for at, (new, old) in pairs if new != old), min(len(keys), self.length))
        self.seek(min([fork, *(at for at, _ in self._luck.items() ^ set(run.reseed))]))
        self._splice(keys[self.position :], dict(run.reseed))

    def seek(self, position: int) -> None:
        """Go to a position, or to the end nearest to it."""
        target = max(0, min(position, self.length))
        saved = self._checkpoints | self._nearby
        start = max(at for at in saved if at <= target)
        if not start <= self.position <= target:
            self._machine.restore(saved[start])
            self.position = start
        # Checkpoints lie far apart in a long run, and one step back is often followed by more.
        if self._play_to(target - target % _CLOSEST_CHECKPOINTS):
            self._nearby = {self.position: self._machine.snapshot()}
        self._play_to(target)

    def seek_turn(self, turn: int) -> None:
        """Go to the first moment of a turn, or to the end if the run never reaches it."""
        if not self.state().hero.turn and "time" not in self._setting.options:
            raise InputError("this game shows no turns: its run lacks the option time")
        self.seek(bisect.bisect_left(range(self.length), turn, key=self._turn_at))

    def frame(self) -> Frame:
        characters, colors, cursor = self._build.terminal_of(self._machine)
        text = characters.translate(_HARMLESS).decode()
        rows = [text[at : at + COLUMNS] for at in range(0, len(text), COLUMNS)]
        return Frame(rows, colors, cursor, self.state())

    def _turn_at(self, position: int) -> int:
        self.seek(position)
        return self.state().hero.turn

    def _splice(self, keys: bytes, luck: dict[int, int]) -> None:
        if self.position < self.length:
            for store in (self._checkpoints, self._nearby):
                for stale in [at for at in store if at > self.position]:
                    del store[stale]
        self._keys[self.position :] = keys
        self._luck, self._reseed_positions = luck, list(luck)
        self._play_out()

    def _play_out(self) -> None:
        """Play the keys that have never been played, and leave checkpoints among them."""
        report = replays.reporter(len(self._keys))
        while self._play_to(min(self._next_checkpoint(), len(self._keys))):
            report(self.position)
            if self.position % self._spacing == 0:
                self._checkpoints[self.position] = self._machine.snapshot()
            if len(self._checkpoints) > MOST_CHECKPOINTS:
                self._spacing *= 2
                for crowded in [at for at in self._checkpoints if at % self._spacing]:
                    del self._checkpoints[crowded]
        # The game may stop before the keys do.
        self.length = self.position
        del self._keys[self.length :]

    def _next_checkpoint(self) -> int:
        return (self.position // self._spacing + 1) * self._spacing

    def _play_to(self, target: int) -> bool:
        """Whether the game took any key."""
        start = self.position
        while self.position < target:
            if self.position in self._luck:
                self._machine.reseed(self._luck[self.position])
            upcoming = bisect.bisect_right(self._reseed_positions, self.position)
            next_reseed = self._reseed_positions[upcoming : upcoming + 1]
            stop = min(target, self.position + _KEYS_PER_CALL, *next_reseed)
            pressed = self._machine.press(bytes(self._keys[self.position : stop]))
            if not pressed:
                break
            self.position += pressed
        return self.position > start

"""The terminal that a player really gets: no key passes it before an intent is in the trail."""

from collections.abc import Callable
from typing import Any

from savescum.errors import InputError
from savescum.harness.record.screens import ScreenEncoder
from savescum.harness.record.trail import Trail
from savescum.seeing.terminal import Screen, Terminal

# The intent of keys that a player presses unasked, to read a menu or to get past a --More--.
LOOK = "look"


class Recorder:
    """Until it is given a trail it only collects keys, for a rehearsal of what is recorded."""

    def __init__(self, terminal: Terminal, before_keys: Callable[[], None] = lambda: None) -> None:
        self._terminal, self._before_keys = terminal, before_keys
        self._keys: list[str] = []
        self._trail: Trail | None = None
        self._encoder = ScreenEncoder()
        self._syncing = False
        self.in_step = False

    def record_to(self, trail: Trail, *, syncing: bool) -> None:
        """If `syncing`, each intent is on the disk itself before its keys are sent."""
        self._trail, self._syncing = trail, syncing
        self._encoder = ScreenEncoder(self.screen())

    def send(self, keys: str) -> None:
        if self._terminal.is_over() or not keys:
            return
        if max(keys) > "\xff":
            raise InputError(f"keys must be U+0000 to U+00FF, not {max(keys)!r}")
        self._before_keys()
        if self._trail and not self.in_step:
            self.begin_step(LOOK, "")
        self._keys.append(keys)
        self._terminal.send(keys)

    def screen(self) -> Screen:
        return self._terminal.screen()

    def is_over(self) -> bool:
        return self._terminal.is_over()

    def take_keys(self) -> str:
        keys = "".join(self._keys)
        self._keys.clear()
        return keys

    def begin_step(self, verb: str, text: str, **notes: Any) -> None:
        assert self._trail
        self._trail.append("intent", verb=verb, text=text, **notes)
        if self._syncing:
            self._trail.sync()
        self.in_step = True

    def end_step(self, **facts: Any) -> None:
        assert self._trail
        view = self._encoder.fields(self.screen())
        self._trail.append("keys", keys=self.take_keys(), **facts, **view)
        self.in_step = False

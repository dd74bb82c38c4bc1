"""What the game said, without its questions and its answers to re-rolls."""

import re

from savescum.engine.builds import Sight
from savescum.engine.views import PromptKind

_ASKING = (PromptKind.CHOICE, PromptKind.LINE, PromptKind.EXTENDED_COMMAND, PromptKind.OTHER)
# What the re-rolls of ascent/tactics/luck.py leave behind, and the echo of an extended command.
_NOISE = re.compile(r"Never mind\.|You mime [a-z ]+\.|^Count: \d+|^#.*|(?<=wish\? )(wet )+")
# A question of one key stays on the line with its answer (topl.c: tty_yn_function).
_ANSWERED = re.compile(r"[^.!]*\?( \[[^]]*\])?( \(.\))? (.|\^.)")


class MessageLog:
    def __init__(self) -> None:
        self.entries: list[tuple[int, str]] = []  # with the frame in which each appeared
        self._latest = ""

    def see(self, frame: int, state: Sight) -> None:
        # The game keeps its latest line until there is another.
        earlier, self._latest = self._latest, state.message
        if self._latest == earlier or state.prompt.kind in _ASKING:
            return
        text = " ".join(_NOISE.sub("", self._latest).split())
        if text and not _ANSWERED.fullmatch(text):
            self.entries.append((frame, text))

"""How a game went, from its status lines and its closing screens."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any, Self

from savescum.seeing.screen.status import Status

# end.c: really_done
_FAREWELL = re.compile(
    r"You (died|quit|escaped|went to your reward|were \w+|starved|drowned|burned|choked|panicked"
    r"|dissolved|turned (?:in)?to \w+)\b.{0,120}?with (\d+) points?,"
)
_MOVES = re.compile(r"of gold, after (\d+) moves?\.")
# rip.c: genl_outrip writes the name, the gold, four lines of cause and the year.
_STONE_LINE = re.compile(r"\|(.{18})\|")
_BROKEN_WORD = re.compile(r"\S{16}")
_CAUSE_LINES = slice(2, 6)
# topten.c: outentry
_RANKED = re.compile(r"(\d+) \S+(?:-[A-Z][a-z]{2}){2,4} (.*?) (?:-|\d+) \[(\d+)\]")


def without_tombstone(lines: tuple[str, ...]) -> tuple[str, ...]:
    ground = next((row for row, line in enumerate(lines) if line.startswith("_________)")), -1)
    return lines[ground + 1 :]


@dataclasses.dataclass
class Result:
    """Beliefs share one, so the methods make another in place of changing it."""

    depth: int = 0  # the deepest `Dlvl`
    experience: int = 0  # the highest level
    score: int = 0
    turns: int = 0
    death: str | None = None  # also `quit`, `escaped` or `ascended`; None while the game goes on
    ascended: bool = False
    places: tuple[str, ...] = ()  # the level labels seen that are not `Dlvl`

    def replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def with_status(self, status: Status) -> "Result":
        is_new_place = status.depth is None and status.level not in self.places
        return Result(
            max(self.depth, status.depth or 0),
            self.experience if status.polymorphed else max(self.experience, status.experience),
            self.score if status.score is None or self.death is not None else status.score,
            max(self.turns, status.turn),
            self.death,
            self.ascended,
            (*self.places, status.level) if is_new_place else self.places,
        )

    def with_window(self, lines: Sequence[str]) -> Self:
        text = " ".join(lines)
        if not (farewell := _FAREWELL.search(text)) or not (moves := _MOVES.search(text)):
            return self
        ascended = farewell[1] == "went to your reward"
        carved = [found[1].strip() for line in lines if (found := _STONE_LINE.search(line))]
        # Only a word that fills a whole line is broken.
        parts = (
            line if _BROKEN_WORD.fullmatch(line) else f"{line} " for line in carved[_CAUSE_LINES]
        )
        death = "ascended" if ascended else "".join(parts).strip() or farewell[1]
        return self.replace(
            score=int(farewell[2]), turns=int(moves[1]), ascended=ascended, death=death
        )

    def with_last_screen(self, text: str, status: Status | None) -> Self:
        """nle's environments skip to the list of scores, which may hold other games too."""
        if self.death is not None:
            return self
        entries = _RANKED.findall(" ".join(text.split()))
        ours = [entry for entry in entries if status and int(entry[2]) == status.max_hp]
        if len(ours) != 1:
            return self.replace(death="unknown")
        points, story, _ = ours[0]
        fate, _, cause = story.partition(". ")
        death = cause[:1].lower() + cause[1:].rstrip(".") or fate.split()[0]
        return self.replace(score=int(points), ascended=fate.startswith("ascended"), death=death)

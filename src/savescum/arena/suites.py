"""Which games a bot is evaluated on, and for how long. Only results of one suite compare."""

import dataclasses
import functools
import hashlib
import json
from typing import NamedTuple

from savescum.bench.settings import standard_spelling
from savescum.errors import InputError
from savescum.nethack.character import (
    CHARACTERS,
    ROLES,
    grouped_by_role,
    matching_characters,
    pick_by_character,
    pick_by_role,
)
from savescum.runs.run import MAX_SEED
from savescum.support.checks import check_integer

# Raise the last number with any change to how a game is set up, cut off or rated.
GAME_VERSION = "NetHack 3.6.7, nle 1.3.0, arena 1"
MOST_GAMES = 100_000
USUAL_GAMES = 20
_TRAITS = {"role": 0, "race": 1, "align": 2, "gender": 3}


class Protocol(NamedTuple):
    actions: int
    actions_in_one_turn: int = 10_000


PROTOCOLS = {
    "screen": Protocol(5_000),
    "standard": Protocol(1_000_000),
    "extended": Protocol(10_000_000),
}


class Deal(NamedTuple):
    seed: int
    character: str


@dataclasses.dataclass(frozen=True)
class Suite:
    """Every instance is valid. `games=0` asks for 20, or each character once if that is more."""

    objective: str = "random"
    protocol: str = "standard"
    games: int = 0
    seed: int = 0  # the first

    def __post_init__(self) -> None:
        object.__setattr__(self, "objective", _standard_spelling(self.objective))
        if self.protocol not in PROTOCOLS:
            raise InputError(
                f"the protocol is one of {', '.join(PROTOCOLS)}, not {self.protocol!r:.40}"
            )
        if self.games == 0:
            each_once = 0 if self.objective == "random" else len(self._characters)
            object.__setattr__(self, "games", max(USUAL_GAMES, each_once))
        check_integer("the number of games", self.games, 1, MOST_GAMES)
        check_integer("the first seed", self.seed, 0, MAX_SEED - self.games + 1)

    @property
    def digest(self) -> str:
        objective = "random" if self.objective == "random" else self._characters
        facts = [objective, PROTOCOLS[self.protocol], self.seed, self.games, GAME_VERSION]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]

    def deals(self) -> list[Deal]:
        """A seed's character does not depend on the other seeds."""
        seeds = range(self.seed, self.seed + self.games)
        if self.objective == "random":
            roles = grouped_by_role(CHARACTERS)
            return [Deal(seed, pick_by_role(roles, seed)) for seed in seeds]
        return [Deal(seed, pick_by_character(self._characters, seed)) for seed in seeds]

    @functools.cached_property
    def _characters(self) -> list[str]:
        """With the roles taking turns, so that a few games already cover many."""
        names = {name for part in self.objective.split(",") for name in _slice(part)[1]}
        roles = {role: sorted(name for name in names if name.startswith(role)) for role in ROLES}
        return sorted(names, key=lambda name: (roles[name[:3]].index(name), name))


def _standard_spelling(objective: str) -> str:
    parts = {_slice(part)[0] for part in objective.lower().split(",") if part.strip()}
    if not parts or ("random" in parts and len(parts) > 1):
        raise InputError(
            f"the objective is random alone, or a list of slices, not {objective!r:.60}"
        )
    return "all" if "all" in parts else ",".join(sorted(parts))


def _slice(text: str) -> tuple[str, tuple[str, ...]]:
    """Its standard spelling, and its characters."""
    kind, _, value = (word.strip() for word in text.partition(":"))
    kind = "align" if kind == "alignment" else kind
    if kind in ("random", "all") and not value:
        return kind, CHARACTERS
    if kind != "character" and kind not in _TRAITS:
        raise InputError(
            f"unknown objective {text.strip()!r:.60}: give random, all, or a slice such as "
            "character:val-dwa-law-fem, role:wiz, race:elf, align:law or gender:fem"
        )
    names = matching_characters(value)
    if kind == "character":
        return f"character:{standard_spelling(value)}", names
    trait = names[0].split("-")[_TRAITS[kind]]
    if matching_characters(trait) != names:
        raise InputError(f"{value!r:.40} is no {kind}: write character:{value:.40} instead")
    return f"{kind}:{trait}", names

"""What a bench measures, and so which games it plays."""

import dataclasses
from typing import NamedTuple

from savescum.nethack.character import matching_characters, parse_character


class Case(NamedTuple):
    character: str
    seed: int
    rng: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """All that can change a figure. Trials may be pooled only if their settings are equal."""

    characters: list[str]
    rng: list[str]
    seeds: int
    first_seed: int
    time_limit: float
    workers: int
    conducts: list[str]
    clock: int
    without: list[str]
    jobs: int
    yardstick_steps: int
    version: str
    sight: str = "memory"

    def cases(self) -> list[Case]:
        """Seed by seed, so that a machine's drift hits every role and mode alike."""
        cases = (
            Case(parse_character(character, seed), seed, rng)
            for seed in range(self.first_seed, self.first_seed + self.seeds)
            for character in self.characters
            for rng in self.rng
        )
        # Descriptions that overlap can name one game twice.
        return list(dict.fromkeys(cases))


def standard_spelling(character: str) -> str:
    """One spelling for all descriptions of the same characters, such as `wiz` for `Wizard`."""
    traits = zip(*(name.split("-") for name in matching_characters(character)), strict=True)
    return "-".join(choices[0] for choices in traits if len(set(choices)) == 1) or "random"

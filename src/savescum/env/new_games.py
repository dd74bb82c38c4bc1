"""Turn the arguments of nle's environments into the origin of a new game."""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from savescum.engine.reads import character_of
from savescum.env.moments import Origin, Variant
from savescum.env.observations import DESCRIPTIONS
from savescum.errors import InputError
from savescum.nethack.character import grouped_by_role, matching_characters, pick_by_role, traits_in
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import FACETS, MAX_SEED, RANDOM, UNSAID, Run
from savescum.support.checks import check_integer

_CHARACTER_OPTIONS = ("role:", "character:", "race:", "align:", "gender:")
_CHANCE = {"@", "random"}
_MOST_WIZKIT_BYTES = 4096  # nletypes.h: nle_settings


class Seeds(NamedTuple):
    """The arguments of nle's `seed`."""

    core: int
    disp: int
    reseed: bool = False
    lgen: int | None = None


def checked_seed(name: str, value: Any) -> int:
    # nle takes True for 1.
    return check_integer(name, int(value) if isinstance(value, bool) else value, 0, MAX_SEED)


def checked_luck(name: str, value: Any) -> int:
    """`reset` takes True for new luck each time. Read as 1, it would give one future for ever."""
    return check_integer(name, value, 0, MAX_SEED)


def check_texts(texts: Iterable[str]) -> None:
    """The engine takes them as C strings in UTF-8."""
    for text in filter(re.compile("[\0\ud800-\udfff]").search, texts):
        raise InputError(f"{text!a:.40} holds a character that NetHack cannot be given")


class NewGames:
    """All that an environment's new games have in common."""

    _asked = ""  # in an environment that release 0.1.0 pickled

    def __init__(
        self, character: str, options: Iterable[str], variant: Variant, keys: tuple[str, ...]
    ) -> None:
        self.variant, self._keys = variant, keys
        # nle lets one string hold several options, and passes the character in the hero's name.
        each = [part.strip() for option in options for part in option.split(",")]
        check_texts(each)
        traits = [
            option.partition(":")[2] for option in each if option.startswith(_CHARACTER_OPTIONS)
        ]
        self.options = tuple(
            option
            for option in each
            if option and not option.startswith((*_CHARACTER_OPTIONS, "name:Agent-"))
        )
        description = "-".join([character, *traits])
        self._characters = grouped_by_role(matching_characters(description))
        self._asked = _asked(self._characters[0][0], traits_in(description), character, each)

    def set_wizkit(self, items: Any) -> None:
        """As in nle, the items stay for all later episodes."""
        if DEBUG_MODE not in self.options:
            raise InputError("wizkit_items needs wizard=True")
        if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
            raise InputError(f"wizkit_items must be a list of strings, not {items!r:.40}")
        check_texts(items)
        if len("\n".join(items).encode()) > _MOST_WIZKIT_BYTES:
            raise InputError(f"wizkit_items must fit in {_MOST_WIZKIT_BYTES} bytes")
        self.variant = dataclasses.replace(self.variant, wizkit_items=tuple(items))

    def origin(self, seeds: Seeds) -> Origin:
        run = Run(
            seed=seeds.core,
            character=pick_by_role(self._characters, seeds.core),
            rng="sealed",
            describe=DESCRIPTIONS in self._keys,
        )
        disp = None if seeds.disp == seeds.core else seeds.disp
        variant = dataclasses.replace(self.variant, disp=disp, reseed=seeds.reseed, lgen=seeds.lgen)
        return Origin(run, self.options, variant, self._keys)

    def as_nle_picks(self, origin: Origin) -> Origin:
        """Leave the character to NetHack, which draws numbers for it and so plays another game."""
        if self._asked == origin.run.character:
            return origin
        origin = dataclasses.replace(origin, run=origin.run.replace(asked=self._asked))
        picked = character_of(origin.begin().snapshot())
        return dataclasses.replace(origin, run=origin.run.replace(character=picked))


def _asked(example: str, named: set[str], character: str, options: list[str]) -> str:
    """The run format's `asked`. NetHack draws differently for a random part and an unsaid one."""
    chosen = [option.replace("character:", "role:").partition(":") for option in options]
    left_to_chance = {facet for facet, _, value in chosen if value.lower() in _CHANCE}
    if _CHANCE.intersection(character.lower().split("-")):
        left_to_chance.add("role")  # role.c: plnamesuffix
    return "-".join(
        part if part in named else RANDOM if facet in left_to_chance else UNSAID
        for facet, part in zip(FACETS, example.split("-"), strict=True)
    )

"""Choose a character by asking the game, since a variant has roles and races of its own."""

import contextlib
import re

from savescum.binary.host import Host
from savescum.binary.logs import logged_character
from savescum.binary.opening import MismatchError, RefusedError, key_for_pause
from savescum.errors import InputError
from savescum.nethack.character import CHARACTERS, traits_in
from savescum.runs.run import FACETS, MAX_SEED, RANDOM

_FACET_OF_TRAIT = {
    trait: facet for name in CHARACTERS for facet, trait in enumerate(name.split("-"))
}
_ROLE, _RACE = 0, 1
# Before 3.6 a role is picked with no regard for the race that was asked for (role.c: pick_role).
_MOST_PICKS = 200
_MOST_CLOSING_KEYS = 40


def choose_character(host: Host, text: str, seed: int) -> str:
    """The full name of the character described. The seed settles whatever is left open."""
    asked = [RANDOM] * len(FACETS)
    for trait in sorted(traits_of(text)):
        facet = _FACET_OF_TRAIT[trait] if trait in _FACET_OF_TRAIT else _facet_of(host, trait)
        if asked[facet] not in (RANDOM, trait):
            raise InputError(f"the character {text!r:.60} has more than one {FACETS[facet]}")
        asked[facet] = trait
    nearest = ""
    for pick in range(_MOST_PICKS if RANDOM in asked else 1):
        with contextlib.suppress(RefusedError):
            # The game changes an alignment or a gender that does not fit, and says nothing.
            nearest = _played(host, "-".join(asked), (seed + pick) % (MAX_SEED + 1))
            if all(it in (RANDOM, got) for it, got in zip(asked, nearest.split("-"), strict=True)):
                return nearest
    hint = f": it would play {nearest}" if nearest else ""
    raise InputError(f"{host.game} has no character {text!r:.60}{hint}")


def traits_of(text: str) -> set[str]:
    """As three letters each. Whether any game has them is not asked."""
    return {trait for word in _words(text) for trait in _traits_of_word(word)}


def _words(text: str) -> list[str]:
    if not (words := re.findall(r"[^\s,_/-]+", text.lower())):
        raise InputError("the character is empty: give a role, race, alignment, gender or random")
    return words


def _traits_of_word(word: str) -> set[str]:
    try:
        return traits_in(word)
    except InputError:
        # A variant's own word must not be taken for NetHack's, as `monster` for `monk`.
        return {word if word[:3] in _FACET_OF_TRAIT else word[:3]}


def _facet_of(host: Host, trait: str) -> int:
    for facet in (_ROLE, _RACE) if re.fullmatch(r"(?!any)[a-z]{3}", trait) else ():
        parts = [trait if it == facet else RANDOM for it in range(len(FACETS))]
        try:
            host.begin(host.new_run("-".join(parts), 0))
        except MismatchError:
            pass
        except RefusedError:
            continue
        return facet
    raise InputError(f"{host.game} has no role or race {trait!r:.40}")


def _played(host: Host, asked: str, seed: int) -> str:
    """By the log of a game that is given up at once. With no log, the game is trusted."""
    moment = host.begin(host.new_run(asked, seed))
    for _ in range(_MOST_CLOSING_KEYS):
        if moment.is_over:
            break
        moment = host.press(
            moment, b"#quit\ny" if moment.wants_command else key_for_pause(moment) or b"\n"
        )
    return logged_character(host, moment) or asked

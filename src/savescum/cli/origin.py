"""The options that choose a game: a new one, or the end of a run file."""

import os
from collections.abc import Iterator

import click

from savescum.ascent.route import start
from savescum.errors import InputError
from savescum.nethack.character import CHARACTERS, matching_characters, parse_character
from savescum.runs.run import DEFAULT_CLOCK, MAX_SEED, RNG_MODES, RngMode, Run

DEFAULT_CHARACTER = "val-dwa-law-fem"

character_option = click.option(
    "--character",
    metavar="C",
    help="The character, named whole or in part: Valkyrie, 'elf wizard', random. The seed "
    f"settles what is left open.  [default: {DEFAULT_CHARACTER}]",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    metavar="N",
    help="The game's seed.  [default: random]",
)
rng_option = click.option(
    "--rng",
    type=click.Choice(RNG_MODES, case_sensitive=False),
    help="When the game's random numbers are reseeded: where NetHack does so (stock), also at "
    "every key (tempered), or never (sealed).  [default: stock]",
)
from_option = click.option(
    "--from", "source", metavar="RUN", help="Carry on from the end of a run file."
)


def chosen_run(
    source: str | None,
    character: str | None,
    seed: int | None,
    rng: RngMode | None,
    clock: int | None = None,
    conducts: frozenset[str] = frozenset(),
    *,
    by_screen: bool = False,
) -> Run:
    if source is None:
        seed = or_random(seed)
        named = parse_character(DEFAULT_CHARACTER if character is None else character, seed)
        return start.new_run(
            named, seed, rng or "stock", clock or DEFAULT_CLOCK, conducts, by_screen=by_screen
        )
    run = Run.load(source)
    if character is not None and not _describes(character, run.character):
        raise InputError(f"--character contradicts {source}, which has {run.character}")
    for name, value in {"seed": seed, "rng": rng, "clock": clock}.items():
        if value not in (None, getattr(run, name)):
            raise InputError(f"--{name} contradicts {source}, which has {getattr(run, name)}")
    return run


def or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else seed


def _describes(text: str, character: str) -> bool:
    if character in CHARACTERS:
        return character in matching_characters(text)
    from savescum.binary.characters import traits_of  # a variant's own character

    return traits_of(text) <= set(character.split("-"))


def runs_counting_up(first: Run, count: int, character: str | None) -> Iterator[Run]:
    """Each seed settles for itself what `character` leaves open."""
    if first.seed + count - 1 > MAX_SEED:
        raise InputError(f"--seed and --count go past the last seed, {MAX_SEED}")
    described = DEFAULT_CHARACTER if character is None else character
    seeds = range(first.seed, first.seed + count)
    return (first.replace(seed=seed, character=parse_character(described, seed)) for seed in seeds)

"""Where a search begins in another executable, which it plays by the screen."""

import re

from savescum.ascent.route.binary_check import verdict_on
from savescum.ascent.route.screen_start import check_watchable, on_the_screen
from savescum.ascent.route.sight import Sight
from savescum.ascent.route.start import LostGameError, check_unspoiled, replaying_until
from savescum.ascent.tactics.situation import Situation
from savescum.binary.program import Program, find_program
from savescum.binary.rewindable import BinaryRewindable, shared_host
from savescum.errors import InputError
from savescum.nethack.character import CHARACTERS
from savescum.runs.run import Run

_KNOWN_GAME = re.compile(r"NetHack 3\.6\b")


def winnable_program(name: str) -> Program:
    program = find_program(name)
    if program.is_sanitized:
        raise InputError(f"{name} is a sanitizer's build, which rewinds too slowly for a search")
    if not _KNOWN_GAME.match(game := shared_host(program).game):
        raise InputError(f"{name} is {game}, and the search knows only NetHack 3.6")
    return program


def played_in(program: Program, run: Run) -> Run:
    """A new game of nle's build, moved to the program."""
    return shared_host(program).new_run(run.character, run.seed, run.options, run.clock)


def in_a_program(
    program: Program, run: Run, conducts: frozenset[str], deadline: float
) -> tuple[Situation, Sight]:
    game = BinaryRewindable(program, run)
    check_watchable(run)
    if run.character not in CHARACTERS:
        raise InputError(f"the search needs a run that names its character, not {run.character}")
    with replaying_until(deadline):
        _check_winnable(program, run, conducts)
        return on_the_screen(game, game.first, run, conducts)


def _check_winnable(program: Program, run: Run, conducts: frozenset[str]) -> None:
    """It also shows, before any search, that the game keeps the log that will judge it."""
    verdict = verdict_on(shared_host(program), run)
    if verdict.error:
        refusal = LostGameError if run.keys else InputError
        raise refusal(f"no run could be checked in {program.name}: {verdict.error}")
    ending = None if verdict.death == "ascended" else verdict.death
    check_unspoiled(ending, conducts, verdict.conducts, is_exploring=not verdict.normal_play)

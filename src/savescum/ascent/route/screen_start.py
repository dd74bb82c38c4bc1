"""Where a search by the screen begins. The seed stays here, on the game's side of the terminal."""

from savescum.ascent.route.sight import Sight
from savescum.ascent.route.start import (
    check_options,
    replaying_until,
    rules_knowing,
    situation_after,
)
from savescum.ascent.screen.belongings import UNKNOWN_SMOKY
from savescum.ascent.screen.geography import dungeon_for
from savescum.ascent.screen.reroller import ScreenReroller
from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.start import NEEDED_OPTIONS, first_moment
from savescum.ascent.screen.timeline import keys_since
from savescum.ascent.tactics.situation import Situation
from savescum.engine.rewindable import EngineRewindable
from savescum.errors import InputError
from savescum.runs.run import Run
from savescum.seeing.rewindable import Frame, Rewindable
from savescum.terminal.client import RemoteTerminal
from savescum.terminal.opening import check_opening


def check_watchable(run: Run) -> None:
    if not set(NEEDED_OPTIONS).issubset(run.options) or "!status_updates" in run.options:
        raise InputError(
            "--sight screen needs a run with the options color and time and a status line, "
            "as one that it made has"
        )
    if run.reseed:
        raise InputError("--sight screen cannot follow a run with reseed entries")
    check_options(run)


def in_the_engine(run: Run, conducts: frozenset[str], deadline: float) -> tuple[Situation, Sight]:
    check_watchable(run)
    if run.keys or conducts:
        situation_after(run, conducts, deadline)  # only for what it refuses
    game = EngineRewindable(run)
    with replaying_until(deadline):
        return on_the_screen(game, game.first, run, conducts)


def at_a_terminal(
    terminal: RemoteTerminal, run: Run, conducts: frozenset[str]
) -> tuple[Situation, Sight]:
    """The run's seed and clock mean nothing here: the terminal has its own."""
    first = terminal.start(run.character, run.rng, run.options)
    check_opening(terminal, first, run.character)
    view, sight = on_the_screen(terminal, first, run, conducts)
    return view, sight._replace(keep=lambda end: terminal.keep(_seen(end).moment.frame))


def on_the_screen(
    terminal: Rewindable, first: Frame, run: Run, conducts: frozenset[str]
) -> tuple[Situation, Sight]:
    """The player watches the run's keys being typed, and goes on from there."""
    role = run.character.partition("-")[0]
    moment = first_moment(terminal, first, role, run.keys)
    rules = rules_knowing(dungeon_for(role, moment.mind.lore.layout), UNKNOWN_SMOKY, run, conducts)
    return ScreenSituation(moment, rules), Sight(
        lambda luck: ScreenReroller(terminal, luck),
        lambda view: run.replace(keys=keys_since(None, _seen(view).moment.trail)),
        lambda before, after: keys_since(_seen(before).moment.trail, _seen(after).moment.trail),
    )


def _seen(view: Situation) -> ScreenSituation:
    assert isinstance(view, ScreenSituation)
    return view

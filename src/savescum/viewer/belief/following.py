"""Replay a run before an onlooker, and compare its mind with the game after each command."""

from collections.abc import Iterator
from typing import Any

from savescum.ascent.route.start import obstacle, rules_for
from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.start import NEEDED_OPTIONS, onlooker, watch
from savescum.ascent.tactics.situation import Situation
from savescum.engine.rewindable import EngineRewindable
from savescum.errors import InputError
from savescum.runs.run import Run
from savescum.seeing.terminal import COLUMNS
from savescum.support import replays
from savescum.viewer.album import Numbering
from savescum.viewer.belief.facts import Fact, facts_of
from savescum.viewer.belief.maps import maps_of
from savescum.viewer.film import stride_of


def beliefs_in(run: Run) -> dict[str, Any]:
    """The page's data. A comparison stands until the next, and whatever repeats is stored once."""
    _check(run)
    rows: Numbering[str] = Numbering()
    maps: Numbering[tuple[int, ...]] = Numbering()
    facts: Numbering[Fact] = Numbering()
    sheets: Numbering[tuple[int, ...]] = Numbering()
    positions: list[int] = []
    comparisons: list[tuple[int, int, int]] = []
    for pressed, believed, true in _moments(run):
        ours, theirs = (maps[tuple(rows[row] for row in it)] for it in maps_of(believed, true))
        comparison = ours, theirs, sheets[tuple(facts[it] for it in facts_of(believed, true))]
        if comparisons[-1:] != [comparison]:
            positions.append(pressed)
            comparisons.append(comparison)
    if not comparisons:
        raise InputError(_refusal("its player never looks at Ctrl-X, and so has no map"))
    return {
        "positions": positions,
        "comparisons": comparisons,
        "maps": list(maps),
        "rows": list(rows),
        "sheets": list(sheets),
        "facts": list(facts),
    }


def _refusal(reason: str) -> str:
    return f"--belief needs a run made with --sight screen or --terminal: {reason}"


def _check(run: Run) -> None:
    if missing := [name for name in NEEDED_OPTIONS if name not in run.options]:
        raise InputError(_refusal(f"this one lacks the option {' and '.join(missing)}"))
    if unplayable := next(filter(obstacle, run.options), None):
        raise InputError(_refusal(f"this one has the option {unplayable}"))
    if run.reseed:
        raise InputError(_refusal("this one has reseed entries"))


def _moments(run: Run) -> Iterator[tuple[int, ScreenSituation, Situation]]:
    """The keys pressed, the belief and the truth, whenever the game waits for a command."""
    game, report = EngineRewindable(run), replays.reporter(len(run.keys))
    rules = rules_for(game.snapshot_of(game.first), run, frozenset())
    line = onlooker(game, game.first, rules.role)
    stride, due, last = stride_of(run), 0, None
    for pressed in watch(line, run.keys):
        report(pressed)
        belief, display = line.belief, line.belief.display
        if pressed < due or not belief.oriented or not display.wants_command or display.smudged:
            continue
        # Most commands are re-rolls and looks, which pass no time and teach nothing.
        lore = line.lore.replace(commands=0)
        if (outcome := (display.text[COLUMNS:], belief.level, belief.creatures, lore)) != last:
            moment, due, last = line.moment(), pressed + stride, outcome
            truth = Situation(game.snapshot_of(moment.frame), rules)
            # It puts its own dungeon and potions in place of those in the rules.
            yield pressed, ScreenSituation(moment, rules), truth

"""Results as JSON, and as lines of text."""

import collections
import dataclasses
import math
import statistics
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from savescum.arena import ratings
from savescum.arena.ratings import Estimate
from savescum.arena.records import (
    CENSORED,
    FAILED,
    FAILURE_POINTS,
    FINISHED,
    USUAL_RATING,
    Ending,
    Played,
    Rating,
)
from savescum.arena.results import Result, compare
from savescum.arena.steps import START, STEPS
from savescum.arena.suites import GAME_VERSION

_MOST_LISTED = 5


class _Measure(NamedTuple):
    """A number for each game, and the range in which their mean must lie."""

    values: Callable[[Result], Sequence[float]]
    least: float
    most: float = math.inf

    @property
    def span(self) -> float:
        return self.most - self.least


def _each(value: Callable[[Played], float]) -> Callable[[Result], list[float]]:
    return lambda result: list(map(value, result.games))


_MEASURES = {
    "rating": _Measure(lambda result: result.shares, FAILURE_POINTS),
    "progress": _Measure(_each(lambda game: 100 * game.progress), 0.0, 100.0),
    "score": _Measure(_each(lambda game: game.score), 0.0),
    "depth": _Measure(_each(lambda game: game.depth), 1.0),
    # global.h: MAXULEV
    "experience": _Measure(_each(lambda game: game.experience), 1.0, 30.0),
    "turns": _Measure(_each(lambda game: game.turns), 1.0),
}


def summary(result: Result) -> dict[str, Any]:
    games = result.games
    endings = collections.Counter(game.ending for game in games)
    kinds = {"finished": FINISHED, "censored": CENSORED, "failed": FAILED}
    return {
        "bot": result.bot,
        "bot_digest": result.bot_digest,
        "digest": result.suite.digest,
        "game_version": GAME_VERSION,
        **dataclasses.asdict(result.suite),
        "rated_by": result.rated_by,
        "standing": result.standing,
        "played": len(games),
        **{kind: sum(endings[each] for each in members) for kind, members in kinds.items()},
        "ascended": endings[Ending.ASCENDED],
        "endings": dict(endings.most_common()),
        **{
            name: ratings.mean_of(measure.values(result))._asdict() if games else None
            for name, measure in _MEASURES.items()
        },
        "median_score": statistics.median(game.score for game in games) if games else None,
    }


def as_json(result: Result) -> dict[str, Any]:
    rows = [
        dataclasses.asdict(game) | {"points": game.points_by(result.rated_by)}
        for game in result.games
    ]
    return summary(result) | {"rerun": result.rerun and summary(result.rerun), "results": rows}


def game_line(game: Played) -> str:
    return (
        f"{game.character} seed {game.seed}: {game.ending} on turn {game.turns:,}, "
        f"depth {game.depth}, score {game.score:,}{game.detail and ': '}{game.detail}"
    )


def lines(result: Result) -> list[str]:
    facts, games = summary(result), result.games
    text = [f"{result.bot}: {result.standing}", _suite_line(result)]
    if not games:
        return [*text, "No game has been played."]
    means = {
        name: Estimate(**facts[name]).within(each.least, each.most)
        for name, each in _MEASURES.items()
    }
    text += ["", *_table(means, "mean"), ""]
    text.append(
        f"{len(games)} played: {facts['finished']} finished ({facts['ascended']} ascended), "
        f"{facts['censored']} censored, {facts['failed']} failed"
    )
    causes = collections.Counter(
        f"{game.ending}{game.detail and ': '}{game.detail}" for game in games
    )
    failures = {cause for cause in causes if cause.partition(":")[0] in FAILED}
    ranked = sorted(causes, key=lambda cause: (cause not in failures, -causes[cause]))
    listed = ranked[: _MOST_LISTED + min(len(failures), _MOST_LISTED)]
    text += [f"{causes[cause]:>6}  {cause}" for cause in listed]
    if rest := len(games) - sum(causes[cause] for cause in listed):
        text.append(f"{rest:>6}  others")
    if result.rated_by != USUAL_RATING:
        text += _step_lines(games)
    if printers := sum(game.printed > 0 for game in games):
        text.append(f"The bot printed in {printers} of them: see logs/")
    if result.rerun and result.rerun.is_complete:
        rating = result.rerun.rating
        verdict = "confirms" if result.standing == "verified" else "does not confirm"
        text.append(
            f"The rerun on fresh seeds {verdict} it: {rating.value:.2f} ({_interval(rating)})"
        )
    return text


def comparison(first: Result, second: Result) -> dict[str, Any]:
    differences = {name: compare(first, second, each.values) for name, each in _MEASURES.items()}
    rating = differences["rating"]
    return {
        "digest": first.suite.digest,
        "a": summary(first),
        "b": summary(second),
        "difference": {name: estimate._asdict() for name, estimate in differences.items()},
        "better": "a" if rating.is_above_zero else "b" if rating.is_below_zero else None,
    }


def comparison_lines(first: Result, second: Result) -> list[str]:
    facts = comparison(first, second)
    differences = {
        name: Estimate(**facts["difference"][name]).within(-each.span, each.span)
        for name, each in _MEASURES.items()
    }
    return [
        *(
            f"{letter}: {result.bot}, rated {result.rating.value:.2f}, {result.standing}"
            for letter, result in (("A", first), ("B", second))
        ),
        _suite_line(first),
        "",
        *_table(differences, "A - B"),
        "",
        f"{facts['better'].upper()} is better."
        if facts["better"]
        else "These games do not tell them apart.",
    ]


def _suite_line(result: Result) -> str:
    suite = result.suite
    return (
        f"{suite.objective}, {suite.protocol} protocol, {suite.games} games from seed "
        f"{suite.seed}; digest {suite.digest}{rating_words(result.rated_by)}"
    )


def rating_words(rating: Rating) -> str:
    return "" if rating == USUAL_RATING else f"; rated by {rating}"


def _step_lines(games: Sequence[Played]) -> list[str]:
    counts = collections.Counter(
        name for game in games if game.ending not in FAILED for name in game.step_names
    )
    taken = ", ".join(f"{name}={counts[name]}" for name in STEPS if counts[name] and name != START)
    return textwrap.wrap(f"Games with each step: {taken or 'none'}", 100, break_on_hyphens=False)


def _table(estimates: dict[str, Estimate], heading: str) -> list[str]:
    return [
        f"{'':<12}{heading:>10}  95% interval",
        *(
            f"{name + ' %' * (name == 'progress'):<12}{each.value:>10,.2f}  {_interval(each)}"
            for name, each in estimates.items()
        ),
    ]


def _interval(estimate: Estimate) -> str:
    return "none" if estimate.low is None else f"{estimate.low:,.2f} to {estimate.high:,.2f}"

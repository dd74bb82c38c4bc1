"""Post-mortems in words, and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from savescum.postmortem.findings import Postmortem, Tally, Verdict
from savescum.postmortem.ranking import mean_score, rank

FORMAT = 1
_MOST_REMEDIES = 3


def game_lines(result: Postmortem) -> Iterator[str]:
    ending, finding = result.ending, result.finding
    yield (
        f"{result.game}: {ending.text}; depth {ending.depth}, experience {ending.experience}, "
        f"score {ending.score}, turn {ending.turn}"
    )
    if finding:
        yield (
            f"  {result.verdict}: the last good chance was on turn {finding.turn}, after "
            f"{finding.keys} keys, with {finding.hit_points} of {finding.max_hit_points} hit points"
        )
        yield _tally_line("chosen", finding.made)
        if finding.best:
            yield _tally_line("best other", finding.best)
    elif result.verdict:
        searched = _count(result.turns_searched, "turn")
        yield f"  {result.verdict}: no good chance was confirmed in the last {searched}"


def screen_lines(result: Postmortem) -> list[str]:
    """The screen at the decision, less its empty rows."""
    return ["", *filter(None, result.finding.screen)] if result.finding else []


def table_lines(results: Sequence[Postmortem]) -> Iterator[str]:
    causes = rank(results)
    lost = sum(cause.games for cause in causes)
    yield f"{_count(len(results), 'game')}, {lost} lost, mean score {mean_score(results):,.0f}"
    if not causes:
        return
    width = max(len("cause"), *(len(cause.name) for cause in causes))
    yield f"{'cause':<{width}}     cost  games  avoidable  bad luck  what would have worked"
    for cause in causes:
        avoidable = cause.verdicts.get(Verdict.AVOIDABLE, 0)
        unlucky = cause.verdicts.get(Verdict.BAD_LUCK, 0)
        remedies = [f"{skill} {count}" for skill, count in cause.remedies.items()]
        yield (
            f"{cause.name:<{width}} {cause.cost:>8,.0f} {cause.games:>6} {avoidable:>10} "
            f"{unlucky:>9}  {', '.join(remedies[:_MOST_REMEDIES])}"
        ).rstrip()


def to_json(results: Sequence[Postmortem]) -> dict[str, Any]:
    causes = [cause._asdict() | {"cost": round(cause.cost, 1)} for cause in rank(results)]
    return {"format": FORMAT, "games": list(map(_game_json, results)), "causes": causes}


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _tally_line(label: str, tally: Tally) -> str:
    choice = tally.choice
    notes = "; ".join(filter(None, [choice.note, "a gamble" * choice.gamble]))
    described = f"{choice.text} ({notes})" if notes else choice.text
    return f"    {label + ':':<11} lived {tally.lived} of {tally.trials}: {described}"


def _game_json(result: Postmortem) -> dict[str, Any]:
    decision = None
    if finding := result.finding:
        best = finding.best and _tally_json(finding.best)
        decision = finding._asdict() | {"made": _tally_json(finding.made), "best": best}
    return {
        "game": result.game,
        **result.ending._asdict(),
        "verdict": result.verdict,
        "decision": decision,
        "turns_searched": result.turns_searched,
        "trials": result.trials,
    }


def _tally_json(tally: Tally) -> dict[str, Any]:
    facts = {name: getattr(tally.choice, name) for name in ("intents", "keys", "note", "gamble")}
    return facts | {"lived": tally.lived, "trials": tally.trials}

"""An evolution as JSON, and as lines of text."""

import collections
import dataclasses
import math
from typing import Any

import msgspec

from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import FORMAT, ROOT, Candidate, Fate, Score, Verdict
from savescum.arena.ratings import Estimate
from savescum.arena.report import rating_words

PAGE = "index.html"
_LEADERS = 8


def leaders(ledger: Ledger) -> list[Candidate]:
    """The finalists by their held-out ratings, then others by their own. The root is among them."""
    held_out = {number: score.rating for number, score in held_out_scores(ledger).items()}
    order = sorted(ledger.ranking(), key=lambda each: -held_out.get(each.number, -math.inf))
    return [each for rank, each in enumerate(order) if rank < _LEADERS or each.number == ROOT]


def held_out_scores(ledger: Ledger) -> dict[int, Score]:
    verdict = ledger.verdict
    return dict(zip(verdict.finalists, verdict.held_out, strict=True)) if verdict else {}


def with_interval(estimate: Estimate, sign: str = "") -> str:
    value, low, high = estimate
    return f"{value:{sign}.2f}" + ("" if low is None else f" ({low:{sign}.2f} to {high:{sign}.2f})")


def outcome(candidate: Candidate) -> str:
    if candidate.fate is Fate.SCORED:
        return f"rated {with_interval(candidate.score.estimate)}"
    return f"{candidate.fate}{candidate.detail and ': '}{candidate.detail}"


def conclusion(verdict: Verdict) -> str:
    assert verdict.gain
    ours, theirs = verdict.final
    words = "These games do not tell them apart."
    if verdict.gain.is_above_zero or verdict.gain.is_below_zero:
        words = f"It is {'better' if verdict.gain.is_above_zero else 'worse'}."
    return (
        f"On {ours.games} fresh seeds, candidate {verdict.champion} rates {ours.rating:.2f} and "
        f"the starting bot {theirs.rating:.2f}: {with_interval(verdict.gain, '+')}. {words}"
    )


def no_champion(ledger: Ledger) -> str:
    if ledger.has_ended:
        return "There is no champion: no child was scored."
    return "There is no champion yet. Ratings on the seeds of the search run high."


def suite_line(ledger: Ledger) -> str:
    suite = ledger.settings.full
    return (
        f"{suite.objective}, {suite.protocol} protocol, {suite.games} games; digest {suite.digest}"
        + rating_words(ledger.settings.rating)
    )


def tally(ledger: Ledger) -> str:
    fates = collections.Counter(each.fate for each in ledger.candidates)
    minutes, seconds = divmod(round(ledger.facts["seconds"]), 60)
    counts = ", ".join(f"{fates[fate]} {fate}" for fate in reversed(Fate) if fates[fate])
    return f"{minutes}m{seconds:02}s, candidates: {counts or 'none'}"


def lines(ledger: Ledger, running: bool) -> list[str]:
    state = "running" if running else f"{'ended' if ledger.has_ended else 'stopped'}, not running"
    text = [f"{ledger.facts['bot']}: {state}; {tally(ledger)}", suite_line(ledger), ""]
    text.append(f"{'candidate':>9}  {'rating (95% interval)':<24}{'held out':>8}  hypothesis")
    held_out = held_out_scores(ledger)
    for each in leaders(ledger):
        again = f"{held_out[each.number].rating:.2f}" if each.number in held_out else ""
        rating = with_interval(each.score.estimate)
        text.append(f"{each.number:>9}  {rating:<24}{again:>8}  {each.hypothesis:.53}")
    text.append("")
    if verdict := ledger.verdict:
        text.append(conclusion(verdict))
        text.append(f"The champion is in {ledger.folder / f'champion-{verdict.number}'}")
    else:
        text.append(no_champion(ledger))
    if (ledger.folder / PAGE).exists():
        text.append(f"The page is in {ledger.folder / PAGE}")
    return text


def as_json(ledger: Ledger, running: bool) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "bot": ledger.facts["bot"],
        "running": running,
        "seconds": round(ledger.facts["seconds"], 1),
        "digest": ledger.settings.full.digest,
        "settings": dataclasses.asdict(ledger.settings),
        "leaders": [each.number for each in leaders(ledger)],
        "verdicts": [
            msgspec.to_builtins(each) | {"gain": each.gain._asdict()}
            for each in ledger.verdicts
            if each.gain
        ],
        "candidates": msgspec.to_builtins(ledger.candidates),
    }

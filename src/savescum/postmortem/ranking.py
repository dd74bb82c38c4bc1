"""Ranks the causes of many losses by the score that they cost."""

import collections
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from savescum.postmortem.endings import WON, Ending
from savescum.postmortem.findings import Postmortem, Verdict


class Cause(NamedTuple):
    name: str
    cost: float
    games: int
    verdicts: dict[Verdict, int]
    remedies: dict[str, int]  # the skills that would have worked, the commonest first


def rank(results: Sequence[Postmortem]) -> list[Cause]:
    endings = [result.ending for result in results]
    groups = collections.defaultdict(list)
    for result in results:
        if result.ending.cause != WON:
            groups[result.ending.cause].append(result)
    causes = [_summary(name, cost_of(name, endings), group) for name, group in groups.items()]
    return sorted(causes, key=lambda cause: (-cause.cost, -cause.games, cause.name))


def cost_of(cause: str, endings: Sequence[Ending]) -> float:
    """How much higher the mean score would be, if each game lost to this cause had gone on like
    the games that scored more. It is Kaplan and Meier's mean, with those games censored.
    """
    total, count, gain = 0.0, 0, 0.0
    # Among equal scores the cause's games come first, so that they go on only like better ones.
    for ending in sorted(endings, key=lambda it: (-it.score, it.cause != cause)):
        score = total / count if ending.cause == cause and count else ending.score
        total, count, gain = total + score, count + 1, gain + score - ending.score
    return gain / count


def mean_score(results: Sequence[Postmortem]) -> float:
    return statistics.fmean(result.ending.score for result in results)


def _summary(name: str, cost: float, group: Sequence[Postmortem]) -> Cause:
    verdicts = collections.Counter(result.verdict for result in group if result.verdict)
    remedies = collections.Counter(
        result.finding.best.choice.skill
        for result in group
        if result.verdict is Verdict.AVOIDABLE and result.finding and result.finding.best
    )
    commonest = sorted(remedies.items(), key=lambda it: (-it[1], it[0]))
    return Cause(name, cost, len(group), dict(verdicts), dict(commonest))

"""Turn a journal into figures. Its fields are those that `bench --json` prints."""

import dataclasses
import hashlib
import math
import statistics
from collections.abc import Iterable
from typing import NamedTuple

from savescum.bench.journal import Journal
from savescum.bench.settings import Settings
from savescum.bench.trial import Trial
from savescum.support.estimates import finite, median, p90, wilson_interval

ALL_ROLES = "all"


@dataclasses.dataclass(frozen=True)
class Times:
    """Over all seeds, a failure counting as infinite, and then over the wins alone."""

    median: float | None
    p90: float | None
    fastest: float | None
    wins_median: float | None
    wins_p90: float | None


@dataclasses.dataclass(frozen=True)
class MilestoneSeconds:
    """The time from the milestone before, over the trials that passed this one."""

    passed: int
    median: float | None
    mean: float | None
    p90: float | None


@dataclasses.dataclass(frozen=True)
class Row:
    """One role, or all together, in one mode. Keys, turns and the ratio are medians of wins."""

    role: str
    rng: str
    wins: int
    n: int
    interval: tuple[float, float]
    seconds: Times
    yardsticks: Times
    keys_tried: float | None
    turns: float | None
    search_to_replay: float | None
    peak_megabytes: float
    milestones: dict[str, MilestoneSeconds]


@dataclasses.dataclass(frozen=True)
class WorstRole:
    rng: str
    role: str
    median_to_overall: float | None


@dataclasses.dataclass(frozen=True)
class Yardstick:
    before: float
    after: float | None
    mean: float
    trials: int


@dataclasses.dataclass(frozen=True)
class Report:
    settings: Settings
    planned: int
    done: int
    yardsticks: list[Yardstick]  # one for each sitting
    rows: list[Row]
    worst_roles: list[WorstRole]
    failures: list[Trial]
    signature: str


class _Timed(NamedTuple):
    trial: Trial
    yardstick: float  # of the trial's own sitting


def summarize(journal: Journal) -> Report:
    timed = [
        _Timed(trial, sitting.yardstick) for sitting in journal.sittings for trial in sitting.trials
    ]
    # Side by side, trials end in any order.
    timed.sort(key=lambda each: each.trial.case)
    rows: list[Row] = []
    worst_roles = []
    for rng in journal.settings.rng:
        in_mode = [each for each in timed if each.trial.rng == rng]
        by_role = [
            _row(role, rng, [each for each in in_mode if each.trial.role == role])
            for role in sorted({each.trial.role for each in in_mode})
        ]
        rows += by_role
        if len(by_role) > 1:
            rows.append(_row(ALL_ROLES, rng, in_mode))
            worst_roles.append(_worst_role(by_role, rows[-1]))
    return Report(
        settings=journal.settings,
        planned=journal.planned,
        done=len(timed),
        yardsticks=[
            Yardstick(each.before, each.after, round(each.yardstick, 4), len(each.trials))
            for each in journal.sittings
        ],
        rows=rows,
        worst_roles=worst_roles,
        failures=[trial for trial, _ in timed if not trial.won],
        signature=_signature(trial for trial, _ in timed),
    )


def _row(role: str, rng: str, timed: list[_Timed]) -> Row:
    trials = [trial for trial, _ in timed]
    wins = [trial for trial in trials if trial.won]
    low, high = wilson_interval(len(wins), len(trials))
    return Row(
        role=role,
        rng=rng,
        wins=len(wins),
        n=len(trials),
        interval=(round(low, 4), round(high, 4)),
        seconds=_times([win.seconds for win in wins], len(trials)),
        yardsticks=_times([each.seconds / unit for each, unit in timed if each.won], len(trials)),
        keys_tried=median(win.keys_tried for win in wins if win.keys_tried),
        turns=median(win.turns for win in wins if win.turns),
        search_to_replay=median(
            win.search_seconds / win.replay_seconds
            for win in wins
            if win.search_seconds and win.replay_seconds
        ),
        peak_megabytes=max(trial.peak_megabytes for trial in trials),
        milestones=_milestones(trials),
    )


def _times(of_wins: list[float], trials: int) -> Times:
    of_all = of_wins + [math.inf] * (trials - len(of_wins))
    return Times(median(of_all), p90(of_all), finite(min(of_all)), median(of_wins), p90(of_wins))


def _milestones(trials: list[Trial]) -> dict[str, MilestoneSeconds]:
    spent: dict[str, list[float]] = {}
    for trial in trials:
        for name, seconds in trial.milestone_seconds.items():
            spent.setdefault(name, []).append(seconds)
    return {
        name: MilestoneSeconds(len(each), median(each), finite(statistics.fmean(each)), p90(each))
        for name, each in spent.items()
    }


def _worst_role(by_role: list[Row], overall: Row) -> WorstRole:
    def pace(row: Row) -> float:
        return math.inf if row.yardsticks.median is None else row.yardsticks.median

    worst = max(by_role, key=pace)
    typical = overall.yardsticks.median
    return WorstRole(overall.rng, worst.role, finite(pace(worst) / typical) if typical else None)


def _signature(trials: Iterable[Trial]) -> str:
    """Of wins only: how far a failure got depends on the machine's speed."""
    hashes = " ".join(trial.run_hash for trial in trials if trial.run_hash)
    return hashlib.sha256(hashes.encode()).hexdigest()[:16]

"""What `savescum ascend` says at its end."""

from typing import Any

import click

from savescum.ascent.route.ascent import Report
from savescum.ascent.route.checker import how_checked
from savescum.ascent.route.plan import MILESTONES
from savescum.runs.check import Verdict
from savescum.runs.run import Run
from savescum.support.text import printable


def result_of(
    report: Report,
    verdict: Verdict | None,
    until: str,
    path: str | None,
    seconds: float,
    stop: str | None,
    rewound_keys: int = 0,
) -> dict[str, Any]:
    """With no `path`, the run and its seed are the terminal's, and the screen is the only judge."""
    run, reached = report.run, report.stalled_at is None
    return {
        "reached": reached,
        "ascended": reached and (verdict.ascended if verdict else until == MILESTONES[-1]),
        "until": until,
        "file": path,
        **({"game": run.game} if run.game else {}),
        "character": run.character,
        "seed": run.seed if path else None,
        "rng": run.rng,
        "turns": report.turn,
        "depth": report.depth,
        "keys": len(run.keys),
        "keys_tried": report.keys_tried,
        "rewound_keys": rewound_keys,
        "conducts": list(verdict.conducts) if verdict else [],
        "rng_digest": (verdict and verdict.rng_digest) or None,
        "seconds": round(seconds, 4),
        "search_seconds": round(report.seconds, 4),
        "replay_seconds": verdict and round(verdict.seconds, 4),
        "milestones": [
            passed._asdict() | {"seconds": round(passed.seconds, 4)} for passed in report.milestones
        ],
        "stopped": None if reached else stop or "crashed",
        "stalled_at": report.stalled_at,
        "stall": report.stall,
    }


def summary(result: dict[str, Any], run: Run) -> str:
    is_ours = result["file"] is not None
    saved = f"is in {printable(result['file'])}" if is_ours else "was kept by the terminal"
    if result["rewound_keys"]:
        saved = f"takes back {result['rewound_keys']:,} of the given keys, and {saved}"
    if not result["reached"]:
        which = "last" if "rewinds" in result else "furthest"
        return (
            f"{click.style(result['stopped'].capitalize(), fg='red')}: stalled before "
            f"{result['stalled_at']}, on turn {result['turns']} at depth {result['depth']}; "
            f"{printable(result['stall'])}.\nThe {which} run {saved}"
        )
    deed = "Ascended" if result["ascended"] else f"Reached {result['until']}"
    return (
        f"{click.style(deed, fg='green', bold=True)} in {result['seconds']:.2f} s: "
        f"{result['turns']} turns, {result['keys']:,} keys kept of {result['keys_tried']:,} tried, "
        f"{how_checked(run) if is_ours else 'by the screen alone'}.\nThe run {saved}"
    )

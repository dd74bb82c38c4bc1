"""How a game came out. Once it is over, NetHack's own log outranks what the player read."""

from typing import Any

from savescum.nethack import xlogfile
from savescum.nethack.progress import progress


def logged_result(log_line: str) -> dict[str, Any]:
    """Nothing for a game that NetHack has not logged."""
    fields = xlogfile.parse(log_line)
    if "death" not in fields:
        return {}
    return {
        "depth": int(fields["maxlvl"]),
        "score": int(fields["points"]),
        "turns": int(fields["turns"]),
        "death": fields["death"],
        "ascended": fields["death"].startswith("ascended") and not xlogfile.in_unfair_mode(fields),
    }


def progress_of(result: dict[str, Any]) -> float:
    places = result.get("places", ())
    return progress(result["depth"], result["experience"], result["ascended"], places)


def describe(result: dict[str, Any]) -> str:
    return (
        "{ending}; depth {depth}, experience {experience}, score {score}, turn {turns}, "
        "progress {progress:.1%}"
    ).format(ending=result["death"] or result["stopped"], **result)

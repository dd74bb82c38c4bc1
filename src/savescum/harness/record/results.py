"""How a game came out. Once it is over, NetHack's own log outranks what the player read."""

from typing import Any

# topten.c: encodexlogflags
_DEBUG_OR_EXPLORE_MODE = 0b11


def logged_result(log_line: str) -> dict[str, Any]:
    """Nothing for a game that NetHack has not logged (topten.c: writexlentry)."""
    fields = dict(field.partition("=")[::2] for field in log_line.rstrip("\n").split("\t"))
    if "death" not in fields:
        return {}
    return {
        "depth": int(fields["maxlvl"]),
        "score": int(fields["points"]),
        "turns": int(fields["turns"]),
        "death": fields["death"],
        "ascended": fields["death"].startswith("ascended") and not in_unfair_mode(log_line),
    }


def in_unfair_mode(log_line: str) -> bool:
    """In debug or explore mode the hero may refuse to die."""
    flags = log_line.partition("\tflags=")[2].split()[:1]
    return any(int(value, 16) & _DEBUG_OR_EXPLORE_MODE for value in flags)


def describe(result: dict[str, Any]) -> str:
    return (
        "{ending}; depth {depth}, experience {experience}, score {score}, turn {turns}, "
        "progress {progress:.1%}"
    ).format(ending=result["death"] or result["stopped"], **result)

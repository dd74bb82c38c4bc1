"""A length of time as an option: `90`, `45s`, `10m`, `1h30m`, `2 hours`."""

import re

import click

_SECONDS = {
    unit: seconds
    for units, seconds in {
        "ms": 0.001,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86400,
    }.items()
    for unit in units.split()
}
_PART = re.compile(r"(\d+(?:\.\d*)?|\.\d+)\s*([a-z]*)\s*", re.ASCII)
_LONGEST_TEXT, _LONGEST_SECONDS = 60, 365 * 86400


def duration(text: str) -> float:
    """In seconds."""
    if not (seconds := duration_or_zero(text)):
        raise click.BadParameter("it must be above 0.")
    return seconds


def duration_or_zero(text: str) -> float:
    seconds = _parse(str(text).strip().lower())
    if seconds is None:
        raise click.BadParameter(f"{text!r:.40} is not a duration such as 90s, 10m or 1h30m.")
    if seconds > _LONGEST_SECONDS:
        raise click.BadParameter("it must be at most a year.")
    return seconds


def _parse(text: str) -> float | None:
    if len(text) > _LONGEST_TEXT or _PART.sub("", text):
        return None
    parts = _PART.findall(text)
    # Only a number on its own is seconds: `1h30` could be meant either way.
    if len(parts) == 1 and not parts[0][1]:
        return float(parts[0][0])
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in parts)

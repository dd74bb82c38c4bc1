"""Tell the result of comparing two traces, in words or as JSON."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

from savescum.hunt.diff import Comparison, Difference, PlacedCall, Side

_MOST_LISTED, _MOST_CALLERS = 10, 30


def as_json(result: Comparison) -> dict[str, Any]:
    sides = {"expected": result.expected, "actual": result.actual}
    report: dict[str, Any] = {"equal": not result.differences}
    if result.differences:
        first, *others = result.differences
        report |= {"step": result.step, "key": result.key} | first._asdict()
        report |= {
            "others": [difference._asdict() for difference in others],
            "rng": {"differs": result.calls_differ, "callers": result.callers}
            | {name: _call_json(side.nearest_call) for name, side in sides.items()},
            "screens": {name: side.screen for name, side in sides.items()},
        }
    return report | {
        "steps": result.steps,
        "compared": result.compared,
        "unmatched": {name: side.unmatched for name, side in sides.items()},
    }


def _call_json(placed: PlacedCall | None) -> dict[str, Any] | None:
    return placed and {"step": placed.step, "number": placed.number} | placed.call._asdict()


def as_lines(result: Comparison) -> Iterator[str]:
    """They hold text from the traces as it is, so escape them for a terminal."""
    if not result.differences:
        yield from _agreement(result)
        return
    first, *others = result.differences
    if first.entity == "trace":
        shorter, longer = sorted((result.expected, result.actual), key=lambda it: it.last_step)
        yield (
            f"{shorter.path} stops after step {shorter.last_step}, "
            f"but {longer.path} goes on to step {longer.last_step}."
        )
        yield "They agree until then. To accept that, add --allow-shorter."
        return
    key = "" if result.key is None else f", after the key {chr(result.key)!a}"
    yield f"The traces differ at step {result.step}{key}:"
    yield f"  {_difference(first)}"
    if others:
        yield "Also at that step:"
        yield from (f"  {_difference(other)}" for other in others[:_MOST_LISTED])
        if len(others) > _MOST_LISTED:
            yield f"  and {len(others) - _MOST_LISTED:,} more, which --json lists"
    yield from _calls(result)
    yield from _screens(result.expected, result.actual)


def _agreement(result: Comparison) -> Iterator[str]:
    steps = f"{result.steps:,} step{'s' * (result.steps != 1)}"
    yield f"The traces agree over {steps}, in: {', '.join(result.compared)}."
    for side in (result.expected, result.actual):
        extra = side.steps - result.steps
        unmatched = [f"{extra:,} of its steps"] * bool(extra) + side.unmatched
        if unmatched:
            yield f"Only in {side.path}: {_listed(unmatched, _MOST_LISTED)}."


def _listed(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def _difference(it: Difference) -> str:
    kind = f"{it.entity} call" if it.entity.endswith("rng") else it.entity
    entity = " ".join(filter(None, (kind, it.id, it.name and f"({it.name})")))
    return f"{entity}, {it.field}: expected {json.dumps(it.expected)}, got {json.dumps(it.actual)}"


def _calls(result: Comparison) -> Iterator[str]:
    calls = result.expected.nearest_call, result.actual.nearest_call
    if any(calls):
        yield "The first RNG call that differs:" if result.calls_differ else "The last RNG call:"
        yield f"  expected  {_call(calls[0])}"
        yield f"  actual    {_call(calls[1])}"
    if result.callers:
        yield f"Callers in this step: {_listed(result.callers, _MOST_CALLERS)}"


def _call(placed: PlacedCall | None) -> str:
    if placed is None:
        return "none"
    function, arguments, result, caller = placed.call
    inside = "?" if arguments is None else ", ".join(map(str, arguments))
    text = f"{function or '?'}({inside}) = {'?' if result is None else result}"
    origin = f" in {caller}" if caller else ""
    return f"{text}{origin} (step {placed.step}, call {placed.number})"


def _screens(expected: Side, actual: Side) -> Iterator[str]:
    if expected.screen and expected.screen == actual.screen:
        yield "Both screens are the same:"
        yield from (f"  |{row}" for row in expected.screen)
        return
    for title, side, other in (("Expected", expected, actual), ("Actual", actual, expected)):
        if side.screen:
            yield f"{title} screen, in {side.path}:"
            rivals = itertools.chain(other.screen or side.screen, itertools.repeat(""))
            for row, rival in zip(side.screen, rivals, strict=False):
                yield f"{' ' if row == rival else '>'} |{row}"

"""The base of what is never changed, only replaced."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypeVar

import msgspec

_One = TypeVar("_One")
_Other = TypeVar("_Other")
_Result = TypeVar("_Result")


class Value(msgspec.Struct, frozen=True):
    if TYPE_CHECKING:

        def replace(self, **changes: Any) -> Self: ...

    else:
        # Each key brings a dozen calls, and a wrapper would nearly double their cost.
        replace = msgspec.Struct.__replace__


def keeping_the_last(
    function: Callable[[_One, _Other], _Result],
) -> Callable[[_One, _Other], _Result]:
    """For the very same arguments. A part that has not changed is shared, and slow to hash."""
    last: list[tuple[_One, _Other, _Result]] = []

    @functools.wraps(function)
    def call(one: _One, other: _Other) -> _Result:
        for was_one, was_other, result in last:
            if one is was_one and other is was_other:
                return result
        result = function(one, other)
        last[:] = [(one, other, result)]
        return result

    return call

"""The base of what is never changed, only replaced."""

from typing import TYPE_CHECKING, Any, Self

import msgspec


class Value(msgspec.Struct, frozen=True):
    if TYPE_CHECKING:

        def replace(self, **changes: Any) -> Self: ...

    else:
        # Each key brings a dozen calls, and a wrapper would nearly double their cost.
        replace = msgspec.Struct.__replace__

"""Checks that every file from a user goes through. The caller adds the file's name to an error."""

import contextlib
import operator
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import SupportsIndex, TypeVar, cast

from savescum.errors import InputError
from savescum.support.text import printable

_T = TypeVar("_T")


@contextlib.contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Put a place, such as a file or a line, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_bounded(path: Path, most_bytes: int, what: str) -> bytes:
    """Reads no further than the limit, so an endless file is refused quickly too."""
    try:
        with path.open("rb") as stream:
            data = stream.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(data) > most_bytes:
        limit = f"{most_bytes >> 20} MiB" if most_bytes >> 20 else f"{most_bytes >> 10} KiB"
        raise InputError(f"too large: {what} is at most {limit}")
    return data


def as_type(value: object, kind: type[_T]) -> _T:
    """Check what `json.loads` gave against a type, and build that type from it.

    msgspec's own parser would refuse a BOM, UTF-16 and NaN.
    """
    # Imported late: it takes 10 ms, and `ascend` and `verify` have no use for it.
    import msgspec

    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        problem = f"{path.strip('.`')}: {cause[:1].lower()}{cause[1:]:.200}".removeprefix(": ")
    except (UnicodeEncodeError, OverflowError, SystemError):  # The last two only in msgspec 0.19.
        problem = "holds a name that is not Unicode, or a number that is too large"
    raise InputError(printable(problem))


def check_fields(
    fields: Collection[str], required: Collection[str], optional: Collection[str] = ()
) -> None:
    """msgspec skips the unknown fields of a dataclass, and asks for none that has a default."""
    known = (*required, *optional)
    if unknown := [name for name in fields if name not in known]:
        raise InputError(f"unknown field {unknown[0]!r:.40}: choose from {', '.join(known)}")
    if missing := [name for name in required if name not in fields]:
        raise InputError(f"missing field: {', '.join(missing)}")


def check_format(version: object, *known: int) -> int:
    versions = " or ".join(map(str, known))
    if type(version) is not int or version < min(known):
        raise InputError(f"format must be {versions}, not {version!r:.40}")
    if version > max(known):
        raise InputError(f"format {version!r:.40} is newer than this savescum reads ({versions})")
    return version


def check_integer(name: str, value: object, lowest: int, highest: int) -> int:
    """The value as Python's own integer, which it need not be: NumPy has others."""
    if not is_boolean(value):
        with contextlib.suppress(TypeError):
            if lowest <= (number := operator.index(cast("SupportsIndex", value))) <= highest:
                return number
    raise InputError(f"{name} must be an integer from {lowest} to {highest}, not {value!r:.40}")


def is_boolean(value: object) -> bool:
    """Python's or NumPy's, without the time that importing NumPy takes."""
    return type(value).__name__ in ("bool", "bool_")

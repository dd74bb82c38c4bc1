"""Checks that every file from a user goes through. The caller adds the file's name to an error."""

from pathlib import Path

from savescum.errors import InputError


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


def check_format(version: object, known: int) -> None:
    if type(version) is not int or version < known:
        raise InputError(f"format must be {known}, not {version!r:.40}")
    if version > known:
        raise InputError(f"format {version!r:.40} is newer than this savescum reads ({known})")


def check_integer(name: str, value: object, lowest: int, highest: int) -> None:
    # Not isinstance, which lets True and False through.
    if type(value) is not int or not lowest <= value <= highest:
        raise InputError(f"{name} must be an integer from {lowest} to {highest}, not {value!r:.40}")

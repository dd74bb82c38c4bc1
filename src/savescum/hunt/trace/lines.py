"""The JSON objects of a file, one a line, however it was saved: gzip, UTF-16, CRLF, a BOM."""

import contextlib
import gzip
import io
import itertools
import json
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from savescum.errors import InputError

# Room for the most RNG calls that the engine logs for one key (probes.c).
MOST_LINE_CHARACTERS = 512 << 20
_PIECE = 1 << 20
_GZIP = b"\x1f\x8b"


def objects_in(path: str) -> Generator[tuple[int, dict[str, Any]]]:
    """Each with its line's number. The caller adds the file's name to an error."""
    try:
        with _opened(path) as text:
            for number in itertools.count(1):
                if not (line := _next_line(text, number)):
                    return
                if not line.isspace():
                    yield number, _parsed(line, number)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("its gzip compression is cut short or damaged") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise InputError("not UTF-8 text") from None


@contextlib.contextmanager
def _opened(path: str) -> Iterator[io.TextIOWrapper]:
    with Path(path).open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        with io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4])) as text:
            yield text


def _next_line(text: io.TextIOWrapper, number: int) -> str:
    pieces = [text.readline(_PIECE)]
    # In pieces, so that a large file of another kind is refused at its first.
    if not pieces[0].isspace() and pieces[0].lstrip()[:1] not in ("{", ""):
        raise InputError(f"line {number}: not a JSON object, as each line of a trace is")
    while len(pieces[-1]) == _PIECE and not pieces[-1].endswith("\n"):
        if len(pieces) * _PIECE >= MOST_LINE_CHARACTERS:
            raise InputError(f"line {number}: longer than {MOST_LINE_CHARACTERS >> 20} MiB")
        pieces.append(text.readline(_PIECE))
    return "".join(pieces)


def _refuse(constant: str) -> None:
    raise ValueError(constant)


_decode = json.JSONDecoder(parse_constant=_refuse).decode


def _parsed(line: str, number: int) -> dict[str, Any]:
    try:
        fields = _decode(line)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON: {error.msg} (column {error.pos + 1})"
        if not line.rstrip().endswith("}"):
            problem = "cut short: a trace has one whole JSON object a line"
    except RecursionError:
        problem = "nested too deeply"
    except ValueError:
        problem = "holds a number that is not finite, or has too many digits"
    else:
        if isinstance(fields, dict):
            return fields
        problem = "not a JSON object"
    raise InputError(f"line {number}: {problem}")

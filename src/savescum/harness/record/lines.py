"""The lines of a trail, each sealed by its hash.

A line ends in `,"hash":"..."}`, the SHA-256 of all its bytes before that. A last line that
has no newline and does not match its hash was cut short by a kill, and costs no earlier event.
"""

import hashlib

MOST_BYTES = 1 << 30
NO_EVENT = "0" * 64  # what the first event is chained to
_SEAL = b',"hash":"%s"}'
_SEAL_LENGTH = len(_SEAL % NO_EVENT.encode())


def seal(body: bytes) -> tuple[bytes, str]:
    """The line and its hash, given a JSON object without its closing brace."""
    digest = hashlib.sha256(body).hexdigest()
    return body + _SEAL % digest.encode(), digest


def is_sealed(line: bytes) -> bool:
    bare = _bare(line)
    return seal(bare[:-_SEAL_LENGTH])[0] == bare


def unended_line(data: bytes) -> bytes:
    return data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :]


def without_torn_line(data: bytes) -> bytes:
    last = unended_line(data)
    return data if is_sealed(last) else data.removesuffix(last)


def lines_of(data: bytes) -> list[bytes]:
    return [bare for line in data.splitlines() if (bare := _bare(line))]


def _bare(line: bytes) -> bytes:
    """What git or an editor may add on the way changes no event."""
    return line.removeprefix(b"\xef\xbb\xbf").strip()

"""What a game that has ended wrote of itself."""

import re

from savescum.binary.host import Host
from savescum.binary.moment import Moment
from savescum.nethack import xlogfile

# topten.c: writeentry. Slash'EM adds the conducts.
_ENTRY = re.compile(
    r" (?P<role>\w{3}) (?P<race>\w{3}) (?P<gender>\w{3}) (?P<align>\w{3}) [^,\n]*,"
    r"(?P<death>.*?)(?: Conduct=\d+)?$",
    re.MULTILINE | re.ASCII,
)


def logged_death(host: Host, end: Moment) -> str | None:
    """Such as `killed by a jackal` or `quit`. A game that was saved has none."""
    return _entry(host, end).get("death")


def logged_character(host: Host, end: Moment) -> str | None:
    entry = _entry(host, end)
    parts = [entry.get(facet, "") for facet in ("role", "race", "align", "gender")]
    return "-".join(parts).lower() if all(parts) else None


def _entry(host: Host, end: Moment) -> xlogfile.Entry:
    """A build may keep either log, or neither."""
    if entry := xlogfile.parse(host.read_file(end, "xlogfile")):
        return entry
    found = _ENTRY.search(host.read_file(end, "logfile"))
    return found.groupdict() if found else {}

"""All that a new game finds around it: its arguments, its environment and its files."""

import os

from savescum.binary.moment import Start
from savescum.binary.program import Program
from savescum.binary.protocol import BEGINNING, Order
from savescum.errors import InputError
from savescum.runs.options import DEBUG_MODE

_OPTIONS_FILE = "/savescum/savescumrc"
# None changes the rules. Each would cost time, or show something that no replay could.
_OPTIONS = ("name:Agent", "windowtype:tty", "!news", "!mail", "!checkpoint", "!timed_delay")
# With no scores but its own, a game depends on nothing but its run.
_FILES = {
    **dict.fromkeys(("perm", "record", "logfile", "xlogfile", "livelog"), ""),
    "sysconf": "WIZARDS=*\nEXPLORERS=*\n",
}
_LONGEST_SETTING = 2048  # world.h


def opening_orders(program: Program, start: Start, user: str) -> bytes:
    run = start.run
    options = (*_OPTIONS, *(it for it in run.nethack_options() if it != DEBUG_MODE))
    files = _FILES | {_OPTIONS_FILE: "".join(f"OPTIONS={option}\n" for option in options)}
    arguments = ["nethack", *(["-D"] if DEBUG_MODE in run.options else [])]
    environment = {
        "HOME": "/savescum",
        "MAIL": "/savescum/no-mail",
        "NETHACKOPTIONS": f"@{_OPTIONS_FILE}",
        "TERM": "linux",
        "TZ": "UTC0",
        "USER": user,
        **({"HACKDIR": str(program.data_folder)} if program.data_folder else {}),
    }
    strings = [*arguments, *(f"{name}={value}" for name, value in environment.items()), ""]
    if len(setting := os.fsencode("\0".join(strings))) > _LONGEST_SETTING:
        raise InputError(f"the path of the game's folder is too long: {program.data_folder}")
    head = BEGINNING.pack(run.seed, run.clock, start.spoils_freed, len(arguments))
    writes = (Order.WRITE.of(f"{name}\0{text}".encode()) for name, text in files.items())
    return b"".join(writes) + Order.BEGIN.of(head + setting)

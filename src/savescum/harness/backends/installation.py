"""Find an installed NetHack, and give one game of it a playground of its own."""

import os
import re
from pathlib import Path

from savescum.errors import InputError
from savescum.nethack.installed import on_search_path
from savescum.runs.run import Run

# Data files are in one library, or else loose.
_SIGNS_OF_DATA = ("nhdat", "dungeon")
_WRITTEN_BY_GAMES = re.compile(r"record|perm.*|\w*log\w*|bon.*|.*\.\d+|.*_lock")
_WRAPPER_SETTING = re.compile(rb"^\s*(?:export\s+)?HACKDIR=[\"']?(/[^\"'\n]*)", re.MULTILINE)
_LONGEST_WRAPPER = 1 << 16
# None changes the rules. Each would cost time, or show something that no replay could.
_OPTIONS = ("name:Agent", "windowtype:tty", "!news", "!mail", "!checkpoint", "!timed_delay")


def find_binary(name: str) -> str:
    """The absolute path of a NetHack given by name or by path."""
    found = on_search_path(os.path.expanduser(name))  # noqa: PTH111
    if found is None:
        raise InputError(f"there is no program {name!r:.200} to run")
    _data_folder(found)
    return str(Path(found).absolute())


def trusted_binary(recorded: str | None, named: str | None) -> str | None:
    """What replays a recorded game. A record may come from anyone, so it does not get to choose."""
    if recorded is None or named is not None:
        return recorded and named
    name = Path(recorded).name
    installed = on_search_path(name) if name.startswith("nethack") and name.isprintable() else None
    if installed is None:
        raise InputError(f"the game was played in {recorded!r:.200}: name that with --binary")
    return installed


def prepare_playground(playground: Path, binary: str, run: Run) -> None:
    """With no scores, bones or saved games but its own, a game depends on nothing but its run."""
    for file in _data_folder(binary).iterdir():
        if file.is_file() and not _WRITTEN_BY_GAMES.fullmatch(file.name):
            (playground / file.name).symlink_to(file)
    for name in ("perm", "record", "logfile", "xlogfile"):
        (playground / name).touch()
    (playground / "save").mkdir()
    lines = (f"OPTIONS={option}\n" for option in (*_OPTIONS, *run.nethack_options()))
    (playground / ".nethackrc").write_text("".join(lines))


def _data_folder(binary: str) -> Path:
    """Beside the program, or where its wrapper script says (sys/unix/nethack.sh)."""
    program = Path(binary).resolve()
    folders = [program.parent]
    if os.access(program, os.R_OK):
        with program.open("rb") as stream:
            settings = _WRAPPER_SETTING.findall(stream.read(_LONGEST_WRAPPER))
        folders += (Path(os.fsdecode(setting).strip()) for setting in settings)
    for folder in folders:
        if any((folder / name).is_file() for name in _SIGNS_OF_DATA):
            return folder
    raise InputError(
        f"{binary} does not look like NetHack: there is no nhdat beside it, or in its HACKDIR"
    )

"""Where nle and other NetHacks are installed."""

import importlib.util
import os
import shutil
from pathlib import Path

from savescum.errors import SavescumError

_GAME_FOLDERS = ("/usr/games", "/usr/local/games")


def on_search_path(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *_GAME_FOLDERS]))


def game_library() -> Path:
    """Not by `import nle`, which takes longer than most searches."""
    package = importlib.util.find_spec("nle")
    if package is None or package.origin is None:
        raise SavescumError("nle is not installed: run `pip install nle==1.3.0`")
    return Path(package.origin).with_name("libnethack.so")

"""Where nle is installed. Not by `import nle`, which takes longer than most searches."""

import importlib.util
from pathlib import Path

from savescum.errors import SavescumError


def game_library() -> Path:
    package = importlib.util.find_spec("nle")
    if package is None or package.origin is None:
        raise SavescumError("nle is not installed: run `pip install nle==1.3.0`")
    return Path(package.origin).with_name("libnethack.so")

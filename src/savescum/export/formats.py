"""The formats, and writing one run in any of them so that no half of it is ever seen.

A format is a line of `SUFFIXES` and the module of that name beside this one, with a `Writer`
called `write`.
"""

import importlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from savescum.runs.check import Verdict
from savescum.runs.run import Run

# A format without a suffix makes a folder of each run.
SUFFIXES = {"ttyrec": ".ttyrec", "nld": "", "npz": ".npz"}

Writer = Callable[[Run, Path, Path], Verdict]
"""Takes the run, a scratch folder, and the path to create."""


def export(run: Run, format_name: str, target: Path) -> Verdict:
    """Raises ReplayError, and writes nothing, if the run cannot be played to its last key."""
    # Imported late, so that no format pays for another's libraries.
    write: Writer = importlib.import_module(f"savescum.export.{format_name}").write
    target = target.resolve()
    # Beside the target, since /tmp may be memory and a rename cannot cross file systems.
    with tempfile.TemporaryDirectory(".tmp", ".savescum-", target.parent) as scratch:
        draft = Path(scratch, "draft")
        verdict = write(run, Path(scratch), draft)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    return verdict

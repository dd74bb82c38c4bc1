"""The formats, and writing one run in any of them so that no half of it is ever seen.

A format is a line of `SUFFIXES` and the module of that name beside this one, with a `Writer`
called `write`.
"""

import importlib
import shutil
from collections.abc import Callable
from pathlib import Path

from savescum.export.job import Job
from savescum.runs.check import Verdict
from savescum.runs.run import Run
from savescum.support.files import naming, rename_exclusively
from savescum.support.scratch import ScratchFolder

# A format without a suffix makes a folder of each run.
SUFFIXES = {"ttyrec": ".ttyrec", "nld": "", "npz": ".npz"}

Writer = Callable[[Job, Path, Path], Verdict]
"""Takes the job, a scratch folder, and the path to create."""


def export(game: Run | Job, format_name: str, target: Path, *, replace: bool = True) -> Verdict:
    """Raises ReplayError, and writes nothing, if the run cannot be played to its last key.

    Without `replace`, raises FileExistsError if the target is there by the time that all is ready.
    """
    # Imported late, so that no format pays for another's libraries.
    write: Writer = importlib.import_module(f"savescum.export.{format_name}").write
    place = target.resolve()
    # Beside the target, since /tmp may be memory and a rename cannot cross file systems.
    with naming(target), ScratchFolder(place.parent) as scratch:
        draft = scratch / "draft"
        verdict = write(Job(game) if isinstance(game, Run) else game, scratch, draft)
        if replace and place.exists():
            shutil.copymode(place, draft)
            draft.replace(place)
        else:
            rename_exclusively(draft, place)
    return verdict

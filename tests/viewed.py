"""A search and its page, made by the commands that a user would type."""

import subprocess
import sys
from types import SimpleNamespace

from games import environment

from savescum import Run
from savescum.runs.tree import Tree


def searched_and_viewed(folder, ascend_options, view_options=""):
    for arguments in (
        f"ascend {ascend_options} --out run",
        f"view run {view_options} --out page.html",
    ):
        command = [sys.executable, "-m", "savescum", *arguments.split(), "--tree", "tree"]
        subprocess.run(command, cwd=folder, env=environment(), check=True, capture_output=True)
    run = Run.load(folder / "run")
    return SimpleNamespace(
        run=run, tree=Tree.load(folder / "tree", run), html=(folder / "page.html").read_bytes()
    )

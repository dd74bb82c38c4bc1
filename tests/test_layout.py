"""The import contracts in pyproject.toml refuse what they are meant to."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from games import TESTS, environment

ROOT = TESTS.parent
FAIR_PLAY = "A fair player sees only the terminal BROKEN"
BY_THE_SCREEN = "A search by the screen holds no game, snapshot or seed BROKEN"
ONE_WAY = "Imports point one way BROKEN"


def lint_with(folder, path, source):
    ignored = shutil.ignore_patterns("__pycache__", "*.so", "*.json")
    shutil.copytree(ROOT / "src/savescum", folder / "savescum", ignore=ignored)
    (folder / "savescum" / path).write_text(source + "\n")
    linter = Path(sys.executable).with_name("lint-imports")
    return subprocess.run(
        [linter, "--no-cache", "--config", ROOT / "pyproject.toml"],
        cwd=folder,
        env=environment(COLUMNS="200"),
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize(
    ("path", "source", "verdict"),
    [
        ("fair/skills/peek.py", "from savescum.harness.backends.engine import Game", FAIR_PLAY),
        ("fair/skills/peek.py", "from savescum import Game", FAIR_PLAY),
        ("fair/policy/peek.py", "from savescum.state import State", FAIR_PLAY),
        ("seeing/peek.py", "def peek():\n    from savescum.engine import _native", FAIR_PLAY),
        ("ascent/screen/peek.py", "from savescum.engine import timeline", BY_THE_SCREEN),
        ("ascent/screen/peek.py", "from savescum.runs.run import Run", BY_THE_SCREEN),
        ("runs/check/peek.py", "from savescum.engine import timeline", ONE_WAY),
        ("search/peek.py", "from savescum.nethack import items", ONE_WAY),
        ("loose.py", "", ONE_WAY),
    ],
)
def test_a_forbidden_import_breaks_a_contract(tmp_path, path, source, verdict):
    linted = lint_with(tmp_path, path, source)
    assert linted.returncode == 1
    assert verdict in linted.stdout


def test_a_fair_skill_breaks_none(tmp_path):
    linted = lint_with(tmp_path, "fair/skills/wave.py", "from savescum.seeing import grid")
    assert linted.returncode == 0, linted.stdout


def test_no_contract_has_an_exception():
    assert "ignored_imports" not in (ROOT / "pyproject.toml").read_text()
    assert "ignore_imports" not in (ROOT / "pyproject.toml").read_text()

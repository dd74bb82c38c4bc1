"""Which Pythons will do. `scripts/test-wheel` and `scripts/test-lowest` test the rest."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from games import environment
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).absolute().parent.parent
# Answers the scripts' question as a Python of one version would, and logs what else it is asked.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -c "import sys; sys.version_info = (3, {minor}, 0); $2"
echo "3.{minor} $*" >>{log}
"""


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "bin").mkdir()
    for tool in "cc", "grep", "uname":
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    (tmp_path / "log").touch()
    return tmp_path


def put_python(checkout, path, minor):
    (python := checkout / path).parent.mkdir(parents=True, exist_ok=True)
    python.write_text(PYTHON.format(real=sys.executable, minor=minor, log=checkout / "log"))
    python.chmod(0o755)


def start(checkout):
    """The script's outcome, and the versions that were asked to make an environment."""
    script, path = checkout / "scripts/savescum", str(checkout / "bin")
    done = subprocess.run([script], env={"PATH": path}, capture_output=True, text=True, check=False)
    calls = (checkout / "log").read_text().splitlines()
    return done, [call.split()[0] for call in calls if "-m venv --clear" in call]


@pytest.mark.parametrize("minor", range(10, 16))
def test_the_scripts_and_pip_take_only_a_python_that_nle_has_a_wheel_for(checkout, minor):
    put_python(checkout, "bin/python3", minor)
    done, makers = start(checkout)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    supported = minor in (11, 12, 13)
    assert (f"3.{minor}" in SpecifierSet(project["requires-python"])) == supported
    assert makers == [f"3.{minor}"] * supported
    if not supported:
        [line] = done.stderr.splitlines()
        assert done.returncode == 1
        assert "needs Python 3.11, 3.12 or 3.13" in line


@pytest.mark.parametrize(("minor", "makers"), [(14, ["3.12"]), (13, [])])
def test_an_environment_is_made_again_only_if_its_python_is_too_new(checkout, minor, makers):
    put_python(checkout, "bin/python3", 14)
    put_python(checkout, "bin/python3.12", 12)
    put_python(checkout, ".venv/bin/python", minor)
    (checkout / ".venv/bin/activate").write_text(f"VIRTUAL_ENV={checkout}/.venv")
    assert start(checkout)[1] == makers


def test_a_python_without_memfd_create_plays_a_bot(tmp_path):
    """conda-forge's 3.13 is one. The hook reaches the worker and the bot too."""
    (tmp_path / "sitecustomize.py").write_text("import os\nvars(os).pop('memfd_create', None)\n")
    variables = environment()
    variables["PYTHONPATH"] += f":{tmp_path}"
    arguments = "evaluate scripted --protocol=screen --games=1 --workers=1 --out=out --json"
    command = [sys.executable, "-m", "savescum", *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["failed"] == 0

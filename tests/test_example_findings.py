"""The faults kept under examples/findings come again, in the engine and in plain nle."""

import re
import shlex
from pathlib import Path

import pytest

from savescum.cli import diagnose
from savescum.hunt.fuzz.store import file_name
from savescum.hunt.writeup import write_up

ROOT = Path(__file__).parent.parent
RUNS = sorted(ROOT.glob("examples/findings/*.json"))


@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.stem)
def test_the_command_in_a_write_up_prints_it(path, savescum, monkeypatch):
    faults = []

    def spy(failure, *rest):
        faults.append(failure.fault)
        return write_up(failure, *rest)

    monkeypatch.setattr(diagnose, "write_up", spy)
    monkeypatch.chdir(ROOT)
    shipped = path.with_suffix(".md").read_text()
    command = re.search("^    savescum (.*)", shipped, re.MULTILINE)[1]
    status, printed, _ = savescum(*shlex.split(command))
    assert (status, [file_name(fault) for fault in faults]) == (1, [path.name])
    # Addresses depend on the process, and where in its loop a hang is stopped on the machine.
    varying = r"(?s)## Call stack.*?##" if path.name.startswith("hang") else r"\b[0-9a-f]{12}\b"
    assert re.sub(varying, "", printed) == re.sub(varying, "", shipped)


def test_the_manual_lists_each():
    manual = (ROOT / "docs/fuzzing.md").read_text()
    assert len(RUNS) >= 3
    assert [path for path in RUNS if path.stem not in manual] == []

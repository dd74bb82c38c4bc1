"""The faults kept under examples/findings come again, in the engine and in plain nle."""

from pathlib import Path

import pytest

from savescum import Run
from savescum.engine import library
from savescum.hunt.examine import examine
from savescum.hunt.fuzz.store import file_name
from savescum.hunt.plain import Standing, standing_of
from savescum.hunt.properties import Properties

ROOT = Path(__file__).parent.parent
RUNS = sorted(ROOT.glob("examples/findings/*.json"))


@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.stem)
def test_a_finding_has_the_cause_that_it_is_named_for(path, monkeypatch):
    with library.hang_limit(2):
        failure = examine(Run.load(path), Properties())
    monkeypatch.setattr(library, "HANG_SECONDS", 2)
    assert file_name(failure.fault) == path.name
    silent = "Silent: " in path.with_suffix(".md").read_text()
    assert standing_of(failure) is (Standing.SILENT if silent else Standing.SHOWN)


def test_the_manual_lists_each():
    manual = (ROOT / "docs/fuzzing.md").read_text()
    assert len(RUNS) >= 3
    assert [path for path in RUNS if path.stem not in manual] == []

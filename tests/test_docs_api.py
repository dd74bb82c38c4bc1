"""The examples in docs/python-api.md give the answers shown."""

import doctest
from pathlib import Path

PAGE = Path(__file__).absolute().parent.parent / "docs/python-api.md"


def test_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False)
    assert failed == 0
    assert attempted > 20

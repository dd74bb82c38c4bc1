"""The checks that stored JSON goes through."""

import subprocess
import sys

import pytest

from savescum.errors import InputError
from savescum.runs.tree import Tree
from savescum.support.checks import as_type


@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        (True, int, "expected `int`, got `bool`"),
        ([[1], [2, "3"]], list[list[int]], "[1][1]: expected `int`, got `str`"),
        ({"milestones": [None]}, Tree, "milestones[0]: expected `str`, got `null`"),
        ({"\ud800": 1}, Tree, "holds a name that is not Unicode, or a number that is too large"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(value, kind, message):
    with pytest.raises(InputError) as refusal:
        as_type(value, kind)
    assert str(refusal.value) == message


def test_ascend_and_verify_do_not_wait_for_msgspec(tmp_path):
    for line in ("ascend --seed 1 --workers 1 --out run --tree tree", "verify run"):
        command = [sys.executable, "-X", "importtime", "-m", "savescum", *line.split()]
        imports = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stderr
        assert b"savescum.support.checks" in imports
        assert b"msgspec" not in imports

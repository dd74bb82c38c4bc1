"""The search and the script still press the keys that signatures.json records."""

import json

import pytest
import signatures

RECORDED = json.loads(signatures.FILE.read_bytes())


@pytest.mark.parametrize("arguments", signatures.ASCENTS)
def test_ascend_presses_the_same_keys(arguments):
    assert signatures.ascent(arguments) == RECORDED["ascend"][arguments]


@pytest.mark.parametrize("game", signatures.SCRIPTED_GAMES)
def test_the_script_presses_the_same_keys(game):
    assert signatures.scripted_game(game) == RECORDED["scripted"][game]

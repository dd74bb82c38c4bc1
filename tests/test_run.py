"""Runs and their files."""

import dataclasses
import json
import os
import pickle
import stat
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from savescum.errors import InputError
from savescum.runs.options import option_name
from savescum.runs.run import MAX_FILE_BYTES, MAX_KEYS, RNG_MODES, Run

RUN = Run(seed=7, character="val-dwa-law-fem", options=("!legacy",), keys="\x1bl\xe9\r")
FIELDS = {
    "format": 1,
    "seed": 7,
    "clock": 1700568000,
    "character": "val-dwa-law-fem",
    "options": ["!legacy"],
    "rng": "stock",
    "keys": "\x1bl\xe9\r",
}
TEXT = json.dumps(FIELDS, indent=2, ensure_ascii=False)


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "run.json"


def refusal(path: Path) -> str:
    """The cause given for not loading a file, checked to be one line that names the file."""
    with pytest.raises(InputError) as caught:
        Run.load(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert message.isprintable()
    return message.removeprefix(f"{path}: ")


def test_a_plain_run_is_saved_with_only_the_required_fields(path: Path) -> None:
    RUN.save(path)
    assert json.loads(path.read_bytes()) == FIELDS


def test_a_run_that_format_1_cannot_hold_is_saved_as_format_2(path: Path) -> None:
    (run := RUN.replace(asked="val-any-any-any")).save(path)
    assert json.loads(path.read_bytes()) == FIELDS | {"format": 2, "asked": run.asked}
    assert Run.load(path) == run


@settings(deadline=None, max_examples=50)
@given(
    run=st.builds(
        RUN.replace,
        seed=st.integers(0, 2**64 - 1),
        clock=st.integers(1, 2**31 - 1),
        rng=st.sampled_from(RNG_MODES),
        keys=st.text(st.characters(max_codepoint=255)),
        describe=st.booleans(),
        reseed=st.sampled_from([[], [[0, 2**64 - 1]]]),
    )
)
def test_a_run_survives_a_file_and_pickle(
    run: Run, tmp_path_factory: pytest.TempPathFactory
) -> None:
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    run.save(path)
    assert Run.load(path) == run == pickle.loads(pickle.dumps(run))


def test_a_run_is_frozen_even_when_made_from_lists() -> None:
    run = RUN.replace(options=["time"], reseed=[[1, 2]])
    assert {run} == {RUN.replace(options=("time",), reseed=((1, 2),))}
    with pytest.raises(dataclasses.FrozenInstanceError):
        run.seed = 8  # type: ignore[misc]


def test_the_character_becomes_options() -> None:
    assert RUN.nethack_options() == ["!legacy", "role:val", "race:dwa", "align:law", "gender:fem"]


def test_option_names() -> None:
    options = ["bones", "!bones", "nobones", "nudist", "nonudist", "number_pad:1"]
    assert list(map(option_name, options)) == [*["bones"] * 3, *["nudist"] * 2, "number_pad"]


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n") + "\r\n"])
def test_files_from_any_editor_load(path: Path, text: str) -> None:
    path.write_bytes(text.encode())
    assert Run.load(path) == RUN


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 4, "moves": []}, "format 4 is newer"),
        ({"format": True}, "format must be 1"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 2**64}, "seed must be"),
        ({"seed": True}, "seed must be"),
        ({"seed": 7.0}, "seed must be"),
        ({"clock": 0}, "clock must be"),
        ({"clock": 2**31}, "clock must be"),
        ({"character": "Val Dwa"}, "such as val-dwa-law-fem"),
        ({"character": "val-orc-cha-fem"}, "choose from val-hum-law-fem"),
        ({"character": ["val"]}, "character must be"),
        ({"rng": "Stock"}, "rng must be"),
        ({"keys": [27]}, "keys must be a string"),
        ({"keys": "ab\u0100"}, "key 2 is U+0100"),
        ({"describe": 1}, "describe must be"),
        ({"asked": "val-any-any-any"}, "unknown field 'asked'"),
        ({"format": 2, "asked": "wiz-any-any-any"}, "must be val-dwa-law-fem with any or random"),
        ({"format": 2, "asked": None}, "asked must be"),
        ({"options": "time"}, "options must be a list"),
        ({"options": [3]}, "option 3 is not a string"),
        ({"options": ["playmode:explore"]}, "'playmode:explore' is not allowed"),
        ({"options": ["!playmode:debug"]}, "is not allowed"),
        ({"options": ["!nobones"]}, "'!nobones' is not allowed"),
        ({"options": ["time\n"]}, "is not allowed"),
        ({"options": ["time:on"]}, "takes no value"),
        ({"options": ["pettype"]}, "must be pettype:VALUE"),
        ({"options": ["!pettype:cat"]}, "must be pettype:VALUE"),
        ({"options": ["pettype:none,playmode:debug"]}, "no comma"),
        ({"options": ["pettype:" + "x" * 61]}, "1 to 60"),
        ({"options": ["bones", "nobones"]}, "option bones is given twice"),
        ({"reseed": [1, 2]}, "must be a list"),
        ({"reseed": [[1]]}, "[key index, value]"),
        ({"reseed": [[5, 0]]}, "index must be an integer from 0 to 4"),
        ({"reseed": [[1, 2**64]]}, "value must be"),
        ({"reseed": [[1, 0], [1, 0]]}, "must rise"),
        ({"comment": "hello"}, "unknown field 'comment'"),
    ],
)
def test_a_broken_rule_is_named(path: Path, changes: dict[str, Any], cause: str) -> None:
    path.write_text(json.dumps(FIELDS | changes))
    assert cause in refusal(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"[]", "one JSON object"),
        (b"{}", "format is missing"),
        (b'{"format": 1, "seed": 1}', "missing field: clock, character, options, rng, keys"),
        (b'{"seed": 1, "seed": 1}', "'seed' is given twice"),
        (b"{format: 1}", "not valid JSON"),
        (b'{"keys": "\xff"}', "not UTF-8"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(b"9" * 5000, "too many digits", id="long-number"),
    ],
)
def test_a_file_that_is_no_run_is_explained(path: Path, data: bytes, cause: str) -> None:
    path.write_bytes(data)
    assert cause in refusal(path)


def test_a_file_cut_anywhere_is_called_truncated(path: Path) -> None:
    text = json.dumps(FIELDS | {"keys": "a}\x1b}"})
    for length in range(1, len(text)):
        path.write_text(text[:length])
        assert "truncated" in refusal(path)


def test_unreadable_paths(path: Path) -> None:
    assert "No such file" in refusal(path)
    assert "Is a directory" in refusal(path.parent)


def test_size_limits(path: Path) -> None:
    assert len(RUN.replace(keys="s" * MAX_KEYS).keys) == 10_000_000
    with pytest.raises(InputError, match="at most 10,000,000 keys"):
        RUN.replace(keys="s" * (MAX_KEYS + 1))
    with path.open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    assert "too large" in refusal(path)


def test_saving_obeys_the_umask_and_leaves_one_file(path: Path) -> None:
    previous = os.umask(0o027)
    try:
        RUN.save(path)
    finally:
        os.umask(previous)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert list(path.parent.iterdir()) == [path]


def test_an_interrupted_save_keeps_the_old_file(
    path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def interrupt(*paths: Path) -> None:
        raise KeyboardInterrupt

    RUN.save(path)
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        RUN.replace(seed=8).save(path)
    assert Run.load(path) == RUN
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_save_names_the_file_asked_for(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"absent/run\.json"):
        RUN.save(tmp_path / "absent" / "run.json")


def test_saving_goes_through_a_link(path: Path) -> None:
    link = path.with_name("latest.json")
    link.symlink_to(path)
    RUN.save(link)
    assert Run.load(path) == RUN


def test_saving_goes_into_a_pipe(path: Path) -> None:
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        RUN.save(path)
        assert json.load(pipe) == FIELDS

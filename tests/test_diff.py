"""`savescum diff`, on planted faults and on traces as another implementation might write them."""

import copy
import functools
import gzip
import json
import tracemalloc

import pytest
from commands import savescum
from faults import planted
from games import ESC, WALK, sample
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import HEADER, save_trace, steps_of

from savescum import Game, InputError
from savescum.hunt import diff_report
from savescum.hunt.diff import compare
from savescum.hunt.trace import lines

# Draws all that the real one does, then takes the growth back. layout.h: monst_mhp, monst_mhpmax
STUNTED = """
void *(*real)(char *, char *);
void *planted(char *monster, char *victim) {
    int *points = (int *)(monster + 40), now = points[0], most = points[1];
    void *species = real(monster, victim);
    points[0] = now, points[1] = most;
    return species;
}
"""
SKIPPED = "void *real; void *planted(void **monster) { return monster[1]; }"


@functools.cache
def _walk():
    game = Game(seed=1, options=["!legacy"])
    game.press(ESC + WALK)
    return steps_of(game.to_run()), steps_of(game.to_run(), whole=False)


@pytest.fixture
def steps():
    return json.loads(json.dumps(_walk()[0]))


@pytest.fixture
def diff(capsys, tmp_path):
    """Compares the real trace of a walk, which is written as patches, with other steps."""

    def run(steps, *flags):
        ours, theirs = save_trace(tmp_path / "a", _walk()[1]), save_trace(tmp_path / "b", steps)
        status, out, err = savescum(capsys, "diff", ours, theirs, *flags)
        return status, json.loads(out) if out and "--json" in flags else out + err

    return run


def run_to_a_pets_kill():
    """A run, in normal play, whose last key lets the pet kill and grow. Also the pet."""
    for seed in range(50):
        game = Game(seed=seed, options=["!legacy"])
        [pet] = [it for it in game.state.monsters if it.tame]
        for key in f"s{ESC}" * 150:
            game.press(key)
            now = [it for it in game.state.monsters if it.id == pet.id]
            if now and now[0].max_hit_points > pet.max_hit_points:
                return game.to_run(), pet, now[0]
    raise AssertionError("no pet killed anything")


@pytest.mark.parametrize("fault", [STUNTED, SKIPPED], ids=["same luck", "a draw lost"])
def test_a_pet_that_does_not_grow(fault, capsys, tmp_path):
    run, pet, grown = run_to_a_pets_kill()
    run.replace(keys=run.keys + ESC * 3).save(path := tmp_path / "run.json")
    good, bad = tmp_path / "good", tmp_path / "bad"
    savescum(capsys, "trace", path, "--out", good)
    with planted("grow_up", fault, tmp_path):
        savescum(capsys, "trace", path, "--out", bad)
    status, out, _ = savescum(capsys, "diff", good, bad, "--json")
    report = json.loads(out)
    growth = {
        "entity": "monster", "id": str(pet.id), "name": pet.name, "field": "mhpmax",
        "expected": grown.max_hit_points, "actual": pet.max_hit_points,
    }  # fmt: skip
    assert (status, report["step"]) == (1, len(run.keys))
    if fault == STUNTED:
        assert growth.items() <= report.items()
        assert report["screens"]["expected"] == report["screens"]["actual"]
        assert not report["rng"]["differs"]
        assert "grow_up" in report["rng"]["callers"]
        text = savescum(capsys, "diff", good, bad)[1]
        assert f"monster {pet.id} ({pet.name}), mhpmax: expected {grown.max_hit_points}" in text
        assert "Both screens are the same" in text
    else:
        assert any(growth.items() <= it.items() for it in (report, *report["others"]))
        assert report["rng"]["expected"]["caller"] == "grow_up"


def only(steps, *names):
    return [
        {
            "step": step["step"],
            "state": {it: step["state"][it] for it in names if it in step["state"]},
        }
        | {it: step[it] for it in names if it in step}
        for step in steps
    ]


def test_whole_states_equal_patches(diff, steps):
    status, report = diff(steps, "--json")
    assert (status, report["equal"], report["steps"]) == (0, True, len(steps))
    assert report["unmatched"] == {"expected": [], "actual": []}


@pytest.mark.parametrize("part", ["screen", "hero", "rng", "monsters", "messages", "terrain"])
def test_one_part_is_enough(diff, steps, part):
    status, report = diff(only(steps, part), "--json")
    assert (status, report["compared"]) == (0, [part])


def test_any_one_changed_value_is_found(diff, steps):
    for part, entries in steps[9]["state"].items():
        key = list(entries)[-1]
        field = list(entries[key])[-1] if isinstance(entries[key], dict) else None
        changed = copy.deepcopy(entries)
        changed[key] = changed[key] | {field: "x"} if field else "x"
        step = steps[9] | {"state": steps[9]["state"] | {part: changed}}
        status, report = diff([steps[3], step, steps[12]], "--json")
        assert (status, report["step"], report["actual"], report["others"]) == (1, 9, "x", []), part


def test_a_value_that_should_have_changed_is_found(diff, steps):
    turn = steps[0]["state"]["hero"]["moves"]
    first = next(step["step"] for step in steps if step["state"]["hero"]["moves"] != turn)
    stuck = [{"step": 0, "state": {"hero": {"moves": turn}}}]
    stuck += [{"step": step["step"], "patch": {}} for step in steps[1:]]
    assert diff(stuck, "--json")[1]["step"] == first


def test_a_missing_monster(diff, steps):
    key, monster = steps[4]["state"]["monsters"].popitem()
    assert f"monster {key} ({monster['name']}), exists: expected true, got false" in diff(steps)[1]


def test_callers_are_never_compared(diff, steps):
    for step in steps:
        step["rng"] = [[*call[:3], "Port::roll"] for call in step["rng"]]
        step["display_rng"] = [[None, None, call[2]] for call in step["display_rng"]]
    assert diff(steps)[0] == 0


@pytest.mark.parametrize(
    ("index", "field", "value"), [(0, "function", "rnz"), (1, "arguments", [1]), (2, "result", -1)]
)
def test_a_call_that_differs_is_named_with_our_caller(diff, steps, index, field, value):
    steps = only(steps, "rng")
    caller = steps[2]["rng"][1].pop()
    steps[2]["rng"][1][index] = value
    report = diff(steps, "--json")[1]
    assert (report["step"], report["entity"], report["id"], report["field"]) == (
        2,
        "rng",
        "1",
        field,
    )
    assert (report["rng"]["expected"]["caller"], report["rng"]["actual"]["caller"]) == (
        caller,
        None,
    )


def test_a_call_too_few(diff, steps):
    steps[2]["rng"].pop()
    assert f"rng call {len(steps[2]['rng'])}, exists: expected true, got false" in diff(steps)[1]


def test_another_key_comes_first(diff, steps):
    steps[3]["key"] += 1
    steps[3]["state"]["hero"]["ux"] += 1
    assert diff(steps, "--json")[1]["entity"] == "input"


def test_screens_as_padded_lists_and_flags_as_booleans(diff, steps):
    for step in steps:
        step["state"]["screen"] = [row.ljust(80) for row in step["state"]["screen"].values()]
        step["state"]["monsters"] = {
            key: {"mpeaceful": bool(it["mpeaceful"])}
            for key, it in step["state"]["monsters"].items()
        }
    assert diff(steps)[0] == 0
    steps[5]["state"]["screen"][1] = "  \x1b[2J"
    status, text = diff(steps)
    assert status == 1
    assert 'screen, row 1, column 2: expected " ", got "\\u001b"' in text
    assert "> |  \\x1b[2J\n" in text


def test_what_was_not_compared_is_told(diff, steps):
    for step in steps:
        step["state"]["hero"]["uhpp"] = 1
    status, text = diff(steps[::4])
    assert status == 0
    assert f"{len(steps) - len(steps[::4])} of its steps" in text
    assert text.endswith(": hero.uhpp.\n")


def test_a_trace_that_stops_early_is_not_equal_unless_allowed(diff, steps):
    status, report = diff(steps[:5], "--json")
    assert (status, report["step"], report["expected"], report["actual"]) == (
        1,
        5,
        len(steps) - 1,
        4,
    )
    assert "stops after step 4" in diff(steps[:5])[1]
    assert diff(steps[1:5])[0] == 1
    assert diff(steps[:5], "--allow-shorter")[0] == 0


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "has no steps"),
        ([{"step": 500, "rng": []}], "no step in common"),
        ([{"step": 1, "key": 27}], "no field in common"),
        (
            [{"step": 1, "state": {"hero": {"health": 3}, "screen": [], "mine": {"a": 1}}}],
            "no field",
        ),
        ([{"step": 0, "hero": {}}], "line 2: unknown field 'hero'"),
        ([{"rng": []}], "missing required field `step`"),
        ([{"step": 2}, {"step": 2}], "line 3: steps must rise"),
        ([{"step": 0, "state": {}}, {"step": 2, "patch": {}}], "needs the state of step 1"),
        ([{"step": 0, "patch": {}}], "a patch needs the state"),
        ([{"step": 1, "key": "h"}], "key: expected `int`, got `str`"),
        ([{"step": 1, "rng": [["rn2", 6, 1]]}], "rng[0][1]: expected `array | null`, got `int`"),
        ([{"step": 1, "state": {"monsters": []}}], "keyed by id"),
        ([{"step": 1, "state": {"hero": {"uz": {"dnum": 0}}}}], "hero uz must be a number"),
        ([{"step": 1, "state": {"screen": {"top": ""}}}], "strings for rows"),
    ],
)
def test_bad_steps_and_nothing_in_common(diff, lines, cause):
    status, text = diff(lines)
    assert (status, text.count("\n")) == (2, 1)
    assert cause in text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b'{"format": 2, "kind": "trace"}', "newer"),
        (b'{"format": 1, "keys": ""}', "a run, not a trace"),
        (b'{\n  "format": 1,\n', "one whole JSON object a line"),
        (b'{"format": 1, "kind": "trace"}\n{"step": 0, "rn', "line 2: cut short"),
        (b'{"a": NaN}', "not finite"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b'{"a": "\xff"}', "not UTF-8"),
        (gzip.compress(b'{"format": 1, "kind": "trace"}\n' + b"\n" * 99)[:-9], "gzip"),
        (b'{"a": "' + b"x" * (3 << 20), "longer than 2 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(capsys, tmp_path, data, cause, monkeypatch):
    monkeypatch.setattr(lines, "MOST_LINE_CHARACTERS", 2 << 20)
    (path := tmp_path / "bad").write_bytes(data)
    status, _, err = savescum(capsys, "diff", path, path)
    assert status == 2
    assert err.startswith(f"savescum: {path}: ")
    assert cause in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_as_they_are_really_saved(capsys, tmp_path, encoding, pack):
    clean = save_trace(tmp_path / "clean", _walk()[1])
    text = "\r\n" + clean.read_text().replace("\n", " \r\n\r\n")
    (tmp_path / "saved").write_bytes(pack(text.encode(encoding)))
    assert savescum(capsys, "diff", clean, tmp_path / "saved")[0] == 0


NAMES = st.sampled_from(["hero", "monsters", "pets", "screen", "lit", "rng", "name", "1", "x"])
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(["", " ", "a", "a\t"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
STEPS = st.lists(
    st.dictionaries(st.sampled_from(["state", "patch", "rng", "messages"]), VALUES, max_size=2),
    max_size=3,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(STEPS, STEPS)
def test_any_two_files_get_a_verdict_or_a_refusal(tmp_path_factory, one, other):
    folder = tmp_path_factory.mktemp("any")
    paths = [
        str(save_trace(folder / name, [step | {"step": n} for n, step in enumerate(steps)]))
        for name, steps in (("a", one), ("b", other))
    ]

    def verdict(*paths):
        try:
            result = compare(*paths)
        except InputError:
            return None
        assert list(diff_report.as_lines(result))
        return diff_report.as_json(result)["equal"]

    assert verdict(*paths) == verdict(*reversed(paths))
    assert verdict(paths[0], paths[0]) is not False


def test_it_holds_one_step_at_a_time(tmp_path):
    with (path := tmp_path / "long").open("w") as file:
        print(json.dumps(HEADER), file=file)
        for step in range(2000):
            print(json.dumps({"step": step, "messages": [f"{step:4000}"]}), file=file)
    tracemalloc.start()
    try:
        assert compare(str(path), str(path)).steps == 2000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 10
    finally:
        tracemalloc.stop()


def test_it_reads_no_further_than_the_first_disagreement(capsys, tmp_path):
    run = sample("sealed-mon.json").replace(keys="")
    ours = save_trace(tmp_path / "a", steps_of(run))
    theirs = save_trace(tmp_path / "b", [*steps_of(run.replace(seed=run.seed + 1)), "no step"])
    assert savescum(capsys, "diff", ours, theirs)[0] == 1

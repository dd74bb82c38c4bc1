"""A trace tells the truth about the game, and taking one changes nothing."""

import gzip
import json
import struct

import pytest
from commands import savescum
from games import CRASH, DEATH, ESC, EXPECTED, SAMPLES, WALK, debug_game, sample
from oracles import steps_of

from savescum import Game, Run
from savescum.engine import _native, reads, timeline
from savescum.engine.probes import Probe, probing
from savescum.hunt.trace.changes import PROPERTIES
from savescum.hunt.trace.format import PARTS

EACH_MODE = ["stock-wiz.json", "tempered-sam.json", "sealed-mon.json", "described-wiz.json"]
PAGE = SAMPLES.parent.parent / "docs/trace.md"


def shortened(name, keys=150):
    run = sample(name)
    return run.replace(keys=run.keys[:keys], reseed=[it for it in run.reseed if it[0] < keys])


def last_state(game):
    return steps_of(game.to_run())[-1]["state"]


def merged(target, patch):
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    result = target | {key: merged(target.get(key, {}), value) for key, value in patch.items()}
    return {key: value for key, value in result.items() if value is not None}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_probes_leave_the_digest_as_plain_nle_has_it(name):
    with probing(Probe.MESSAGES | Probe.DRAWS):
        assert timeline.rng_digest(sample(name)) == EXPECTED[name]["rng_digest"]
        assert _native.take_draws()


@pytest.mark.parametrize("name", [*EACH_MODE, "reseeded-val.json"])
def test_a_traced_game_draws_the_same_numbers_and_screens(name, monkeypatch):
    run, plain, traced = shortened(name), [], []
    replay = timeline.replay

    def seen(machine):
        return machine.generator(), _native.screen(machine.snapshot())

    def watched(run, drawn, after_each_key):
        def after(machine):
            after_each_key(machine)
            traced.append(seen(machine))

        return replay(run, drawn=drawn, after_each_key=after)

    replay(run, drawn=True, after_each_key=lambda machine: plain.append(seen(machine)))
    monkeypatch.setattr(timeline, "replay", watched)
    steps = steps_of(run)
    assert traced == plain
    for step, (_, (characters, _, _)) in zip(steps, plain, strict=True):
        rows = step["state"]["screen"].values()
        assert "".join(row.ljust(80) for row in rows) == characters.decode("latin-1")


def numbers_used(function, arguments, result):
    """The least and the most that a call takes from the generator (rnd.c)."""
    if function == "d":
        return arguments[0], arguments[0]
    if function == "rne":
        return result - 1, result
    return {"rnl": (1, 2), "rnz": (3, 11), "rn2_on_display_rng": (0, 0)}.get(function, (1, 1))


@pytest.mark.parametrize("name", ["sealed-bar.json", "sealed-mon.json", "debug-tour.json"])
def test_the_calls_account_for_every_number_of_the_core_generator(name):
    given, exact = [], []

    def check(machine):
        # isaac64_ctx: `n` of the last 256 numbers are unread, and `c` counts the refills.
        unread, refills = struct.unpack("<I4116xQ", machine.generator())
        given.append(256 * refills - unread)
        bounds = [numbers_used(*draw[:3]) for draw in _native.take_draws()]
        least, most = map(sum, zip((0, 0), *bounds, strict=True))
        used = given[-1] - (given[-2] if len(given) > 1 else 0)
        assert least <= used <= most
        exact.append(used * (least == most))

    with probing(Probe.DRAWS):
        timeline.replay(sample(name).replace(rng="sealed"), drawn=True, after_each_key=check)
    assert sum(exact) > 200


def test_each_result_follows_from_the_generator():
    game = Game(seed=4, rng="sealed", options=["!legacy"])
    game.press(ESC)
    unread, *numbers = struct.unpack_from("<I4x256Q", _native.Machine(game.snapshot()).generator())
    game.press("s")
    calls = steps_of(game.to_run())[-1]["rng"]
    assert 5 < len(calls) < unread
    for (function, [size], result, _), number in zip(
        calls, numbers[unread - 1 :: -1], strict=False
    ):
        assert result == number % size + {"rn2": 0, "rnd": 1}[function]
    assert {"mcalcmove", "moveloop"} <= {caller for *_, caller in calls}


def test_patches_add_up_to_the_whole_states():
    run, state = shortened("debug-tour.json", 120), {}
    for patched, whole in zip(steps_of(run, whole=False), steps_of(run), strict=True):
        state = patched.pop("state", None) or merged(state, patched.pop("patch"))
        assert patched | {"state": state} == whole
    assert tuple(state) == PARTS


def test_the_state_agrees_with_the_views():
    game = Game.from_run(shortened("debug-tour.json", 120))
    state, views = last_state(game), game.state
    hero = state["hero"]
    assert (hero["ux"], hero["uy"], hero["moves"]) == (*views.hero.position, views.hero.turn)
    assert [
        (int(key), it["name"], (it["mx"], it["my"]), it["mhp"], it["mpeaceful"], it["malign"])
        for key, it in state["monsters"].items() if not it["migrating"]
    ] == [
        (it.id, it.name, it.position, it.hit_points, it.peaceful, it.merit) for it in views.monsters
    ]  # fmt: skip
    assert [
        (int(key), it["name"], (it["ox"], it["oy"]), it["quan"], it["spe"])
        for key, it in state["objects"].items() if it["where"] == 1
    ] == [
        (it.id, it.name, it.position, it.quantity, it.enchantment) for it in views.floor_items
    ]  # fmt: skip
    assert {key: it["ttyp"] for key, it in state["traps"].items()} == {
        "{},{}".format(*trap.position): trap.kind for trap in views.traps
    }
    assert views.monsters
    assert views.floor_items
    assert views.traps


def test_attributes_timeouts_and_pets():
    game = debug_game(options=["playmode:debug", "!legacy"])
    game.press(f"\x17uncursed potion of blindness\n{ESC}qe{ESC}")
    state = last_state(game)
    assert f"Dx:{state['hero']['acurr.a[A_DEX]']} " in game.screen[22]
    assert 200 < state["properties"]["BLINDED"]["timeout"] < 450
    held = {name for name, it in state["properties"].items() if it["intrinsic"]}
    assert held == {"COLD_RES", "STEALTH", "INFRAVISION", "BLINDED"}
    [(pet, data)] = state["pets"].items()
    assert state["monsters"][pet]["mtame"] == 10
    assert data["hungrytime"] == 1001  # dog.c: initedog
    assert state["terrain"][str(state["hero"]["uy"])][state["hero"]["ux"]] == "p"  # STAIRS, 25


def test_objects_are_found_wherever_they_are():
    game = debug_game()
    game.press(f"\x1612\n{ESC * 3}")
    for depth in range(13, 20):
        game.press(f"\x16{depth}\n{ESC * 3}")
    places = set()
    for step in steps_of(game.to_run()):
        objects, monsters = step["state"]["objects"], step["state"]["monsters"]
        for item in objects.values():
            places.add(item["where"])
            holders = {2: objects, 4: monsters}.get(item["where"], ["0"])
            assert str(item["holder"]) in holders
    assert places >= {1, 2, 3, 4, 6}  # obj.h: floor, container, pack, monster, buried


def test_messages_hidden_by_escape_are_there():
    game = debug_game()
    game.press(f"\x17wand of death\n{ESC}ze.{ESC}")
    steps = steps_of(game.to_run())
    assert "You die." in [message for step in steps for message in step["messages"]]


@pytest.mark.parametrize(
    ("keys", "outcome"), [(DEATH, "died"), (CRASH, "crashed")], ids=["death", "crash"]
)
def test_a_trace_ends_where_the_game_does(keys, outcome, capsys, tmp_path):
    run = debug_game().to_run()
    run.replace(keys=run.keys + keys + WALK).save(tmp_path / "run.json")
    status, _, err = savescum(capsys, "trace", tmp_path / "run.json", "--out", tmp_path / "t")
    last = json.loads((tmp_path / "t").read_text().splitlines()[-1])
    assert (status, last["patch"]["game"]) == (0, {"outcome": outcome})
    assert last["patch"]["monsters"] is None
    assert "keys left" in err


def test_gzip_holds_the_same_lines(capsys, tmp_path):
    Run(seed=1, character="val-dwa-law-fem", keys=ESC + WALK).save(tmp_path / "run.json")
    for name in ("t.jsonl", "t.jsonl.gz"):
        assert savescum(capsys, "trace", tmp_path / "run.json", "--out", tmp_path / name)[0] == 0
    text = (tmp_path / "t.jsonl").read_bytes()
    assert gzip.decompress((tmp_path / "t.jsonl.gz").read_bytes()) == text
    assert text.count(b"\n") == 3 + len(WALK)


def test_a_failure_replaces_no_file(capsys, tmp_path, monkeypatch):
    run, out = tmp_path / "run.json", tmp_path / "old"
    sample("stock-val.json").save(run)
    out.write_text("old")
    assert savescum(capsys, "trace", run, "--out", run)[0] == 2

    def interrupt(_snapshot):
        raise KeyboardInterrupt

    monkeypatch.setattr(reads, "dump", interrupt)
    assert savescum(capsys, "trace", run, "--out", out)[0] == 130
    assert (out.read_text(), Run.load(run)) == ("old", sample("stock-val.json"))
    assert sorted(tmp_path.iterdir()) == [out, run]


def test_the_manual_names_every_part_and_field():
    page = PAGE.read_text()
    fields = {name.partition(".")[0] for names in _native.dump_fields().values() for name in names}
    assert [name for name in (*PARTS, *fields) if f"`{name}" not in page] == []
    assert len(last_state(debug_game())["properties"]) == len(set(PROPERTIES))

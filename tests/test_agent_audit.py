"""The trail: what it survives, what `audit` finds in it, and what is exported from it."""

import json
import shutil

import pytest
from agent_games import (
    BINARY,
    events,
    forge,
    in_process,  # noqa: F401
    needs_binary,
    new_game,
    on_both_backends,
    play,
)

from savescum import Game, InputError, Run
from savescum.harness.record.audit import audit
from savescum.nethack.progress import progress
from savescum.verify import verify

CALLS = (("do", "explore"), ("keys", "s"), ("keys", "i"), ("keys", "<esc>"))
QUIT = ("keys", "#quit<enter>y")
SEED = 8_765_432_109


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Events: 0 the start, 1 to 10 five intents with their keys, and 11 the end."""
    return new_game(tmp_path_factory.mktemp("game"), *CALLS, QUIT)


@pytest.fixture
def game(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "game")


def rewrite(game, change):
    trail = game / "trail.jsonl"
    trail.write_bytes(b"".join(change(trail.read_bytes().splitlines(keepends=True))))


def test_a_game_is_also_a_run_that_plain_nle_replays(game):
    assert audit(game).fault is None
    verdict = verify(Run.load(game / "run.json"))
    result = events(game)[-1]["result"]
    assert (verdict.death, verdict.turns) == ("quit", result["turns"])
    assert verdict.pressed == verdict.keys


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda t: [*t[:3], t[3].replace(b'"text":"s"', b'"text":"."'), *t[4:]], "3 was edited"),
        (lambda t: [*t[:6], b"[" * 100_000 + b"\n", *t[7:]], "6 was edited"),
        (lambda t: [t[0].replace(b'"format":1', b'"format":2'), *t[1:]], "0 was edited"),
        (lambda t: [*t[:-1], t[-1][:-9]], "11 was dropped"),
        (lambda t: t[:4] + t[5:], "4 was dropped"),
        (lambda t: t[:3] + t[7:], "3 to 6 were dropped"),
        (lambda t: t[1:], "0 was dropped"),
        (lambda t: [], "0 was dropped"),
        (lambda t: t[:-1], "11 was dropped"),
        (lambda t: t[:5], "5 was dropped"),
        (lambda t: [*t[:3], *t[5:7], *t[3:5], *t[7:]], "3 was reordered"),
        (lambda t: t[:5] + t[4:], "4 is repeated"),
    ],
)
def test_a_changed_event_is_named(game, change, fault):
    rewrite(game, change)
    assert fault in audit(game).fault
    with pytest.raises(InputError, match=fault):
        play(game, ("look",))


def test_an_event_with_a_fresh_hash_breaks_the_link_to_the_next(game):
    honest, forged = (game / "trail.jsonl").read_bytes().splitlines(keepends=True), events(game)
    forge(game, [event | {"text": "pray"} if event["n"] == 3 else event for event in forged])
    rewrite(game, lambda lines: lines[:4] + honest[4:])
    assert "event 3 was edited" in audit(game).fault


@pytest.mark.parametrize(
    ("number", "fields", "fault"),
    [
        (4, {}, None),
        (4, {"keys": "9s"}, "event 4 does not replay"),
        (4, {"rows": {"0": "You ascend."}}, "event 4 does not replay"),
        (4, {"keys": "\u20ac"}, "event 4 was edited"),
        (4, {"keys": 5}, "event 4 was edited"),
        (3, {"kind": "lost"}, "event 3 is out of place"),
        (0, {"setup": {}}, "describe no game"),
        (11, {"seed": 4}, "the seed was changed"),
        (11, {"result": {"ascended": True}}, "event 11 was edited"),
        (3, {"time": 5}, "event 3 was edited"),
        (3, {"time": 10**400}, "event 3 was edited"),
        (3, {"text": "\ud800", "novel": 1}, None),
        (3, {"tokens": "many"}, "event 3 was edited"),
    ],
)
def test_a_forged_chain_is_caught_by_replay(game, number, fields, fault):
    forge(game, [event | fields if event["n"] == number else event for event in events(game)])
    found = audit(game).fault
    assert fault in found if fault else found is None


@pytest.mark.parametrize("ending", [QUIT, ("end",)], ids=["quit", "alive"])
@pytest.mark.parametrize(
    "claim",
    [
        {"ascended": True},
        {"depth": 30},
        {"turns": 50_000},
        {"death": "ascended"},
        {"progress": 0.9},
        {"experience": 14, "progress": progress(1, 14)},
        {"places": ["Home 1"], "progress": progress(1, 1, places=["Home 1"])},
    ],
    ids=lambda claim: next(iter(claim)),
)
def test_a_forged_result_is_caught_whether_or_not_the_hero_lives(tmp_path, ending, claim):
    *played, end = events(game := new_game(tmp_path, ("keys", "s"), ending))
    assert audit(game).fault is None
    forge(game, [*played, end | {"result": end["result"] | claim}])
    assert f"was edited: by replay, {next(iter(claim))} is" in audit(game).fault


@pytest.mark.parametrize(("number", "fields"), [(4, {"keys": "\u20ac"}), (11, {"result": {}})])
def test_no_command_trips_over_a_malformed_event(savescum, game, number, fields):
    forge(game, [event | fields if event["n"] == number else event for event in events(game)])
    for line in (("watch", game, "--once"), ("game", "look", "--dir", game)):
        status, _, err = savescum(*line)
        assert (status, f"event {number} was edited" in err) == (2, True)


def test_a_run_file_shows_that_the_end_was_dropped(game):
    forge(game, events(game)[:5])
    assert "event 5 was dropped" in audit(game).fault


def test_another_run_file_is_caught(game):
    Run.load(game / "run.json").replace(keys="s").save(game / "run.json")
    assert "run.json was edited" in audit(game).fault


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\n",
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.rstrip(),
        lambda text: text + b"  ",
    ],
    ids=["windows", "old-mac", "no-last-newline", "trailing-spaces"],
)
def test_an_editor_changes_no_event(tmp_path, saved):
    game = new_game(tmp_path, *CALLS)
    honest = audit(game).record.events
    rewrite(game, lambda lines: [saved(b"".join(lines))])
    assert audit(game).record.events == honest
    play(game, ("keys", "s"))
    assert audit(game).record.events[:-2] == honest


def test_a_newer_format_is_refused(game):
    forge(game, [events(game)[0] | {"format": 2}])
    with pytest.raises(InputError, match="format 2 is newer"):
        audit(game)


@on_both_backends
@pytest.mark.parametrize(
    "ending",
    [QUIT, ("end",), ("keys", "i"), ("keys", "Sy")],
    ids=["quit", "ended", "in-a-menu", "saved"],
)
def test_explore_mode_fails_however_the_game_is_left(tmp_path, binary, ending):
    assert audit(new_game(tmp_path / "fair", ending, binary=binary)).fault is None
    game = new_game(tmp_path / "unfair", ("keys", "#exploremode<enter>y"), ending, binary=binary)
    assert "explore mode" in audit(game).fault


@needs_binary
def test_a_trail_cannot_choose_the_program_that_the_auditor_runs(tmp_path):
    (wrapper := tmp_path / "own").symlink_to(BINARY)
    game = new_game(tmp_path / "game", *CALLS, binary=str(wrapper))
    with pytest.raises(InputError, match="--binary"):
        audit(game)
    assert audit(game, BINARY).fault is None


@on_both_backends
@pytest.mark.parametrize("share", [0.01, 0.25, 0.6, 0.75, 0.99])
def test_a_kill_in_mid_write_loses_nothing_earlier(tmp_path, binary, share):
    game = new_game(tmp_path, *CALLS[:3], binary=binary)
    trail, memory = game / "trail.jsonl", game / "memory.json"
    before, remembered, view = trail.read_bytes(), memory.read_bytes(), play(game, ("look",))
    play(game, ("do", "search 5"))
    added = trail.read_bytes()[len(before) :]
    written = added[: int(len(added) * share)]
    trail.write_bytes(before + written)
    memory.write_bytes(remembered)

    assert audit(game).fault is None
    assert play(game, ("look",)) == view
    play(game, ("do", "search 5"))
    assert trail.read_bytes().startswith(before)
    assert len(events(game, "lost")) == written.count(b"\n")
    assert audit(game).fault is None


@pytest.mark.parametrize("damage", [b"", b"[]", b"{}"])
def test_a_memory_lost_in_a_power_cut_is_rebuilt(tmp_path, damage):
    game = new_game(tmp_path, *CALLS)
    (game / "memory.json").write_bytes(damage)
    # The pack is not on the screen.
    assert "long sword" in play(game, ("look",))[0]
    assert audit(game).fault is None


def test_a_new_fault_in_rebuilding_a_memory_surfaces(tmp_path, monkeypatch):
    game = new_game(tmp_path, *CALLS)
    (game / "memory.json").unlink()
    monkeypatch.setattr("savescum.fair.pilot.Pilot.do", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play(game, ("look",))


def test_an_intent_is_on_disk_before_its_keys_are_sent(tmp_path, monkeypatch):
    game, press, last_events = new_game(tmp_path), Game.press, set()

    def spy(self, keys):
        last_events.add(events(game)[-1].get("text"))
        return press(self, keys)

    monkeypatch.setattr(Game, "press", spy)
    play(game, ("do", "explore"))
    assert last_events == {"explore"}


def test_the_seed_is_secret_until_the_end(savescum, tmp_path):
    game = tmp_path / "g"
    commands = [("game", "new", "--seed", SEED, "--dir", game), ("game", "do", "explore")]
    commands += [("audit", "--json"), ("watch", "--once")]
    assert str(SEED) not in str([savescum(*line) for line in commands])
    holders = [file.name for file in game.iterdir() if str(SEED) in file.read_text()]
    assert holders == ["secret.json"]
    savescum("game", "end")
    (game / "secret.json").unlink()
    assert Run.load(game / "run.json").seed == SEED
    assert savescum("audit")[0] == 0


def test_audit_takes_a_folder_of_games(savescum, game, tmp_path):
    shutil.copytree(game, tmp_path / "honest")
    rewrite(game, lambda lines: lines[:4] + lines[5:])
    status, out, _ = savescum("audit", tmp_path, "--json")
    bad, good = map(json.loads, out.splitlines())
    assert (status, bad["fault"], good["passed"]) == (1, "event 4 was dropped", True)
    assert good["hash"] == events(tmp_path / "honest")[-1]["hash"]
    assert savescum("audit", tmp_path / "absent")[0] == 2


def test_a_game_does_not_leave_the_audit_with_its_trail(savescum, game, tmp_path):
    shutil.copytree(game, tmp_path / "honest")
    (game / "trail.jsonl").unlink()
    status, out, _ = savescum("audit", tmp_path)
    assert (status, "FAILED: every event was dropped" in out) == (1, True)


def test_decisions_come_only_from_sound_training_games_of_allowed_models(savescum, tmp_path):
    games = tmp_path / "games"
    wanted = new_game(games / "wanted", *CALLS, model="Open", purpose="training")
    with pytest.raises(InputError):
        play(wanted, ("do", "no such skill"))
    new_game(games / "analysis", *CALLS, model="Open")
    new_game(games / "closed", *CALLS, model="Open-2", purpose="training")
    export = ("export", games, "--format", "decisions", "--out", "d.jsonl")

    assert savescum(*export)[0] == 2
    assert savescum(*export, "--allow-model", "other")[0] == 1
    assert not (tmp_path / "d.jsonl").exists()
    status, _, err = savescum(*export, "--allow-model", "open")
    assert (status, err.count("left out")) == (0, 2)
    exported = (tmp_path / "d.jsonl").read_text()
    rows = list(map(json.loads, exported.splitlines()))
    assert [row["intent"] for row in rows] == ["explore", "s", "i", "\x1b"]
    assert "welcome to NetHack" in rows[0]["screen"][0]
    assert "long sword" in "".join(rows[3]["screen"])

    forge(games / "analysis", events(wanted)[:3] + events(wanted)[5:])
    status, _, err = savescum(*export, "--allow-model", "open")
    assert (status, (tmp_path / "d.jsonl").read_text()) == (1, exported)
    assert "fails the audit" in err

"""`savescum agent --model`, against a server that misbehaves and, if one is named, a real one."""

import json
import os

import pytest
from agent_games import events, in_process, play  # noqa: F401
from hypothesis import given, settings, strategies
from model_server import DROP, HANG, TOKENS_PER_CALL, Raw, completion, serving

from savescum.fair.pilot import OPTIONS
from savescum.harness.record.folder import Setup, create_game
from savescum.harness.strategist.journal import Journal
from savescum.harness.strategist.replies import Wish, parse_reply
from savescum.runs.options import DEBUG_MODE

KEY = "sk-test-0123456789"
HERO = "val-dwa-law-fem"
QUIT = '{"keys": "#quit<enter>y"}'
REAL_URL, REAL_MODEL = os.environ.get("SAVESCUM_TEST_URL"), os.environ.get("SAVESCUM_TEST_MODEL")


@pytest.fixture
def agent(savescum, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\r\n")

    def run(answers, *flags, then=QUIT):
        with serving(answers, then) as (url, requests):
            usual = ("--model", "m", "--base-url", url, "--seed", 3, "--out", "o", "--json")
            status, out, err = savescum("agent", *usual, *flags)
        return status, json.loads(out.splitlines()[-1]) if out else err, requests

    return run


@pytest.mark.parametrize(
    ("reply", "wish"),
    [
        ('{"intent": "explore", "note": "n"}', Wish("intent", "explore", "n")),
        ('Sure!\n```json\n{"Intent": "rest", "keys": null}\n```', Wish("intent", "rest")),
        ('<think>{"keys": "Q"}</think>{"lookup": "newt"}', Wish("lookup", "newt")),
        ('Not {"intent": "pray"} but {"keys": " "}', Wish("keys", " ")),
        ("I am hungry.\n**Intent:** `eat`\nNote: ate", Wish("intent", "eat", "ate")),
        ("`search 5`", Wish("intent", "search 5")),
        ('<think>{"keys": "Q"}', Wish()),
        ('{"intent": "rest", "keys": "s"}', Wish()),
        ('{"intent": ["rest"]}', Wish()),
        ('{"intent": "expl', Wish()),
        pytest.param('{"a":' * 20_000, Wish(), id="nested"),
        ("", Wish()),
    ],
)
def test_replies_are_read_as_models_write_them(reply, wish):
    assert parse_reply(reply) == wish


@settings(derandomize=True, database=None, deadline=None)
@given(strategies.lists(strategies.sampled_from([*'{}[]":,\n\\1', '"intent"', '"keys"', "keys:"])))
def test_any_reply_is_a_wish_or_malformed(pieces):
    wish = parse_reply("".join(pieces))
    assert bool(wish.action) == bool(wish.text)


def test_a_model_plays_looks_up_and_takes_notes(agent, savescum, tmp_path):
    answers = ['{"lookup": "floating eye"}', '{"intent": "search 3", "note": "A\\n# fountain"}']
    status, line, requests = agent(answers)
    assert (status, line["death"], line["fallbacks"]) == (0, "quit", 0)
    assert line["tokens"] == 3 * TOKENS_PER_CALL
    assert {request.key for request in requests} == {f"Bearer {KEY}"}
    system = requests[0].body["messages"][0]["content"]
    assert all(part in system for part in ("explore", "# Rulebook", "# Emergency sheet"))
    assert "paralysis" in requests[1].prompt
    assert "- Turn 1: A # fountain" in requests[2].prompt
    assert "- Turn 1: A # fountain" in (tmp_path / "o/game-0001/journal.md").read_text()
    assert savescum("audit", "o")[0] == 0


def test_nothing_of_one_game_reaches_the_next(agent):
    first_game = ['{"intent": "explore", "note": "The ruby potion heals"}', QUIT]
    after_another = agent(first_game, "--games", 2)[2][-1]
    on_its_own = agent([], "--seed", 4, "--out", "other")[2][0]
    assert after_another.body == on_its_own.body


@pytest.mark.parametrize(
    "answer",
    [
        "Dear user,\nkeys are hard",
        '{"intent": "juggle"}',
        '{"keys": "\\ud800"}',
        Raw(200, "<html>"),
        Raw(200, '{"choices": []}'),
        Raw(200, '{"choices": [{"message": {"content": null}}], "usage": {"total_tokens": "x"}}'),
    ],
)
def test_a_malformed_reply_is_asked_again_and_then_the_script_moves(agent, savescum, answer):
    status, line, requests = agent([answer, answer], "--purpose", "training")
    assert (status, line["fallbacks"], len(requests)) == (0, 1, 3)
    assert "# In answer to you" in requests[1].prompt
    export = savescum("export", "o", "--format=decisions", "--allow-model=m", "--out=d.jsonl")
    assert "saved 1 decisions" in export[1]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Raw(200, json.dumps({"error": {"message": f"no credit on {KEY}"}})), "credit on [key]"),
        (Raw(200, "<html>\n<h1>Log in", [("content-type", "text/html")]), "<html> <h1>Log in"),
        (Raw(200, '[{"choices": [{"delta": {"content": "rest"}}]}]'), '"delta"'),
        (Raw(200, ""), "no text"),
        (completion(None), '"content": null'),
        (completion(" \n"), "no text"),
        (completion([{"type": "thinking", "text": "pray"}, 7]), '"thinking"'),
        (completion(None, "length"), "raise --reply-tokens"),
        (completion('<think>{"intent": "pray"} or', "length"), "raise --reply-tokens"),
        (completion('{"intent": "pray"}', "error"), '"finish_reason": "error"'),
    ],
)
def test_a_server_that_keeps_answering_rubbish_stops_the_command(agent, tmp_path, answer, cause):
    status, err, requests = agent([], "--max-turns", 500, then=answer)
    assert (status, len(requests)) == (1, 6)
    assert cause in err
    assert err.count("\n") == 1
    assert KEY not in (tmp_path / "o/game-0001/trail.jsonl").read_text()
    status, line, _ = agent([])
    assert (status, line["death"], line["fallbacks"]) == (0, "quit", 2)


def test_rubbish_now_and_then_is_counted_in_the_printed_result(savescum):
    answers = [*[completion(None)] * 4, '{"keys": "s"}'] * 2
    with serving(answers, QUIT) as (url, _):
        flags = ("--model", "m", "--base-url", url, "--seed", 3, "--games", 2, "--out", "o")
        status, out, _ = savescum("agent", *flags)
    remarks = [line.endswith("; the script chose 4 of the steps") for line in out.splitlines()]
    assert (status, remarks) == (0, [True, False, True])


def test_content_in_chunks_is_the_models_reply(agent):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": '{"intent": "pray"}'}]}
    chunks = [thought, {"type": "text", "text": QUIT[:5]}, {"type": "text", "text": QUIT[5:]}]
    status, line, requests = agent([completion(chunks)])
    assert (status, line["death"], line["fallbacks"], len(requests)) == (0, "quit", 0, 1)


@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_a_reply_that_was_cut_off_is_not_carried_out(agent, tmp_path, reason):
    musing = 'Maybe I should do {"intent": "pray", "note": "Prayed"} but wait, the timeout is'
    status, line, requests = agent([completion(musing, reason)])
    assert (status, line["turns"], line["fallbacks"]) == (0, 1, 0)
    assert "cut off" in requests[1].prompt
    assert "Prayed" not in requests[1].prompt
    assert events(tmp_path / "o/game-0001", "intent")[0]["asides"] == [musing]


def test_a_skill_that_crashes_does_not_end_a_models_game(agent, monkeypatch, tmp_path):
    monkeypatch.setattr("savescum.fair.pilot.Pilot.do", lambda *_: 1 / 0)
    status, line, requests = agent(['{"intent": "explore"}'])
    assert (status, line["death"]) == (0, "quit")
    assert "ZeroDivisionError" in requests[1].prompt
    assert events(tmp_path / "o/game-0001", "keys")[0]["crashed"]


def test_a_print_in_a_file_of_skills_is_not_among_the_results(savescum, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from savescum.agent.skills import skill\nprint('loaded')\n"
        "@skill('idle')\ndef idle(_): 'Idle.'"
    )
    status, out, err = savescum("agent", "--skills=mine.py", "--max-turns=2", "--out=o", "--json")
    assert (status, json.loads(out)["stopped"], "loaded" in err) == (0, "turn limit", True)


def test_look_ups_cannot_go_on_for_ever(agent):
    assert agent(['{"lookup": "newt"}'] * 5)[1]["fallbacks"] == 1


def test_passing_faults_are_retried_as_the_service_asks(agent):
    status, line, requests = agent([Raw(429, headers=[("retry-after", "1")]), Raw(503), Raw(408)])
    assert (status, line["death"], len(requests)) == (0, "quit", 4)
    assert requests[1].arrived - requests[0].arrived >= 1
    assert agent([DROP], "--out", "dropped")[1]["death"] == "quit"


def test_a_rejected_key_is_not_retried_and_is_in_no_output(agent, tmp_path):
    echo = json.dumps({"intent": "search", "note": KEY})
    status, err, requests = agent([echo, Raw(401, json.dumps({"error": f"bad key {KEY}"}))])
    assert (status, len(requests), err.count("\n")) == (2, 2, 1)
    assert "401: bad key [key]" in err
    assert not any(KEY in file.read_text() for file in (tmp_path / "o/game-0001").iterdir())


def test_a_game_outlasts_an_outage(agent):
    status, err, requests = agent(['{"keys": "s", "note": "before"}'], then=Raw(500))
    assert (status, len(requests)) == (1, 7)
    assert "500" in err
    status, line, requests = agent([])
    assert (status, line["turns"], line["tokens"]) == (0, 2, 2 * TOKENS_PER_CALL)
    assert "before" in requests[0].prompt


def test_a_reasoning_model_gets_the_limit_under_its_own_name(agent):
    refusal = Raw(400, '{"error": {"message": "Use max_completion_tokens instead."}}')
    old, new = agent([refusal], "--reply-tokens", 77)[2]
    assert (old.body["max_tokens"], new.body["max_completion_tokens"]) == (77, 77)
    assert "max_tokens" not in new.body


def test_limits_on_tokens_and_time_end_a_game(agent):
    line = agent([], "--max-tokens", 12_000, then='{"keys": "s"}')[1]
    assert line["stopped"] == "token limit"
    assert 0 < line["tokens"] <= 12_000
    assert agent([HANG], "--time-limit", "0.5s", "--out", "t")[1]["stopped"] == "time limit"


def test_the_prompt_stops_growing(agent):
    notes = (json.dumps({"keys": ":", "note": f"{n:04} " + "word " * 900}) for n in range(120))
    requests = agent([*notes, '{"lookup": "0007 word"}'])[2]
    sizes = [len(request.prompt) for request in requests[:120]]
    assert max(sizes[60:]) == max(sizes[:60]) < 8000
    assert "0007 word" not in requests[120].prompt
    assert "Turn 1: 0007 word" in requests[121].prompt


def test_the_prompt_is_bounded_over_fifty_thousand_turns(agent, tmp_path):
    """Debug mode keeps the hero alive, and lets time pass undisturbed."""
    game = tmp_path / "o/game-0001"
    options = (*OPTIONS, DEBUG_MODE, "pettype:none")
    create_game(game, Setup(model="m", purpose="analysis", character=HERO, options=options), 3)
    wishes = (
        "ring of slow digestion",
        "blindfold",
        "30 scrolls of scare monster",
        "9 food rations",
    )
    play(game, *(("keys", f"<ctrl-w>uncursed {wish}<enter>") for wish in wishes))
    play(game, ("keys", "Per"), ("keys", "Pf"))
    # A fresh level now and then, since a crowd of monsters is slow to simulate.
    keys = ["<esc>eh", *["<esc>#wizmakemap<enter>d1g", *["<esc>500s"] * 8] * 3] * 10
    waits = (json.dumps({"keys": k, "note": f"{n} " + "word " * 99}) for n, k in enumerate(keys))
    _, line, requests = agent(waits, "--max-turns", 50_000)
    assert (line["stopped"], line["turns"] >= 50_000) == ("turn limit", True)
    assert len({request.body["messages"][0]["content"] for request in requests}) == 1
    assert {len(request.body["messages"]) for request in requests} == {2}
    assert max(len(request.prompt) for request in requests) < 10_000
    assert (game / "journal.md").stat().st_size > 30_000 > (game / "memory.json").stat().st_size


def test_a_note_is_not_joined_to_a_line_with_no_end(tmp_path):
    (path := tmp_path / "journal.md").write_text("- Turn 1: old")
    Journal(path).add(2, "new")
    assert Journal(path).recent() == ["- Turn 1: old", "- Turn 2: new"]


def test_a_journal_of_fifty_thousand_turns_shows_only_its_end(tmp_path):
    path = tmp_path / "journal.md"
    path.write_text("".join(f"- Turn {turn}: a note\n" for turn in range(1, 50_001)))
    recent = Journal(path).recent()
    assert recent[-1] == "- Turn 50000: a note"
    assert len("\n".join(recent)) <= 3000


@pytest.mark.skipif(not REAL_URL, reason="scripts/test-optional runs it")
def test_a_real_model_plays_a_game_that_passes_the_audit(savescum, tmp_path):
    server = ("--model", REAL_MODEL, "--base-url", REAL_URL)
    limits = ("--max-turns", 20, "--reply-tokens", 40)
    status, out, err = savescum("agent", *server, *limits, "--seed", 3, "--out", "o", "--json")
    assert status == 0, err
    assert json.loads(out)["tokens"] > 0
    intents = events(tmp_path / "o/game-0001", "intent")
    assert any(intent.get("reply") or any(intent.get("asides", ())) for intent in intents)
    assert savescum("audit", "o")[0] == 0

"""`ascend --terminal` against good and bad terminals, and `savescum terminal` against bad input."""

import contextlib
import io
import json
import os
import select
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from games import ESC, environment

from savescum import Game, Run
from savescum.ascent.route.start import new_run
from savescum.engine.rewindable import EngineRewindable
from savescum.errors import TerminalError
from savescum.nethack.character import CHARACTERS
from savescum.runs.run import DEFAULT_CLOCK
from savescum.terminal import pipe, server
from savescum.terminal.client import RemoteTerminal
from savescum.terminal.opening import check_opening

SAVESCUM = [sys.executable, "-m", "savescum"]
VALKYRIE, SEED = "val-dwa-law-fem", 987654321
OPTIONS = new_run(VALKYRIE, 0, "stock", DEFAULT_CLOCK, frozenset(), by_screen=True).options
START = {"start": {"character": VALKYRIE, "rng": "stock", "options": list(OPTIONS)}}
BLANK = {"id": 0, "rows": [" " * 80] * 24, "colors": "00" * 1920, "cursor": [0, 0], "over": False}

# A terminal that shares nothing with ours. A test's own lines go where each reply is ready.
MOCK = """
import json, os, random, signal, subprocess, sys, time
from savescum import Game, Outcome

frames = {{}}
for count, line in enumerate(sys.stdin):
    request, reply = json.loads(line), {{}}
    {before}
    if "start" in request:
        game = Game(seed=1, **request["start"])
    elif "from" in request:
        game.restore(frames[request["from"]])
        game.press(request["keys"])
    if "keep" in request:
        game.restore(frames[request["keep"]])
        game.to_run().save("kept.json")
    elif "forget" in request:
        for number in request["forget"]:
            del frames[number]
    else:
        frames[count], shown = game.snapshot(), game.terminal
        reply = dict(id=count, rows=game.screen, colors=bytes(shown.colors).hex(),
                     cursor=shown.cursor, over=game.outcome is not Outcome.PLAYING)
    {after}
    print(json.dumps(reply), flush=True)
"""
BLANKED = "reply['rows'] = [' ' * 80] * 24"
NOISE = (
    "reply['rows'] = [random.Random(count + y).randbytes(80).decode('latin-1') for y in range(24)]"
)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(source):
    return shlex.join([sys.executable, "-c", textwrap.dedent(source)])


def mock(before="", after=""):
    return python(MOCK.format(before=before, after=after))


def as_lines(values):
    return b"\n".join(it if isinstance(it, bytes) else json.dumps(it).encode() for it in values)


def replying(*replies):
    """A terminal with a reply ready for each request."""
    Path("replies").write_bytes(as_lines(replies) + b"\n")
    return "sh -c 'cat replies; cat >/dev/null'"


def begin(*arguments, **options):
    options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment()}
    return subprocess.Popen([*SAVESCUM, *arguments], text=True, **options)


def finish(process):
    with process:
        output, errors = process.communicate()
    return process.returncode, output, errors


def ascend(*arguments):
    return finish(begin("ascend", "--json", *arguments))


def ours(seed=1):
    return shlex.join([*SAVESCUM, "terminal", "kept.json", "--seed", str(seed)])


@contextlib.contextmanager
def leaving_no_process():
    """Whoever opens the FIFO `alive` to write must have ended by the close of the block."""
    os.mkfifo("alive")
    with os.fdopen(os.open("alive", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as alive:
        yield
        assert select.select([alive], [], [], 30)[0], "a process still holds the FIFO"
        assert alive.read() == b""


@pytest.mark.parametrize(
    "game",
    [
        ("--until", "outfit"),
        ("--until", "wishes", "--rng", "tempered", "--character", "pri-elf-cha-mal"),
    ],
)
def test_a_terminal_gets_the_same_keys_as_the_engine(game):
    status, output, errors = ascend(*game, "--terminal", ours(seed=2))
    assert (status, errors) == (0, "")
    assert ascend(*game, "--sight", "screen", "--seed", "2", "--out", "own.json")[0] == 0
    kept, result = Run.load("kept.json"), json.loads(output)
    assert kept == Run.load("own.json")
    assert (result["seed"], result["file"], result["rng_digest"]) == (None, None, None)
    assert (result["reached"], result["keys"]) == (True, len(kept.keys))


def test_frames_are_forgotten():
    tally = "print(len(frames), file=log, flush=True)"
    terminal = mock("log = log if count else open('held', 'w')", tally)
    assert ascend("--until", "bell", "--terminal", terminal)[0] == 0
    held = list(map(int, Path("held").read_text().split()))
    assert len(held) > 3 * 500 > 3 * max(held)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"Welcome!", "sent 'Welcome!', not a JSON object"),
        (b"", "sent '', not a JSON object"),
        (b"\xff\xfe", "not a JSON object"),
        ([1], "not a JSON object"),
        pytest.param(b'{"x":' + b"[" * 60_000, "not a JSON object", id="nested"),
        pytest.param(b" " * 70_000 + b"{}", "a line of over 65,536 bytes", id="huge"),
        ({"error": "no such game"}, "refused: no such game"),
        ({"error": 404}, "refused: 404"),
        ({}, "bad frame: .*missing required field `id`"),
        (BLANK | {"id": "0"}, r"bad frame: .*\$\.id"),
        (BLANK | {"rows": [" " * 80] * 23}, r"bad frame: .*\$\.rows"),
        (BLANK | {"rows": [" " * 81] * 24}, r"bad frame: .*\$\.rows\[0\]"),
        (BLANK | {"rows": ["\u2500" * 80] * 24}, r"rows must be Latin-1, not '\\u2500'"),
        (BLANK | {"colors": "00"}, r"bad frame: .*\$\.colors"),
        (BLANK | {"colors": "00  " * 960}, "colors must be hex digits"),
        (BLANK | {"colors": "\xe9" * 3840}, "colors must be hex digits"),
        (BLANK | {"cursor": [-1, 0]}, r"bad frame: .*\$\.cursor"),
        (BLANK | {"over": None}, r"bad frame: .*\$\.over"),
    ],
)
def test_a_reply_that_is_no_frame_is_named(reply, cause):
    with pytest.raises(TerminalError, match=cause), RemoteTerminal(replying(reply)) as terminal:
        terminal.start(VALKYRIE, "stock", ())


def test_an_id_cannot_be_given_twice():
    with RemoteTerminal(replying(BLANK, BLANK)) as terminal:
        first = terminal.start(VALKYRIE, "stock", ())
        with pytest.raises(TerminalError, match="two frames the id 0"):
            terminal.press(first, "s")


@pytest.mark.parametrize(
    ("reply", "cause"), [({"error": "disk full"}, "refused: disk full"), (BLANK, "in place of {}")]
)
def test_keep_must_be_confirmed(reply, cause):
    with RemoteTerminal(replying(BLANK, reply)) as terminal:
        first = terminal.start(VALKYRIE, "stock", ())
        with pytest.raises(TerminalError, match=cause):
            terminal.keep(first)


@pytest.mark.parametrize(
    ("script", "options", "cause"),
    [
        ("sleep 600", (), "no reply in 0.3 s"),
        ("printf {; sleep 600", (), "no reply in 0.3 s"),
        ("sleep 600", ("more than a pipe holds" * 10_000,), "no reply in 0.3 s"),
        ("exec >&-; sleep 600", (), "closed its standard output"),
        ("exec <&-; sleep 600", ("more than a pipe holds" * 10_000,), "closed its standard input"),
    ],
    ids=["silent", "half a line", "deaf", "no output", "no input"],
)
def test_a_terminal_that_lingers_is_killed_with_its_children(monkeypatch, script, options, cause):
    monkeypatch.setattr(pipe, "_SECONDS_TO_EXIT", 0.1)
    os.mkfifo("ready")
    command = shlex.join(["sh", "-c", f"exec 3>alive; echo >ready; {script}; true"])
    patience = 0.3 if "reply" in cause else 60
    with leaving_no_process(), RemoteTerminal(command, patience) as terminal:
        Path("ready").read_text()
        with pytest.raises(TerminalError, match=cause):
            terminal.start(VALKYRIE, "stock", options)


@pytest.mark.parametrize(
    ("terminal", "status", "cause"),
    [
        ("./nowhere", 2, "cannot run the terminal './nowhere': No such file"),
        ("'open", 2, "--terminal needs a command"),
        ("", 2, "--terminal needs a command"),
        ("sh -c 'echo one >&2; echo two >&2; exit 3'", 1, "has gone: exit code 3: two"),
        (mock("if count == 50: os.kill(os.getpid(), 9)"), 1, "has gone: signal 9"),
        (mock(after=r"if count == 50: reply = {'error': 'a\nb'}"), 1, "refused: a"),
        (mock(after=BLANKED), 1, "no status lines"),
        (mock(after=NOISE), 1, "no status lines"),
        (mock("request['keys'] = ''"), 1, "Ctrl-X shows no attributes"),
        (mock(after="reply['over'] = True"), 1, "over as soon as it starts"),
        (mock("if not count: request['start']['options'] = []"), 1, "ignored the option `time`"),
        (
            mock("if not count: request['start']['character'] = 'val-hum-law-fem'"),
            1,
            "asked for val-dwa-law-fem, and shows a lawful human valkyrie",
        ),
        (mock(after=f"if count > 2 and reply: {BLANKED}"), 1, "does not go back"),
        (mock(after=f"if count > 50 and reply: {NOISE}"), 1, "does not go back"),
        (
            mock("if count > 50 and 'from' in request: request['keys'] = ''"),
            1,
            "does not go back",
        ),
        (mock(after="if count > 50 and reply: reply['over'] = True"), 1, "does not go back"),
        (mock("if 'from' in request: request['from'] = max(frames)"), 1, "does not go back"),
    ],
    ids=[
        "missing", "unquoted", "empty", "exits", "dies", "refuses", "blank", "noise", "frozen",
        "over", "no options", "another hero", "goes blank", "goes noisy", "freezes", "ends",
        "no rewind",
    ],
)  # fmt: skip
def test_a_bad_terminal_gets_one_line(terminal, status, cause):
    code, output, errors = ascend("--terminal", terminal)
    assert (code, output, errors.count("\n")) == (status, "", 1)
    assert cause in errors


def test_each_character_is_told_from_every_other():
    # Under a full moon on Friday the 13th, the opening has the most to say.
    for character in CHARACTERS:
        game = EngineRewindable(Run(character=character, seed=1, options=OPTIONS, clock=971438400))
        accepted = []
        for asked in CHARACTERS:
            with contextlib.suppress(TerminalError):
                check_opening(game, game.first, asked)
                accepted.append(asked)
        assert accepted == [character]


@pytest.mark.parametrize(
    ("before", "limit", "stopped"),
    [
        ("", "0.001", "out of time"),
        # As a tty does it: to the whole of the foreground process group.
        ("if count == 300: os.killpg(os.getppid(), signal.SIGINT)", "600", "interrupted"),
    ],
)
def test_the_furthest_timeline_is_kept_when_the_search_stops(before, limit, stopped):
    arguments = ("ascend", "--json", "--time-limit", limit, "--terminal", mock(before))
    status, output, errors = finish(begin(*arguments, process_group=0))
    result, kept = json.loads(output), Run.load("kept.json")
    assert (status, errors, result["stopped"]) == (1, "", stopped)
    assert (result["keys"], result["turns"]) == (
        len(kept.keys),
        Game.from_run(kept).state.hero.turn,
    )


@pytest.mark.parametrize(
    ("count", "sign", "status", "complaint"),
    [(0, "SIGINT", 130, ""), (50, "SIGINT", 1, "no reply in 2 s"), (50, "SIGKILL", -9, "")],
)
def test_a_stalled_terminal_does_not_outlive_the_search(count, sign, status, complaint):
    stall = f"alive = open('alive', 'w'); os.kill(os.getppid(), signal.{sign}); time.sleep(600)"
    with leaving_no_process():
        code, _, errors = ascend("--terminal", mock(f"if count == {count}: {stall}"))
    assert (code, errors.strip().count("\n")) == (status, 0)
    assert complaint in errors


@pytest.mark.parametrize(
    "option",
    [
        "--seed 1", "--clock 5", "--from run.json", "--out run.json", "--tree tree.json",
        "--sight memory", "--workers 2", "--kit classic",
    ],
)  # fmt: skip
def test_options_that_need_the_game_itself_are_refused(option):
    status, _, errors = ascend("--terminal", "touch started", *option.split())
    assert (status, errors.count("\n")) == (2, 1)
    assert f"--terminal cannot be used with {option.split()[0]}" in errors
    assert list(Path().iterdir()) == []


def served(*requests, path="kept.json"):
    replies = io.BytesIO()
    server.Server(path, SEED, DEFAULT_CLOCK).serve(io.BytesIO(as_lines(requests)), replies)
    assert str(SEED).encode() not in replies.getvalue()
    return list(map(json.loads, replies.getvalue().splitlines()))


def start(**changes):
    return {"start": START["start"] | changes}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"from": 0, "keys": "s"}, "send `start` once"),
        ({"keep": 0}, "send `start` once"),
        ({"start": {}}, "missing required field `character`"),
        (start(seed=1), "unknown field `seed`"),
        (start(character="elf valkyrie"), "NetHack has no character"),
        (start(rng="loaded"), "rng"),
        (start(options=["playmode:debug"]), "debug mode is not offered"),
        (start(options=["name:wizard"]), "not allowed"),
        (start(options=["pettype:yak"]), "NetHack refused"),
    ],
)
def test_the_server_can_start_after_a_bad_start(bad, cause):
    refusal, frame = served(bad, START)
    assert cause in refusal["error"]
    assert frame["rows"] == Game(VALKYRIE, SEED, options=OPTIONS).screen


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"hello", "malformed"),
        # msgspec's words for these two differ between its versions.
        (b'{"from": 0, "keys": "\xff"}', ""),
        (b'{"from": 0, "keys": "\\ud800s"}', ""),
        pytest.param(b"[" * 900, "Expected `object`", id="nested"),
        pytest.param(b"s" * 5000, "shorter than 2,000 bytes", id="huge"),
        pytest.param(b" " * 2000 + b"{}", "shorter than 2,000 bytes", id="huge and blank"),
        ({"x" * 1500: 0}, "unknown field"),
        ({}, "send `start` once"),
        (START, "send `start` once"),
        ({"from": 0}, "`from` with `keys`"),
        ({"from": 0, "keys": "s", "keep": 0}, "`from` with `keys`"),
        ({"from": True, "keys": "s"}, "$.from"),
        ({"from": 7, "keys": "s"}, "no frame 7"),
        ({"from": 0, "keys": "s\u2500"}, r"U+00FF, not '\u2500'"),
        ({"forget": [0, 7]}, "no frame 7"),
        ({"keep": -1}, "no frame -1"),
    ],
)
def test_the_server_carries_on_after_a_bad_request(monkeypatch, bad, cause):
    monkeypatch.setattr(server, "LONGEST_REQUEST", 2000)
    _, refusal, frame, kept = served(START, bad, {"from": 0, "keys": ESC + "s"}, {"keep": 1})
    assert list(refusal) == ["error"]
    assert cause in refusal["error"]
    assert len(refusal["error"]) <= 400
    assert (frame["id"], kept, Run.load("kept.json").keys) == (1, {}, ESC + "s")


def test_the_server_forgets_and_shows_the_end_of_a_game():
    quits, later = {"from": 0, "keys": ESC + "#quit\ny" + ESC * 9}, {"from": 1, "keys": "s"}
    _, end, still, forgot, gone = served(START, quits, later, {"forget": [1, 1]}, later)
    assert (end["over"], still) == (True, end | {"id": 2})
    assert (forgot, gone) == ({}, {"error": "there is no frame 1"})


def test_the_server_carries_on_if_the_run_cannot_be_written():
    _, refusal, frame = served(START, {"keep": 0}, {"from": 0, "keys": "s"}, path="gone/kept.json")
    assert "No such file" in refusal["error"]
    assert frame["id"] == 1


def serve(path, typed):
    with begin("terminal", path, "--seed", str(SEED), stdin=subprocess.PIPE) as process:
        output, errors = process.communicate(typed)
    return process.returncode, output, errors


def test_the_server_takes_requests_as_people_type_them():
    typed = f'\n{json.dumps(START)}\r\n \r\n  {{ "keys": "\\u001b", "from": 0 }} \r\n{{"keep": 1}}'
    status, output, errors = serve("kept.json", typed)
    assert (status, errors) == (0, "")
    assert [json.loads(line).get("id") for line in output.splitlines()] == [0, 1, None]
    assert Run.load("kept.json") == Run(character=VALKYRIE, seed=SEED, options=OPTIONS, keys=ESC)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("kept.json", 1, "the input ended before a timeline was kept"),
        ("gone/kept.json", 2, "there is no folder"),
        ("/dev/stdout", 2, "it holds the seed"),
    ],
)
def test_the_server_says_why_it_saved_nothing(path, status, cause):
    code, _, errors = serve(path, json.dumps(START))
    assert (code, errors.count("\n"), list(Path().iterdir())) == (status, 1, [])
    assert cause in errors

"""Real bots in real games: what they see, and each way that a game can end."""

import dataclasses
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bots import SENSITIVE, typing, write_bot
from clusters import is_alive, wait_until

import savescum.runs.check
from savescum import Game
from savescum.arena import games
from savescum.arena.bots import Bot, find_folder
from savescum.arena.records import Ending, Limits
from savescum.arena.suites import Deal, Protocol
from savescum.runs.run import DEFAULT_CLOCK
from savescum.support.executor import open_executor, run_all

DEAL = Deal(3, "val-dwa-law-fem")
SHORT = Protocol(60)
AUTOASCEND = os.environ.get("SAVESCUM_AUTOASCEND")
AUTOASCEND_PYTHON = os.environ.get("SAVESCUM_AUTOASCEND_PYTHON")
OTHER_PYTHON = os.environ.get("SAVESCUM_OTHER_PYTHON")


@pytest.fixture(scope="module")
def call():
    with open_executor(1) as executor:

        def run(function, argument):
            (done,) = run_all(executor, function, [argument])
            assert done.failure is None
            return done.result

        yield run


@pytest.fixture
def play(call):
    def run(folder, protocol=SHORT, python=None, deal=DEAL, **limits):
        played, run, log = call(
            games.play, games.Match(Bot.load(folder, python), deal, protocol, Limits(**limits))
        )
        assert call(games.check, games.Claim(played, run, protocol)) == (None, played.steps)
        return played, run, log

    return run


def assert_same_as_in_plain_nle(play, folder, actions, scratch, python=None):
    played, run, _ = play(folder, Protocol(actions), python)
    preload = next(Path(savescum.runs.check.__file__).parent.glob("_outside*.so"))
    numbers = DEAL.seed, games.bot_seed(DEAL.seed), DEFAULT_CLOCK, actions
    script = Path(__file__).with_name("plain_arena.py")
    variables = {
        "LD_PRELOAD": f"./{preload.name}",
        "TZ": "UTC0",
        "PYTHONHASHSEED": "0",
        "TMPDIR": str(scratch),
    }
    output = subprocess.check_output(
        [python or sys.executable, script, folder, DEAL.character, *map(str, numbers)],
        cwd=preload.parent,
        env=os.environ | variables,
    )
    plain = json.loads(output.splitlines()[-1])
    assert played.actions == len(plain["keys"]) > 200
    assert run.keys.strip(" ") == plain["keys"].strip(" ")
    assert (played.ending is Ending.DIED) == plain["over"]
    return played


def test_a_bot_sees_and_does_what_it_would_in_plain_nle(play, tmp_path):
    played = assert_same_as_in_plain_nle(play, write_bot(tmp_path, SENSITIVE), 20_000, tmp_path)
    assert played.ending is Ending.DIED


def test_a_worker_gets_its_cores_back_after_a_quick_bot(play, call, tmp_path):
    play(write_bot(tmp_path, "return KEYS['\\x1b']"), Protocol(2000))
    assert call(os.sched_getaffinity, 0) == os.sched_getaffinity(0)


@pytest.mark.skipif(not AUTOASCEND, reason="scripts/test-optional runs it")
def test_autoascend_makes_the_same_moves_as_in_plain_nle(play, tmp_path):
    played = assert_same_as_in_plain_nle(play, AUTOASCEND, 10_000, tmp_path, AUTOASCEND_PYTHON)
    assert played.experience > 1


@pytest.mark.skipif(not OTHER_PYTHON, reason="scripts/test-optional runs it")
def test_another_python_needs_only_numpy(play, tmp_path):
    (tmp_path / "bot.py").write_text(
        "class make_agent:\n reset = print\n def act(self, seen): return seen['blstats'][20] % 8"
    )
    played, run, _ = play(tmp_path, python=OTHER_PYTHON)
    assert (played, run) == play(tmp_path)[:2]
    assert played.actions == SHORT.actions


def test_the_measures_are_those_of_the_game(play, call, tmp_path):
    played, run, _ = play("scripted", Protocol(1500))
    hero = Game.from_run(run).state.hero
    assert played.ending in (Ending.OUT_OF_ACTIONS, Ending.DIED)
    assert played.turns == pytest.approx(hero.turn, abs=2)
    assert played.depth >= hero.depth
    assert played.experience >= hero.experience_level
    assert played.turns > 200
    assert played.score > 0
    assert play(find_folder("Scripted"), Protocol(1500))[:2] == (played, run)


def test_the_built_in_bot_holds_all_of_its_players_source(tmp_path):
    Bot.load("scripted").unpack(tmp_path)
    listing = (
        "import bot, sys; print(*(m.__file__ for n, m in sys.modules.items() if 'savescum' in n))"
    )
    used = subprocess.check_output([sys.executable, "-c", listing], cwd=tmp_path, text=True).split()
    assert str(tmp_path / "player/savescum/fair/policy/meals.py") in used
    assert all(path.startswith(str(tmp_path)) for path in used)
    subprocess.run([sys.executable, "-m", "savescum", "--version"], cwd=tmp_path, check=True)


def test_an_edit_of_the_policy_changes_the_bots_digest_and_its_play(play, tmp_path):
    Bot.load("scripted").unpack(tmp_path / "mine")
    assert Bot.load(tmp_path / "mine").digest == Bot.load("scripted").digest
    rules = tmp_path / "mine/player/savescum/fair/policy/survival.py"
    rules.write_text(rules.read_text().replace('now.settings["most_turns"]', "20"))
    assert Bot.load(tmp_path / "mine").digest != Bot.load("scripted").digest
    played, _, log = play(tmp_path / "mine", Protocol(1500))
    assert played.ending is Ending.QUIT
    assert b": explore 15\n    " in log
    assert log.endswith(b": quit\n")


def test_a_fault_in_a_copy_of_the_built_in_bot_is_a_crash(play, tmp_path):
    source = shutil.copytree(find_folder("scripted"), tmp_path / "mine") / "bot.py"
    source.write_text(source.read_text().replace("STRATEGIST.decide(pilot)", "1 / 0"))
    played = play(source.parent)[0]
    assert played.ending is Ending.CRASHED
    assert "ZeroDivisionError" in played.detail


LOSES_A_THREAD = """
class Driver:
    thread_error = property(lambda self: self.trace)
    trace = None
def work(inbox, driver=None):
    inbox.get()
    if driver:
        driver.trace = "RuntimeError: cyclic panic"
"""


@pytest.mark.parametrize(
    ("fault", "ending", "detail"),
    [
        ("raise KeyError(7)", "crashed", "KeyError: 7 (bot.py:"),
        ("raise ValueError('a\\nb' + 'c' * 10**6)", "crashed", "ValueError: a (bot.py:"),
        ("sys.exit(3)", "crashed", "SystemExit: 3"),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "crashed", "signal 11"),
        ("os._exit(4) if os.fork() else signal.pause()", "crashed", "exit code 4"),
        ("os.kill(os.getppid(), 9); signal.pause()", "crashed", "signal 9"),
        ("input()", "crashed", "EOFError"),
        ("bytearray(2**30)", "out-of-memory", "more than 512 MiB"),
        ("return 121", "bad-action", "121 is not an index from 0 to 120"),
        ("return -1", "bad-action", "-1"),
        ("return True", "bad-action", "True"),
        ("return None", "bad-action", "None"),
        ("return 1.0", "bad-action", "1.0"),
        ("while True: print('x' * 10**6)", "flooded", "64 MiB"),
        ("threading.Thread(target=lambda: 1 / 0).start(); signal.pause()", "lost-thread", "Zero"),
    ],
)
def test_a_faulty_bot_costs_one_game(play, tmp_path, fault, ending, detail):
    bot = write_bot(tmp_path, f"if self.step == 4:\n    {fault}\nreturn KEYS['s']")
    played, run, _ = play(bot, megabytes=512)
    assert (played.ending, played.actions, played.points) == (ending, 3, -1)
    assert detail in played.detail
    assert run.keys.endswith("sss")


@pytest.mark.parametrize(
    ("driver", "detail"), [("None", "no thread is left"), ("Driver()", "cyclic panic")]
)
def test_a_thread_that_ends_quietly_is_noticed(play, tmp_path, driver, detail):
    bot = write_bot(tmp_path, "self.inbox.put(0); queue.Queue().get()", LOSES_A_THREAD)
    start = f"self.inbox, self.driver = queue.Queue(), {driver}; "
    start += "threading.Thread(target=work, args=[self.inbox, self.driver]).start(); self.step = 0"
    (bot / "bot.py").write_text((bot / "bot.py").read_text().replace("self.step = 0", start))
    played, _, _ = play(bot)
    assert played.ending is Ending.LOST_THREAD
    assert detail in played.detail


@pytest.mark.parametrize("limit", ["action_seconds", "game_seconds"])
def test_a_hang_is_cut_short(play, tmp_path, limit):
    bot = write_bot(tmp_path, "return signal.pause() if self.step > 1 else 0")
    played, _, _ = play(bot, **{limit: 0.2})
    assert played.ending is Ending.TIMED_OUT
    assert ("game" in played.detail) == (limit == "game_seconds")


def test_output_is_kept_and_a_bot_leaves_nothing_behind(play, tmp_path):
    act = """
        if self.step == 1:
            assert not os.path.exists("note")
            open("note", "w").close()
            print(os.fork() or signal.pause())
        return KEYS["s"]
    """
    bot = write_bot(tmp_path, act, close="print('closed', file=sys.stderr); 1 / 0")
    for _ in range(2):
        played, _, log = play(bot)
        helper, closed = log.split()
        assert (played.ending, played.printed, closed) == ("out-of-actions", len(log), b"closed")
        wait_until(lambda: not is_alive(int(helper)))  # noqa: B023
    assert not (bot / "note").exists()


def test_a_game_that_is_cut_off_is_left_unfinished(play, tmp_path):
    played, run, _ = play(
        write_bot(tmp_path, "return KEYS['s' if self.step < 3 else '\\x1b']"), Protocol(99, 20)
    )
    assert (played.ending, played.actions) == (Ending.STALLED, 22)
    assert not savescum.runs.check.verify(run).over


@pytest.mark.parametrize(
    ("keys", "ending"), [("sss", Ending.QUIT), ("#exploremode\r y", Ending.CHEATED)]
)
def test_quitting_and_explore_mode(play, tmp_path, keys, ending):
    assert play(write_bot(tmp_path, typing(keys)))[0].ending is ending


@pytest.mark.parametrize("entry", ["bot.py", "submission_config.py"])
def test_a_batched_agent_of_the_challenge(play, tmp_path, entry):
    (tmp_path / entry).write_text("""
import numpy as np
class Agent:
    def __init__(self, num_envs=1, num_actions=121):
        assert (num_envs, num_actions) == (1, 121)
        self.total = 0
    def batched_step(self, observations, rewards, dones, infos):
        assert (len(observations), dones, infos) == (1, [False], [{}])
        self.total += rewards[0]
        assert self.total == observations[0]["blstats"][9]
        return np.random.choice([*range(16), 19, 61], size=1)
make_agent = Agent
class SubmissionConfig:
    AGENT = Agent
""")
    played, _, _ = play(tmp_path, Protocol(1500))
    assert played.score > 0
    assert played.ending in (Ending.OUT_OF_ACTIONS, Ending.DIED)


@pytest.mark.parametrize(
    ("entry", "methods", "key"),
    [
        ("submission_config.py", "act = reset = lambda *_: 0", "l"),
        ("bot.py", "act = lambda *_: 0", "l"),
        ("bot.py", "act = reset = lambda *_: 0", "k"),
    ],
)
def test_a_batched_agent_may_have_an_act_of_its_own(play, tmp_path, entry, methods, key):
    (tmp_path / entry).write_text(f"""
class make_agent:
    def __init__(self, *_): pass
    def batched_step(self, *_): return [1]
    {methods}
class SubmissionConfig:
    AGENT = make_agent
""")
    played, run, _ = play(tmp_path, Protocol(3))
    assert (played.ending, run.keys[-3:]) == (Ending.OUT_OF_ACTIONS, key * 3)


def test_a_replay_finds_any_false_claim(play, call, tmp_path):
    played, run, _ = play(write_bot(tmp_path, SENSITIVE))
    lies = {"depth": 9, "experience": 9, "score": 999, "turns": 999, "ending": Ending.ASCENDED}
    for name, value in lies.items():
        claim = games.Claim(dataclasses.replace(played, **{name: value}), run, SHORT)
        assert name in call(games.check, claim)[0]
    for other in (
        run.replace(seed=4),
        run.replace(keys=run.keys + "s"),
        run.replace(options=["playmode:debug"]),
    ):
        assert "not of this game" in call(games.check, games.Claim(played, other, SHORT))[0]

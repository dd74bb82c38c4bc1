"""`savescum shrink` and `savescum diagnose`."""

import json
import random

import pytest
from commands import savescum
from games import DEBUG, ESC, PANIC, QUIET

from savescum import Game, Run
from savescum.hunt import shrink
from savescum.hunt.examine import examine
from savescum.hunt.plain import standing_of
from savescum.hunt.properties import Properties
from savescum.verify import verify

NO_LIMIT = ("--time-limit", 3000)
HARMLESS = (
    "s",
    "h",
    "j",
    "k",
    "l",
    ":",
    "i" + ESC,
    "\\" + ESC,
    ";hh.",
    "2s",
    "E-x\n",
    "\x18" + ESC,
)


def padded(game, parts, seed):
    """Play the parts in order, among some 300 keys of other things."""
    dice = random.Random(seed)
    for number, part in enumerate(parts, 1):
        while len(game.to_run().keys) < 280 * number // len(parts):
            before = game.snapshot()
            game.press(dice.choice(HARMLESS) + ESC * dice.randint(1, 2))
            if game.state.hero.hit_points < game.state.hero.max_hit_points:
                game.restore(before)
        game.press(ESC * 2 + part)
    return game.to_run()


def shrunk(capsys, tmp_path, run, *flags):
    run.save(tmp_path / "long.json")
    arguments = tmp_path / "long.json", "--out", tmp_path / "short.json", "--json", *NO_LIMIT
    status, out, _ = savescum(capsys, "shrink", *arguments, *flags)
    short = Run.load(tmp_path / "short.json")
    assert (status, json.loads(out)["keys"]) == (0, len(short.keys))
    assert short.replace(keys="", reseed=()) == run.replace(keys="", reseed=())
    return short


@pytest.mark.parametrize("rng", ["stock", "tempered", "sealed"])
def test_a_panic_among_300_keys(rng, capsys, tmp_path):
    run = padded(Game(seed=3, rng=rng, options=DEBUG), [PANIC + ESC * 20], seed=1)
    short = shrunk(capsys, tmp_path, run)
    assert len(short.keys) < len(PANIC) + 1
    assert verify(short).panic == "Crash test."


@pytest.mark.parametrize("rng", ["stock", "tempered", "sealed"])
def test_luck_and_letters_are_repaired(rng, capsys, tmp_path):
    """The fault needs a certain item on the floor, and then an unlucky kick."""
    (tmp_path / "mine.py").write_text(
        "from savescum.state import Trouble\n"
        "def always_fine(state):\n"
        "    hurt = state.hero.troubles & Trouble.WOUNDED_LEGS\n"
        "    return not hurt or any(item.name == 'dagger' for item in state.inventory)\n"
    )
    mine = Properties.load(str(tmp_path / "mine.py"))
    game = Game(seed=3, rng=rng, options=(*QUIET, "!autopickup"))
    run = padded(game, ["#adjust\nbz", "dz"], seed=2)
    run = run.replace(keys=run.keys + "".join(f"\x04{way}{ESC}" for way in "hjkl" * 5))
    short = shrunk(capsys, tmp_path, run, "--properties", tmp_path / "mine.py")
    assert len(short.keys) <= 8
    assert examine(short, mine).fault.template == "always_fine"


@pytest.mark.parametrize(
    ("rng", "options"),
    [("stock", ()), ("tempered", ("number_pad:1",)), ("sealed", ("!legacy",))],
)
def test_a_panic_amid_random_keys(rng, options, capsys, tmp_path):
    for seed in range(50):
        before, after = (random.Random(seed + n).randbytes(143).decode("latin-1") for n in (0, 50))
        keys = (before + ESC * 5 + PANIC + after).replace("\0", "s")
        run = Game(seed=seed, rng=rng, options=("playmode:debug", *options)).to_run()
        run = run.replace(keys=keys)
        if failure := examine(run, Properties()):
            break
    assert failure.fault.message == "Crash test."
    short = shrunk(capsys, tmp_path, run)
    assert len(short.keys) <= len(PANIC)
    assert verify(short).panic == "Crash test."


def test_plain_nle_is_not_asked_about_the_long_run_if_it_shows_the_short_one(
    capsys, tmp_path, monkeypatch
):
    """For a hang, that question alone would use up the time limit."""
    asked = []
    monkeypatch.setattr(shrink, "standing_of", lambda it: asked.append(it.run) or standing_of(it))
    run = Run(character="val-dwa-law-fem", seed=3, options=DEBUG, keys=ESC + "sss" + PANIC)
    assert [shrunk(capsys, tmp_path, run)] == asked


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def always_x(state):\n    raise SystemExit(0)", "line 2: SystemExit"),
        ("async def always_x(state):\n    return False", "always_x must be a plain function"),
        ("def sometimes_x(state):\n    yield False", "sometimes_x must be a plain function"),
    ],
)
def test_a_property_that_gives_no_answer_is_bad_input(source, cause, capsys, tmp_path):
    (mine := tmp_path / "mine.py").write_text(source)
    Run(character="val-dwa-law-fem", seed=3, keys=ESC * 3).save(run := tmp_path / "run.json")
    status, _, error = savescum(capsys, "diagnose", run, "--properties", mine)
    assert status == 2
    assert cause in error


def test_reseeds_that_the_fault_does_not_need_are_dropped(capsys, tmp_path):
    keys = ESC + "s" * 5 + PANIC
    run = Run(character="val-dwa-law-fem", seed=3, options=DEBUG, keys=keys, reseed=[(3, 9)])
    assert shrunk(capsys, tmp_path, run).reseed == ()


def test_a_run_with_no_fault(capsys, tmp_path):
    Game(seed=1).to_run().save(run := tmp_path / "run.json")
    assert savescum(capsys, "diagnose", run) == (0, f"{run}: no fault\n", "")
    status, _, error = savescum(capsys, "shrink", run, "--out", tmp_path / "short.json")
    assert (status, error.count("\n")) == (2, 1)
    assert "no fault" in error
    assert not (tmp_path / "short.json").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out run.json", "a file of its own"),
        ("--out no/such.json", "no folder"),
        ("--out x.json --time-limit nan", "finite"),
        ("--out x.json --properties none.py", "none.py: cannot be read"),
    ],
)
def test_bad_arguments(flags, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Run(character="val-dwa-law-fem", seed=3, options=DEBUG, keys=ESC + PANIC).save("run.json")
    status, _, error = savescum(capsys, "shrink", "run.json", *flags.split())
    assert status == 2
    assert cause in error

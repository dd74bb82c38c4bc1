"""Odds on the real game, against NetHack's source and against scipy."""

import doctest
import json
from fractions import Fraction

import pytest
from commands import savescum
from faults import planted
from games import DEATH, ESC, SAMPLES, debug_game
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from savescum import Game, InputError, Outcome, Run
from savescum.hunt import odds_tally
from savescum.odds import Rate, measure
from savescum.state import Trouble

WISH = "For what do you wish"
# One roll of a six-sided die in 16 is made a 6, which raises a throne's 1/3 to 3/8.
LOADED = """
int (*real)(int);
int planted(int sides) { return sides == 6 && real(16) == 1 ? 6 : real(sides); }
"""


def on_a(furniture, **arguments):
    game = debug_game(**arguments)
    game.press(f"\x17{furniture}\n{ESC}")
    return game


@pytest.fixture
def odds(capsys, tmp_path):
    def run(start, keys, *flags):
        (start.to_run() if isinstance(start, Game) else start).save(tmp_path / "run.json")
        status, out, err = savescum(capsys, "odds", tmp_path / "run.json", "--keys", keys, *flags)
        return status, json.loads(out) if out and "--json" in flags else out + err

    return run


def assert_chance(result, chance, rival):
    """The trials fit the chance, and are enough to rule out one near it."""
    status, report = result
    assert (status, report["mismatch"]) == (0, False)
    assert report["low"] < report["rate"] < report["high"]
    assert report["p_value"] == pytest.approx(
        binomtest(report["hits"], report["trials"], chance).pvalue
    )
    assert Rate(report["hits"], report["trials"]).p_value(rival) < 0.001


@pytest.mark.parametrize("rng", ["stock", "tempered", "sealed"])
def test_a_wish_from_a_throne(odds, rng):
    # sit.c: dosit. rnd(6) > 4, then one case of 13.
    flags = "--message", WISH, "--expect", "1/39", "--trials", 20_000, "--json"
    assert_chance(odds(on_a("throne", rng=rng), r"#sit\n", *flags), 1 / 39, rival=1 / 30)


def test_a_wish_from_a_fountain(odds):
    # fountain.c: drinkfountain, dowaterdemon. One fate of 30, then rnd(100) > 80 + the depth.
    flags = "--message", "grants you a wish", "--expect", "19/3000", "--trials", 50_000, "--json"
    assert_chance(odds(on_a("fountain"), "qy", *flags), 19 / 3000, rival=25 / 3000)


def test_a_vorpal_beheading(odds):
    # artifact.c: artifact_hit. The roll to hit, rnd(20), is a 1.
    game = debug_game(character="val-hum-neu-fem")
    game.press(f"\x17Vorpal Blade\n{ESC}we{ESC}\x07jackal\n{ESC}")
    (x, y), (to_x, to_y) = game.state.hero.position, game.state.monsters[0].position
    direction = ["yku", "h.l", "bjn"][to_y - y + 1][to_x - x + 1]
    flags = "--message", "beheads|decapitates", "--expect", "5%", "--trials", 20_000, "--json"
    assert_chance(odds(game, f"F{direction}", *flags), 1 / 20, rival=1 / 16)


def test_a_planted_bias_is_caught(odds, tmp_path):
    flags = "--message", "out of place", "--expect", "2/3"
    game = on_a("throne")
    assert odds(game, "#sit<enter>", *flags)[0] == 0
    with planted("rnd", LOADED, tmp_path):
        status, text = odds(game, "#sit<enter>", *flags)
    assert status == 1
    assert "A mismatch with 66.7%" in text


def test_the_table_holds_every_trial(odds):
    game = on_a("throne")
    report = odds(game, "#sit\n", "--trials", 2000, "--json")[1]
    counts = [row["hits"] for row in report["outcomes"]]
    assert (sum(counts), counts) == (2000, sorted(counts, reverse=True))
    assert report["outcomes"][0]["messages"][-1] == "You feel somehow out of place..."
    rows = odds(game, "#sit\n", "--trials", 2000)[1].splitlines()[1:]
    assert (len(rows), sum(int(row.split()[0].replace(",", "")) for row in rows)) == (21, 2000)


def test_trials_that_end_the_game_still_count(odds):
    report = odds(debug_game(), DEATH, "--message", "You die", "--trials", 20, "--json")[1]
    assert (report["rate"], report["high"]) == (1, 1)
    report = odds(debug_game(), "#panic\nyss", "--message", "no such", "--trials", 20, "--json")[1]
    assert (report["hits"], report["low"], report["endings"]) == (0, 0, {"panicked": 20})


def test_the_saved_trial_replays_in_plain_nle(odds, capsys, tmp_path):
    # A reseed that still waits for its key must not clash with the trial's own.
    start = on_a("throne").to_run()
    start = start.replace(reseed=[(2, 5), (len(start.keys), 6)])
    odds(start, "#sit\n", "--message", WISH, "--trials", 500, "--out", out := tmp_path / "hit.json")
    game = Game.from_run(Run.load(out))
    assert game.state.prompt.question.startswith(WISH)
    verdict = json.loads(savescum(capsys, "verify", "--json", out)[1])
    assert verdict["rng_digest"] == game.rng_digest


def test_ctrl_c_keeps_the_trials_so_far(odds, monkeypatch):
    count = odds_tally.Tally.__call__

    def interrupted(tally, *trial):
        if tally.trials == 30:
            raise KeyboardInterrupt
        count(tally, *trial)

    monkeypatch.setattr(odds_tally.Tally, "__call__", interrupted)
    status, report = odds(debug_game(), "s", "--message", ".", "--json")
    assert (status, report["trials"], report["interrupted"]) == (130, 30, True)


@pytest.mark.parametrize("chance", ["1/4", " 1 / 4 ", "0.25", "25%", "25 %", "1 IN 4", "2.5e-1"])
def test_ways_to_write_a_chance(odds, chance):
    report = odds(debug_game(), "s", "--message", "x", "--trials", 1, "--expect", chance, "--json")
    assert report[1]["expect"] == 0.25


@pytest.mark.parametrize(
    ("keys", "flags", "cause"),
    [
        ("", [], "no keys"),
        ("€", [], "U+20AC"),
        ("s", ["--trials", 0], "trials must be"),
        ("s", ["--seed", -1], "seed must be"),
        ("s", ["--message", "("], "not a regular expression"),
        ("s", ["--expect", "1/2"], "need a --message"),
        ("s", ["--message", "x", "--alpha", "5%"], "needs an --expect"),
        ("s", ["--message", "x", "--expect", "1/2", "--alpha", "0"], "between 0 and 1"),
        *(
            ("s", ["--message", "x", "--expect", chance], "must be a chance")
            for chance in ("39", "1/0", "nan", "often", "", "1/2/3")
        ),
    ],
)
def test_bad_input(odds, keys, flags, cause):
    status, text = odds(debug_game(), keys, *flags)
    assert (status, text.count("\n")) == (2, 1)
    assert cause in text


def test_a_game_that_is_over_is_refused():
    game = debug_game()
    game.press(DEATH)
    assert game.outcome is Outcome.DIED
    with pytest.raises(InputError, match="already over"):
        measure(game, "s", bool)


def test_the_outcome_is_any_function_of_the_state():
    game = on_a("throne")
    before = game.to_run()
    rates = measure(game, b"#sit\n", lambda trial: trial.hero.troubles & Trouble.CONFUSED)
    assert list(rates) == [0, Trouble.CONFUSED]
    confused = rates[Trouble.CONFUSED]  # sit.c: dosit, case 13
    assert confused.p_value(Fraction(1, 39)) > 0.001 > confused.p_value(1 / 26)
    assert rates[Trouble.STONING] == Rate(0, 10_000)
    assert game.to_run() == before


def test_trials_depend_on_the_seed_alone():
    game, other = on_a("throne"), debug_game()

    def meddling(trial):
        other.press(":")
        return trial.messages

    def sample(outcome, seed):
        return measure(game, "#sit\n", outcome, trials=200, seed=seed)

    assert sample(meddling, 1) == sample(lambda it: it.messages, 1) != sample(meddling, 2)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 10**7), st.floats(1e-6, 1 - 1e-6), st.floats(-8, 8))
@example(10, 0.5, 1.3)
@example(9, 0.5, 0)
@example(10**8, 1 / 39, 3)
def test_the_statistics_are_scipys(trials, chance, deviations):
    spread = (trials * chance * (1 - chance)) ** 0.5 + 1
    hits = min(max(round(trials * chance + deviations * spread), 0), trials)
    ours, theirs = Rate(hits, trials), binomtest(hits, trials, chance)
    assert ours.p_value(chance) == pytest.approx(theirs.pvalue, rel=2e-3, abs=0)
    assert (ours.low, ours.high) == pytest.approx(theirs.proportion_ci(method="wilson"))


def test_certainties():
    assert [Rate(hits, 5).p_value(p) for p in (0, 1) for hits in (0, 1, 5)] == [1, 0, 0, 0, 0, 1]
    with pytest.raises(InputError, match="from 0 to 1"):
        Rate(1, 5).p_value(39)


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = SAMPLES.absolute().parent.parent / "docs/odds.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert (failed, attempted > 5) == (0, True)

"""Suites, ratings, and bots as data."""

import math
import random
import statistics

import pytest

from savescum.arena import bots, report
from savescum.arena.bots import Bot
from savescum.arena.records import Ending, Played
from savescum.arena.results import Result, compare
from savescum.arena.suites import Suite
from savescum.errors import InputError
from savescum.nethack.character import CHARACTERS, ROLES
from savescum.support.estimates import student_95


def game(seed=0, **fields):
    usual = {"character": "val-dwa-law-fem", "ending": Ending.DIED, "depth": 1, "replayed": True}
    return Played(seed=seed, **usual | fields)


def result(depths, rerun=None, seed=0, **fields):
    played = tuple(game(seed + n, depth=depth, **fields) for n, depth in enumerate(depths))
    suite = Suite(games=len(played), seed=seed)
    return Result(bot="b", bot_digest="", suite=suite, games=played, rerun=rerun)


def characters(*arguments, **settings):
    return [deal.character for deal in Suite(*arguments, **settings).deals()]


def test_objectives_choose_their_characters():
    assert sorted(characters("all", seed=5)) == sorted(CHARACTERS)
    assert {name[:3] for name in characters("random", games=13, seed=7)} == set(ROLES)
    assert set(characters("random", games=13 * 10)) == set(CHARACTERS)
    assert set(characters("character:val-dwa-law-fem")) == {"val-dwa-law-fem"}
    listed = {name for name in CHARACTERS if "wiz" in name or "dwa" in name}
    assert set(characters("role:wiz,race:dwarf")) == listed
    assert characters("align:cha", games=9)[4:] == characters("align:cha", games=5, seed=4)


def test_the_digest_follows_the_games_and_not_the_spelling():
    assert Suite(" Role:Wizard , ALIGNMENT: lawful,") == Suite("align:law,role:wiz")
    assert Suite("role:val").digest == Suite("character:val-hum,character:val-dwa").digest
    changes = [{}, {"objective": "all"}, {"protocol": "screen"}, {"games": 21}, {"seed": 1}]
    assert len({Suite(**{"games": 20} | change).digest for change in changes}) == len(changes)


@pytest.mark.parametrize(
    "objective",
    ["", "wiz", "role:", "role:elf", "race:wiz", "role:wiz-elf", "random,role:wiz", "all:x",
     "character:orc val"],
)  # fmt: skip
def test_bad_objectives(objective):
    with pytest.raises(InputError):
        Suite(objective)


def test_the_rating_rewards_what_it_says():
    assert game(depth=2, score=99).points == pytest.approx(1.5392 + 2)
    assert game(ending=Ending.ASCENDED).points == 200
    assert game(depth=30, ending=Ending.CRASHED).points < game().points
    assert game(depth=5, ending=Ending.STALLED).points == game(depth=5).points
    uneven = result([1, 2, 3, 9, 9, 9, 20, 30])
    points = [each.points for each in uneven.games]
    expected = 0.75 * statistics.fmean(points) + 0.25 * statistics.fmean(points[:2])
    assert uneven.rating.value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("freedom", "reach"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (10**5, 1.962)]
)
def test_student(freedom, reach):
    assert student_95(freedom) == pytest.approx(reach, abs=1e-3)


def test_pairing_sees_a_small_steady_gain():
    depths = [2, 3, 4, 5, 6, 7, 8, 9] * 2
    better, worse = result([depth + 1 for depth in depths]), result(depths)
    gain = compare(better, worse)
    assert gain.is_above_zero
    assert better.rating.low < worse.rating.high
    assert gain.value == pytest.approx(better.rating.value - worse.rating.value)
    assert compare(worse, better).is_below_zero
    assert compare(result([2]), result([1])).low is None


def test_equal_bots_are_told_apart_about_one_time_in_twenty():
    chance = random.Random(1)

    def sample():
        return result([math.ceil(chance.expovariate(1 / 4)) for _ in range(20)])

    differences = [compare(sample(), sample()) for _ in range(600)]
    assert 12 <= sum(each.is_above_zero or each.is_below_zero for each in differences) <= 45


def test_an_interval_holds_only_what_can_be():
    played = (game(0), game(1, ending=Ending.ASCENDED, depth=50, experience=30, score=9, turns=9))
    uneven = Result(bot="b", bot_digest="", suite=Suite(games=2), games=played)

    def intervals(lines):
        rows = [line.replace(",", "").split() for line in lines if " to " in line]
        return {row[0]: (float(row[-3]), float(row[-1])) for row in rows}

    means = intervals(report.lines(uneven))
    lowest = {"rating": -1, "progress": 0, "score": 0, "depth": 1, "experience": 1, "turns": 1}
    assert {name: low for name, (low, _) in means.items()} == lowest
    assert (means["progress"][1], means["experience"][1], uneven.rating.low) == (100, 30, -1)
    differences = intervals(report.comparison_lines(uneven, result([1, 1])))
    assert differences["progress"] == (-100, 100)
    assert differences["rating"][0] < -1
    assert intervals(report.lines(result([0, 0], ending=Ending.LOST)))["depth"] == (0, 0)


def test_standing():
    claimed = [8, 9, 8, 9]
    assert result(claimed, replayed=False, rerun=result(claimed)).standing == "self-reported"
    assert result(claimed).standing == "replayed"
    assert result(claimed, rerun=result(claimed, replayed=False)).standing == "replayed"
    assert result(claimed, rerun=result([1, 2, 1, 1])).standing == "replayed"
    assert result(claimed, rerun=result([9, 8, 7, 9])).standing == "verified"


def test_a_bot_is_its_files_without_caches_environments_or_results(tmp_path, monkeypatch):
    def write(*names):
        for name in names:
            (tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "bot" / name).write_text(name)

    write("bot.py", "data/weights")
    bot = Bot.load(tmp_path / "bot")
    write(".git/HEAD", "__pycache__/bot.pyc", "env/pyvenv.cfg", "out/results.sqlite")
    assert Bot.load(tmp_path / "bot" / "bot.py") == bot
    bot.unpack(tmp_path / "copy")
    assert Bot.load(tmp_path / "copy").digest == bot.digest
    write("more.py")
    assert Bot.load(tmp_path / "bot").digest != bot.digest
    monkeypatch.setattr(bots, "MOST_BYTES", 20)
    with pytest.raises(InputError, match="at most"):
        Bot.load(tmp_path / "bot")

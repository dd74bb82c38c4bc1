"""The rating `ascent`: its points, its judge, and the commands that use it."""

import json
import tarfile
from pathlib import Path

import pytest
from bots import typing, write_bot
from games import TESTS
from nle import nethack
from piloting import staged, wish
from shops import teleport
from test_cli_evaluate import sql

from savescum import Game, Run
from savescum.arena import games, judge
from savescum.arena.judge import Judge
from savescum.arena.records import Ending, Played
from savescum.arena.steps import STEPS
from savescum.arena.suites import PROTOCOLS, Deal
from savescum.arena.table import KEYS

QUICK = ("--games=2", "--workers=1", "--protocol=screen", "--objective=character:kni-hum-law-mal")


def points(steps="", ending=Ending.DIED, **fields):
    game = Played(seed=0, character="val-dwa-law-fem", ending=ending, steps=steps, **fields)
    return game.points_by("ascent")


def test_depth_earns_a_weak_hero_little():
    digger = points("castle", depth=27, experience=4, score=20_000)
    sound = points("ac3,artifact,minetown", depth=7, experience=7)
    assert digger == pytest.approx(3 + 1.4 + 4 * (4 / 14) ** 2)
    assert sound == pytest.approx(6 + 1.2 + 1 + 2 + 1)
    assert points(depth=50, experience=1) < points(depth=1, experience=2)
    assert points("castle", depth=27, experience=14) == pytest.approx(13 + 5.2 + 4)
    assert points("start", depth=1, experience=1, score=10**6) == 0
    assert points("amulet", Ending.CRASHED, depth=50, experience=30) == -1


def test_the_barest_win_beats_any_loss():
    needed = "bell,gehennom,candelabrum,book,invocation,amulet,planes,astral,ascension"
    barest = points(needed, depth=45, experience=1)
    assert barest > points(",".join(set(STEPS) - {"ascension"}), depth=53, experience=30)


class Watched:
    def __init__(self, character="val-dwa-law-fem"):
        terminal, self.pilot = staged(character=character)
        self.game = terminal.game
        self.judge, self.levels = Judge(self.game.snapshot()), set()

    def after(self, keys=""):
        self.pilot.keys(keys + "\x1b")
        self.levels.add(self.game.state.hero.level)
        return set(self.judge.steps(self.game.snapshot(), self.levels)) - {"start"}

    def using(self, command, thing, answer=""):
        self.pilot.keys(wish(thing))
        newest = max(self.game.state.inventory, key=lambda item: item.id)
        return self.after(command + newest.letter + answer)

    def visit(self, words):
        self.pilot.keys("\x1b\x16?\r")
        while not (entries := [e for e in self.pilot.look().menu.entries if words in e.text]):
            self.pilot.keys(">")
        return self.after(entries[0].key)


def test_what_is_gained_counts_and_what_is_inborn_or_borrowed_does_not():
    hero = Watched()
    assert hero.after("s") == set(), "a Valkyrie is born with cold resistance"
    assert hero.using("q", "uncursed potion of speed") == set()
    assert hero.using("w", "elven dagger named Sting") == set()
    assert hero.using("w", "blessed Excalibur") == {"artifact"}
    gained = {"artifact", "reflection", "ac3", "ac0", "ac-5"}
    assert hero.using("W", "uncursed +3 silver dragon scale mail") == gained
    assert hero.after("#polyself\rred dragon\r") == gained
    assert "HD:" in hero.game.screen[23]


@pytest.mark.parametrize(
    ("thing", "step"),
    [
        *((f"{color} dragon scales", step) for color, step in (
            ("red", "fire"), ("white", "cold"), ("orange", "sleep"), ("black", "disintegration"),
            ("blue", "shock"), ("green", "poison"), ("gray", "magic"),
        )),
        ("helm of telepathy", "telepathy"),
        ("speed boots", "speed"),
        ("ring of free action", "free-action"),
    ],
)  # fmt: skip
def test_each_power_is_read(thing, step):
    hero = Watched("tou-hum-neu-mal")
    command, hand = ("P", "r") if thing.startswith("ring") else ("W", "")
    assert hero.using(command, f"uncursed +0 {thing}", hand) == {step}


@pytest.mark.parametrize(
    ("level", "prize", "place", "step"),
    [
        ("minend", ("luckstone",), {"mines-end"}, "luckstone"),
        ("soko1", ("bag of holding", "amulet of reflection"), set(), "sokoban-prize"),
    ],
)
def test_a_prize_counts_in_a_game_that_goes_on(level, prize, place, step):
    hero = Watched()
    assert hero.after(wish(prize[0])) == set(), "only the prize itself counts"
    assert hero.visit(level) == place
    item = min((i for i in hero.game.state.floor_items if i.name in prize), key=lambda i: i.id)
    assert teleport(hero.game, hero.pilot, item.position)
    hero.pilot.keys(",")
    if hero.pilot.look().menu:
        hero.pilot.keys(".\r")
    hero.pilot.keys("\x1b\x1bi")
    assert step in hero.judge.steps(hero.game.snapshot(), hero.levels)
    assert hero.pilot.look().menu, "the judge gives up only its own copy"


@pytest.mark.parametrize(
    ("level", "step"),
    [
        ("minetn", "minetown"), ("soko4", "sokoban"), ("-strt", "quest-home"),
        ("castle", "castle"), ("valley", "gehennom"),
    ],
)  # fmt: skip
def test_each_place_is_known(level, step):
    assert Watched().visit(level) == {step}


def test_a_real_win_takes_the_last_steps():
    run = Run.load(TESTS.parent / "examples/wins/roles/val.json")
    game = Game.from_run(run.replace(keys=run.keys[:1]))
    ours = Judge(game.snapshot())
    game.press(run.keys[1:])
    last = "quest bell gehennom candelabrum book invocation amulet planes astral ascension"
    assert set(last.split()) <= set(ours.steps(game.snapshot(), ()))


def test_a_game_of_the_arena_is_watched_as_it_goes(monkeypatch):
    """Her shield is off at the start and at the end, so only a look in between can see it on."""
    keys = iter("Wc" + "s" * 45 + "T" + "s" * 5)
    table = games.table_for("val-dwa-law-fem")

    def dresser(_opening):
        return lambda _: KEYS.index(ord(next(keys)))

    reset = table.reset
    monkeypatch.setattr(
        table, "reset", lambda seed: (reset(seed=seed), table.press(KEYS.index(ord("T"))))
    )
    monkeypatch.setattr(judge, "_ARMOR_CLASSES", (6,))
    monkeypatch.setitem(STEPS, "ac6", STEPS["ac3"])
    protocol = PROTOCOLS["screen"]._replace(actions=53)
    played, _ = games._play(Deal(1, "val-dwa-law-fem"), protocol, dresser)
    assert (played.steps, table.visible["blstats"][nethack.NLE_BL_AC]) == ("start,ac6", 10)


@pytest.fixture
def report_of(savescum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*command):
        status, printed, complaint = savescum(*command, "--json")
        assert status == 0, complaint
        return json.loads(printed)

    return run


def test_a_folder_keeps_its_rating_and_compare_may_use_another(savescum, report_of):
    write_bot(Path("bot"), typing("sss"))
    usual = report_of("evaluate", "bot", *QUICK, "--out=usual")
    ascent = report_of("evaluate", "bot", *QUICK, "--out=ascent", "--rating=ascent", "--verify")
    assert (usual["rated_by"], ascent["rerun"]["rated_by"]) == ("progress", "ascent")
    assert [sql(name, "PRAGMA user_version") for name in ("usual", "ascent")] == [[(1,)], [(2,)]]
    for command, complaint in [
        (("evaluate", "bot", *QUICK, "--out=usual", "--rating=ascent"), "progress, not ascent"),
        (("evaluate", "bot", *QUICK, "--out=ascent"), "rating ascent, not progress"),
        (("compare", "usual", "ascent"), "choose with --rating"),
    ]:
        status, _, err = savescum(*command)
        assert (status, complaint in err) == (2, True)

    sql("usual", "UPDATE games SET steps = 'start,luckstone'")
    gains = {
        rating: report_of("compare", "usual", "ascent", "--rating", rating)["difference"]["rating"]
        for rating in ("progress", "ascent")
    }
    assert (gains["progress"]["value"], gains["ascent"]["value"]) == (0, 3)
    assert report_of("compare", "usual", "usual")["a"]["rated_by"] == "progress"
    status, _, err = savescum("compare", "usual", "ascent", "--rating=ascent", "--replay")
    assert (status, "steps 'start', not 'start,luckstone'" in err) == (1, True)
    sql("usual", "UPDATE games SET steps = 'flying'")
    status, _, err = savescum("compare", "usual", "usual")
    assert (status, "no step toward a win is called 'flying'" in err) == (2, True)


def test_results_of_the_release_gain_their_steps_by_replay(savescum, report_of):
    with tarfile.open(TESTS / "released/stored.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        members = [
            each for each in archive if each.name.removeprefix("./").startswith("evaluation")
        ]
        archive.extractall(members=members)
        archive.extractall("damaged", members)
    before = report_of("compare", "evaluation", "evaluation")
    rerated = report_of("compare", "evaluation", "evaluation", "--rating=ascent")
    assert rerated["a"]["rating"] != before["a"]["rating"]
    assert {steps[:5] for (steps,) in sql("evaluation", "SELECT steps FROM games")} == {"start"}
    assert report_of("compare", "evaluation", "evaluation") == before

    next(Path("damaged/evaluation/runs").iterdir()).unlink()
    status, out, err = savescum("compare", "evaluation", "damaged/evaluation", "--rating=ascent")
    assert (status, out, "cannot be rated by its steps" in err) == (1, "", True)


def test_an_evolution_is_scored_and_briefed_by_its_rating(savescum, report_of):
    write_bot(Path("bot"), typing("sss"))
    sizes = ("--screen-games=2", "--final-games=2", "--islands=1", "--candidates=1")
    command = ("evolve", "bot", *QUICK, *sizes, "--mutator=echo '# more' >> bot.py", "--out=e")
    report = report_of(*command, "--rating=ascent")
    assert (report["settings"]["rating"], len(report["verdicts"])) == ("ascent", 1)
    stages = [each.parent for each in Path("e").rglob("results.sqlite")]
    assert {report_of("compare", each, each)["a"]["rated_by"] for each in stages} == {"ascent"}
    assert "steps toward a win" in next(Path("e/candidates/1").glob("brief*")).read_text()
    assert "rated by ascent" in savescum("evolve", "status", "e")[1]
    status, _, err = savescum(*command)
    assert (status, "rating ascent, not progress" in err) == (2, True)

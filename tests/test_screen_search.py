"""The search by the screen: what it may know, and that what it believes is so."""

import functools
import itertools
import json
from pathlib import Path

import msgspec
import pytest

from savescum import Run
from savescum.ascent.route import checked, screen_start, start
from savescum.ascent.route.ascent import Listener, Task, ascend
from savescum.ascent.route.plan import MILESTONES, ROUTE
from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.start import onlooker, watch
from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.gear import drinking
from savescum.ascent.tactics.moves import Move, Sign, choose, command
from savescum.ascent.tactics.source import get
from savescum.engine import timeline
from savescum.engine.rewindable import EngineRewindable
from savescum.engine.views import State, Terrain, TrapKind
from savescum.engine.views.squares import square_at
from savescum.nethack.conducts import CONDUCTS
from savescum.nethack.fixed_levels import fixed_level
from savescum.runs.run import DEFAULT_CLOCK, RNG_MODES
from savescum.search.timelines import Parts
from savescum.seeing.rewindable import LongShot, Rewindable
from savescum.verify import verify

WINS = Path(__file__).parents[1] / "examples/wins/roles"
MOST_STEPS = 20_000


@functools.cache
def search(until, rng="tempered", character="val-dwa-law-fem", seed=7):
    """Where it ends, its sight, and the tree of all that it tried."""
    run = start.new_run(character, seed, rng, DEFAULT_CLOCK, frozenset(), by_screen=True)
    view, sight = screen_start.in_the_engine(run, frozenset(), deadline=1e18)
    ends, steps = [], itertools.count()
    route = ROUTE.first(MILESTONES.index(until) + 1)
    task = Task(view, route, Parts(), recorded=True, sight=sight._replace(keep=ends.append))
    report = ascend(task, 0, lambda: next(steps) > MOST_STEPS, Listener())
    assert report.stalled_at is None
    return ends[0], sight, report


def truth_after(run):
    return State(timeline.replay(run, drawn=False))


@pytest.mark.parametrize(("rng", "character"), [("stock", "wiz-elf-cha-fem"), ("sealed", "cav")])
def test_it_wins_and_plain_nle_agrees(savescum, tmp_path, rng, character):
    out = tmp_path / "run.json"
    game = "--seed", 3, "--rng", rng, "--character", character, "--time-limit", 600
    status, printed, _ = savescum("ascend", "--sight", "screen", *game, "--out", out, "--json")
    assert (status, json.loads(printed)["ascended"]) == (0, True)
    assert savescum("verify", out)[0] == 0


@pytest.mark.parametrize("rng", RNG_MODES)
def test_the_player_knows_what_an_onlooker_of_the_kept_keys_knows(rng):
    end, _, report = search("invocation", rng)
    assert report.keys_tried > 2 * len(report.run.keys)
    game = EngineRewindable(report.run)
    line = onlooker(game, game.first, "val")
    list(watch(line, report.run.keys))

    def maps(belief):
        return {level.key: (level.terrain, level.traps) for level in belief.levels}

    assert maps(line.belief) == maps(end.belief)
    # An onlooker counts re-rolls among the commands.
    assert msgspec.structs.asdict(line.lore.replace(commands=0)) == msgspec.structs.asdict(
        end.lore.replace(commands=0)
    )


def test_a_map_read_in_a_discarded_timeline_is_not_known():
    view, sight, _ = search("wishes")
    reroller = sight.reroller(0)
    while not (scroll := view.carried(supplies.MAPPING)):
        view = reroller.play(view, next(get(view, supplies.MAPPING)))
    glimpses = []
    read = Move(Act.MAP, (command(b"r"), choose(scroll)), tries=1, check=glimpses.append)
    assert reroller.play(view, read) is None
    after = reroller.play(view, Move(Act.WAIT, (command(b"s"),)))
    assert glimpses[0].belief.level.terrain.count(b" ") < view.belief.level.terrain.count(b" ") - 99
    assert after.belief.level.terrain == view.belief.level.terrain
    assert (glimpses[0].lore.mapped, after.lore.mapped) == ({view.hero.level}, set())


def test_a_wand_that_turns_to_dust_leaves_the_pack():
    view, sight, _ = search("wishes")
    reroller = sight.reroller(0)
    while not (wand := view.carried(supplies.DOOR_DETECTION)):
        view = reroller.play(view, next(get(view, supplies.DOOR_DETECTION)))
    zap = Move(Act.FIND_DOORS, (command(b"z"), choose(wand)))
    for _ in range(15):  # more than any wand holds
        view = reroller.play(view, zap)
    last = zap._replace(tries=2000, sign=Sign(("You wrest",)), about="to the end")
    assert wand.letter not in reroller.play(view, last).belief.pack


def test_its_situation_has_no_game_to_read():
    view, _, _ = search("wishes")
    with pytest.raises(AttributeError, match="snapshot"):
        view.type_that_looks("smoky")


@pytest.mark.parametrize("rng", RNG_MODES)
def test_what_it_has_worked_out_is_true(rng):
    end, _, report = search("invocation", rng)
    truth = truth_after(report.run)
    known = ("castle", "valley", "wizard1", "sanctum", "tower1", "Val-strt", "Val-goal")
    believed, actual = end.rules.dungeon.special_levels, truth.dungeon.special_levels
    assert {name: believed[name] for name in known} == {name: actual[name] for name in known}
    assert (end.hero.square, end.hero.level) == (truth.hero.square, truth.hero.level)
    wished = [item for item in end.inventory if item.letter in end.lore.wished]
    pack = {item.letter: item for item in truth.inventory}
    assert len(wished) > 15
    for item in wished:
        assert item.quantity == pack[item.letter].quantity
        assert item.type in (pack[item.letter].type, 0)  # 0 is a smoky potion, still unknown


@functools.cache
def arrivals(role):
    """The first moment on each special level of a win."""
    run = Run.load(WINS / f"{role}.json")
    names = {
        level: name
        for name, level in truth_after(run.replace(keys="")).dungeon.special_levels.items()
    }
    found = {}

    def note(machine):
        state = State(machine.snapshot())
        if name := names.pop(state.hero.level, None):
            found[name] = state

    timeline.replay(run, drawn=False, after_each_key=note)
    return found


@pytest.mark.parametrize(
    ("role", "name"),
    [("cav", "Cav-strt"), ("kni", "Kni-strt"), ("kni", "tower1"), ("kni", "wizard1"),
     ("kni", "sanctum"), ("kni", "fire"), ("cav", "astral")],
)  # fmt: skip
def test_a_fixed_map_is_the_level_that_the_game_makes(role, name):
    fixed, state = fixed_level(name), arrivals(role)[name]
    floors = [square_at(*at) for at, kind in fixed.terrain.items() if kind == Terrain.FLOOR]
    open_ground = [at for at in floors if state.level.terrain[at] >= Terrain.DOORWAY]
    assert len(floors) > 30
    assert len(open_ground) >= 0.97 * len(floors)
    assert all(state.level.terrain[square_at(*at)] == Terrain.ALTAR for at in fixed.altars)
    fires = {square_at(*at) for at, kind in fixed.traps.items() if kind == TrapKind.FIRE}
    assert fires <= {trap.square for trap in state.traps}


@pytest.mark.parametrize("rng", RNG_MODES)
@pytest.mark.parametrize("wanted", [True, False])
def test_the_engine_counts_the_misses_that_its_screens_show(rng, wanted):
    view, _, report = search("wishes", rng)
    game = EngineRewindable(report.run)
    frame = game.press(game.first, report.run.keys)
    keys = b"".join(step[2] for step in drinking(view, view.carried(supplies.BOTTLES))).decode()
    reroll = ("\x1b", True) if rng == "tempered" else ("a-", False)
    shot = LongShot(keys, ("no such", "?n a cloud of smoke"), wanted, *reroll)
    counts = [game.count_misses(frame, shot, first, 40) for first in range(0, 120, 3)]
    assert counts == [Rewindable.count_misses(game, frame, shot, at, 40) for at in range(0, 120, 3)]
    assert len(set(counts)) > 1


@pytest.mark.parametrize("rng", ["stock", "sealed"])
def test_re_rolls_show_the_same_screen_whether_or_not_their_misses_were_counted(rng):
    _, _, report = search("wishes", rng)
    game = EngineRewindable(report.run)
    frame = game.press(game.first, report.run.keys)
    expected = [game.press(frame, "a-" * rolls + "s").screen for rolls in range(1, 30)]
    for rolls, screen in enumerate(expected, 1):
        assert game.count_misses(frame, LongShot("s", ("never",), True, "a-", False), 0, rolls)
        assert game.press(game.press(frame, "a-" * rolls), "s").screen == screen


def test_a_frame_that_was_never_held_can_be_returned_to():
    game = EngineRewindable(Run(character="val-dwa-law-fem", seed=1, options=("time", "!legacy")))
    middle = game.press(game.press(game.first, "\x1bs"), "s")
    last = game.press(middle, "5s")
    game.press(game.first, "\x1bi")
    assert game.press(middle, "5s").screen == last.screen != middle.screen


@pytest.mark.parametrize(
    ("place", "name"),
    [("minetown", "minetn"), ("mines-end", "minend"), ("sokoban", "soko4"), ("medusa", "medusa"),
     ("castle", "castle"), ("valley", "valley")],
)  # fmt: skip
def test_it_finds_a_place(savescum, tmp_path, place, name):
    out = tmp_path / "run.json"
    assert savescum("ascend", "--sight=screen", "--seed=3", "--until", place, "--out", out)[0] == 0
    truth = truth_after(Run.load(out))
    assert truth.hero.level == truth.dungeon.special_levels[name]


def test_it_carries_on_from_a_run_and_records_a_tree(savescum, tmp_path):
    half, out, tree = (tmp_path / name for name in ("half.json", "out.json", "tree.json"))
    given = search("invocation")[2].run
    given = given.replace(keys=given.keys[: len(given.keys) * 3 // 4])
    given.save(half)
    arguments = "--from", half, "--until", "invocation", "--out", out, "--tree", tree
    assert savescum("ascend", "--sight", "screen", *arguments)[0] == 0
    assert Run.load(out).keys.startswith(given.keys)
    assert savescum("view", out, "--tree", tree, "--out", tmp_path / "page.html")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--conduct", "illiterate"), "cannot keep the conduct illiterate"),
        (("--conduct", "pacifist"), "cannot keep the conduct pacifist"),
        (("--kit", "classic"), "cannot be used with --kit"),
        (("--from", WINS / "val.json"), "with the options color and time"),
        (("--until", "depth:52", "--seed", "3", "--out", "/dev/null"), "this game has depths 1 to"),
    ],
)
def test_what_it_cannot_do_is_refused(savescum, arguments, cause):
    status, _, error = savescum("ascend", "--sight", "screen", *arguments)
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error


@pytest.mark.parametrize(
    ("options", "keys", "conduct", "cause"),
    [
        ((), "", "nudist", "already broken the conduct nudist"),
        ((), "\x1b", "zen", "already broken the conduct blind"),
        (("!status_updates",), "", "vegan", "and a status line"),
        ((), "\x1b#exploremode\nyes\ny", "vegan", "explore mode"),
    ],
)
def test_a_run_that_cannot_serve_is_refused(savescum, tmp_path, options, keys, conduct, cause):
    run = start.new_run("val-dwa-law-fem", 1, "stock", DEFAULT_CLOCK, frozenset(), by_screen=True)
    run.replace(options=run.options + options, keys=keys).save(given := tmp_path / "given.json")
    status, _, error = savescum(
        "ascend",
        "--sight=screen",
        "--from",
        given,
        "--conduct",
        conduct,
        "--out",
        tmp_path / "out.json",
    )
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error


def test_a_conduct_broken_on_the_way_to_a_milestone_is_noticed():
    end, sight, report = search("invocation")
    rules = end.rules._replace(conducts=1 << CONDUCTS.index("nudist"))
    task = Task(ScreenSituation(end.moment, rules), ROUTE.first(1), Parts(), sight=sight)
    assert checked._disagreement(task, report, verify(report.run)) == "not nudist"


def test_a_journal_of_the_screen_has_a_format_of_its_own(savescum, tmp_path):
    quick = "--seeds=1", "--rng=tempered", "--time-limit=0.01", "--yardstick-steps=10"
    for sight, number in (("memory", 1), ("screen", 2)):
        journal = tmp_path / sight
        assert savescum("bench", *quick, "--sight", sight, "--resume", journal)[0] == 0
        header = json.loads(journal.read_text().splitlines()[0])
        assert (header["savescum_bench"], header["settings"]["sight"]) == (number, sight)

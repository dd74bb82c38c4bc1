"""Other routes and other sources of supplies, behind the same tactics and search."""

import itertools

import pytest

from savescum.ascent.route import errands, goals, start
from savescum.ascent.route.ascent import Listener, Task, ascend
from savescum.ascent.route.goals import Goal, Milestone, Route
from savescum.ascent.route.plan import ROUTE
from savescum.ascent.tactics import source, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, command
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.wishes.wishing import WishAct
from savescum.engine import timeline
from savescum.runs.run import DEFAULT_CLOCK
from savescum.search.timelines import Parts
from savescum.verify import verify


def new_game():
    run = start.new_run("val-dwa-law-fem", 7, "tempered", DEFAULT_CLOCK, frozenset())
    return start.situation_after(run, frozenset())


def follow(route, view=None, most_steps=3000):
    steps = itertools.count()
    task = Task(view or new_game(), route, Parts(), recorded=True)
    return ascend(task, 0, lambda: next(steps) > most_steps, Listener())


def milestone(name, goal):
    return Milestone(name, goal.met, (goal,))


def on_turn(turn, act):
    def tactic(view):
        if view.hero.turn == turn:
            yield Move(act, (command(b"s"),))

    return tactic


def test_a_second_route_goes_down_by_the_stairs():
    down, deeper = goals.reach_level(2), goals.reach_level(3)
    report = follow(
        Route(
            (
                Milestone("down", goals.either(down.met, deeper.met), (down,)),
                milestone("deeper", deeper),
            )
        )
    )
    assert [(it.name, it.depth) for it in report.milestones] == [("down", 2), ("deeper", 3)]
    assert verify(report.run).turns == report.turn


def test_a_route_brings_its_own_first_aid_last_resorts_and_doom():
    late = Goal(
        lambda view: view.hero.turn > 9, on_turn(2, Act.SEARCH), lambda view: -view.hero.turn
    )
    route = Route(
        (milestone("late", late),),
        first_aid=(on_turn(1, Act.RECOVER), on_turn(4, Act.RECOVER)),
        last_resorts=tuple(on_turn(turn, Act.WAIT) for turn in range(9)),
        doomed=lambda view: "bedtime" if view.hero.turn > 5 else None,
    )
    report = follow(route, most_steps=5)
    moves = [report.tree.move[node] for node in report.tree.line_to(report.tree.best)]
    assert moves == ["start", "wait to recover", "search", "wait", "wait to recover"]
    assert (report.stalled_at, report.turn) == ("late", 5)
    assert "bedtime" in report.stall


def test_a_second_source_gives_the_same_tactics_only_what_it_has():
    pack = source.Source(
        abilities=lambda view: source.Abilities(dig=view.count(supplies.DIGGING) > 0),
        open=lambda _view: iter(()),
        effort_to_open=lambda _view: 0,
        can_get=lambda _view, _supply: False,
        get=lambda _view, _supply: iter(()),
        can_splurge=lambda _view: False,
        stock_up=lambda _view, _stock: iter(()),
        doomed=lambda _view: None,
    )
    wand = Goal(
        lambda view: view.count(supplies.DIGGING) > 0,
        lambda view: source.get(view, supplies.DIGGING),
    )
    route = errands.errand_for(wand, after=errands.ABLE_TO_WISH.milestones)
    armed = errands.run_errand(new_game(), route, Reroller())
    descent = errands.errand_for(goals.reach_level(armed.hero.level + 3))
    by_wishes = follow(descent, armed)
    by_pack = follow(descent, Situation(armed.snapshot, armed.rules._replace(source=pack)))
    assert (by_wishes.stalled_at, by_pack.stalled_at) == (None, None)
    assert {"leave by scroll", "wish for scroll of teleportation"} <= set(by_wishes.tree.move)
    assert "leave by wand" in by_pack.tree.move
    assert not [move for move in by_pack.tree.move if "wish" in move or "scroll" in move]


def test_rewording_the_moves_changes_no_key(monkeypatch):
    before = follow(ROUTE)
    for act in (*Act, *WishAct):
        monkeypatch.setattr(act, "_value_", "do something")
    after = follow(ROUTE)
    assert before.stalled_at is None
    assert set(after.tree.move) == {"start", "do something"}
    assert (after.run, after.keys_tried) == (before.run, before.keys_tried)


def test_only_the_same_move_carries_on_from_its_last_roll():
    view, move = new_game(), Move(Act.SEARCH, (command(b"s"),), tries=3)

    def luck_of(move):
        return timeline.run_to(Reroller().play(view, move).snapshot).keys

    first = luck_of(move)
    assert luck_of(move._replace(act=Act.WAIT)) == luck_of(move._replace(about=1)) == first
    assert luck_of(move._replace(tries=5)) != first


def test_an_error_in_a_tactic_is_raised_unless_someone_listens_for_it():
    with pytest.raises(ZeroDivisionError):
        follow(ROUTE._replace(first_aid=(lambda _view: 1 / 0,)))

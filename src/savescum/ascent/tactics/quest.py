"""Become worthy of the Quest, and be given it (quest.c: chat_with_leader)."""

from savescum.ascent.tactics import combat, costs, gear, supplies, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    Move,
    Moves,
    answer,
    at_least,
    at_most,
    choose,
    command,
    direction,
    exactly,
)
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import using
from savescum.engine.views import Deed, Item, Monster
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.squares import around, distance

# The leader wants a record of 20 (quest.c: is_pure), and the record is capped at 10 + turns/200
# (attrib.c: adjalign).
OPENS_ON_TURN = 2000
_WORTH_KILLING = 3
_TURNS_AT_A_TIME = 50


def pass_time(view: Situation, until_turn: int) -> Moves:
    if not gear.is_sheltered(view):
        yield from gear.take_shelter(view)
        return
    for enemy in combat.enemies_beside(view)[:1]:
        yield from combat.strike(view, enemy.square, enemy)
    turn = view.hero.turn
    search = command(b"%ds" % min(_TURNS_AT_A_TIME, until_turn - turn))
    wait = Move(Act.PASS_TIME, (search,), (at_least(Gauge.TURN, turn + 1),), tries=4)
    # Every monster slows every turn, here and in each replay, so luck is spent on having none.
    no_newcomers = at_most(Gauge.MONSTERS, view.gauge(Gauge.MONSTERS))
    yield wait._replace(early=(no_newcomers,), watching=True, tries=24)
    yield wait


def gain_level(view: Situation) -> Moves:
    higher = at_least(Gauge.EXPERIENCE_LEVEL, view.hero.experience_level + 1)
    return gear.quaff(view, supplies.GAIN_LEVEL, higher)


def _sinners(view: Situation) -> list[Monster]:
    enemies = [enemy for enemy in combat.enemies_beside(view) if enemy.merit >= _WORTH_KILLING]
    return sorted(enemies, key=lambda enemy: (-min(enemy.merit, 10), enemy.hit_points))


def earn_favour(view: Situation) -> Moves:
    """Kill what the hero's god dislikes, making some if there is none (mon.c: xkilled)."""

    def summon(wand: Item) -> Move:
        script = command(b"z"), choose(wand)
        return Move(Act.MAKE_MONSTER, script, tries=40, check=lambda after: bool(_sinners(after)))

    yield from view.look(Question.RECORD)
    better = at_least(Gauge.RECORD, view.hero.alignment_record + 1)
    for sinner in _sinners(view)[:1]:
        yield from combat.strike(view, sinner.square, sinner, better)
    yield from using(view, supplies.CREATE_MONSTER, summon)


def _beside_leader(view: Situation) -> tuple[int, ...]:
    leader = view.monster_of(view.rules.dungeon.leader_species)
    return around(leader.square) if leader else ()


def within_call(view: Situation) -> tuple[int, ...]:
    """One step short of the leader, who would send the unworthy away (quest.c: quest_talk)."""
    leader = view.monster_of(view.rules.dungeon.leader_species)
    near = around(leader.square, 2) if leader else ()
    return tuple(
        square
        for square in near
        if leader
        and distance(square, leader.square) == 2
        and view.level.terrain[square] in costs.OPEN
    )


def effort_to_leader(view: Situation) -> int:
    return walking.effort_to(view, _beside_leader(view))


def meet_leader(view: Situation) -> Moves:
    leader = view.monster_of(view.rules.dungeon.leader_species)
    if leader and view.hero.square in around(leader.square):
        chat = command(b"\xe3"), answer(b"Talk to whom", direction(view.hero.square, leader.square))
        yield Move(Act.CHAT, chat, (exactly(Gauge.DEEDS, Deed.GOT_QUEST, of=Deed.GOT_QUEST),))
    elif leader:
        yield from walking.go_to(view, around(leader.square))

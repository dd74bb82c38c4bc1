"""Play a move until the screen shows that it came off and left the hero safe."""

import math
import random
import re
from collections import Counter

from savescum.ascent.screen import looks, signs
from savescum.ascent.screen.rolls import Rolls
from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.timeline import Moment, Timeline
from savescum.ascent.tactics import luck, safety
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import ASIDES, Clause, Move, Step, answer
from savescum.ascent.tactics.reroller import PICKY_TRIES
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.hero import Deed
from savescum.engine.views.prompt import PromptKind
from savescum.seeing.rewindable import Rewindable
from savescum.seeing.screen.display import Display
from savescum.seeing.terminal import REDRAW

_ASIDES = (
    *ASIDES,
    answer(b"Drink ", b"n"),
    answer(b"Dip ", b"n"),
    (PromptKind.POSITION, b"", b"\x1b", False),
)
_MOST_INTERRUPTIONS = 200
# After this many, about one try in a hundred comes off, and another move is the better bet.
_MOST_REJECTIONS = {"damage": 40, "troubles": 12, "occupied": 4}
# A move with a lucky draw gives up after this share of its tries have each had its odds.
_DRAWS_A_TRY = 0.25
# What can be told with no look.
_AT_A_GLANCE = frozenset((
    Gauge.SQUARE, Gauge.LEVEL, Gauge.TURN, Gauge.HIT_POINTS, Gauge.MOST_HIT_POINTS,
    Gauge.EXPERIENCE_LEVEL, Gauge.TROUBLES, Gauge.MONSTER_HIT_POINTS, Gauge.TERRAIN,
    Gauge.MONSTERS, Gauge.MONSTER_DISTANCE, Gauge.PORTAL_DISTANCE,
))  # fmt: skip
# A try that goes off its script is looked at only if the game says why.
_EXPLAINED = re.compile(r"Nothing happens|prevents you from teleporting|Wow!")
# A longer answer runs past the edge of the screen.
_ROOM_TO_ANSWER = 50


class _RejectedError(Exception):
    """The argument is the objection."""


class _Trial:
    """What every try of one move must meet."""

    def __init__(self, before: ScreenSituation, move: Move, choosy: bool) -> None:
        self.before, self.move = before, move
        self.guarded = move.ends_at[0] == PromptKind.COMMAND and not move.careless
        self.safe = safety.clauses(before, move) if self.guarded else ()
        self.prefer = move.prefer + (safety.preferences(before, move) if self.guarded else ())
        self.health = (1, 1, 0.0) if move.careless else safety.health(before, choosy=choosy)
        self.passed_over = 0
        self.rejections: Counter[str] = Counter()
        self.care = _care(before, move)

    @property
    def least_health(self) -> int:
        wanted, floor, slack = self.health
        return max(floor, wanted - int(slack * self.rejections["damage"]))

    @property
    def is_hopeless(self) -> bool:
        return any(
            times >= _MOST_REJECTIONS.get(objection, math.inf)
            for objection, times in self.rejections.items()
        )


class ScreenReroller:
    """Counts its effort. Rerollers with different `luck` take different timelines."""

    def __init__(self, terminal: Rewindable, luck: int = 0) -> None:
        self._terminal = terminal
        self._first_roll = luck
        self._dice = random.Random(luck)
        self.keys_tried = 0
        self._effort = 0.0
        self.objection = "prompt"

    def play(self, view: Situation, move: Move) -> ScreenSituation | None:
        assert isinstance(view, ScreenSituation)
        first_roll, self._first_roll = self._first_roll, 0
        return self._play(view, move, view, first_roll)

    def _play(
        self, view: ScreenSituation, move: Move, before: ScreenSituation, first_roll: int
    ) -> ScreenSituation | None:
        reroll, most_tries = luck.reroll_for(view, move)
        key = move.act, move.about
        roll = luck.next_roll(view.rolls_used.get(key, first_roll), reroll, self._dice)
        trial = _Trial(before, move, choosy=not luck.costs_turns(reroll))
        last_try = self._effort + most_tries  # the second half of a move counts too
        rolls = Rolls(self._terminal, view, reroll, trial.care)
        shot = move.sign and rolls.long_shot(move)
        # With no look at the generator, a lucky draw is found by trying them all.
        misses_a_try = move.lucky_draw * _DRAWS_A_TRY or 1
        while self._effort < last_try and not trial.is_hopeless:
            if not rolls.reach(roll):
                view.rolls_used[key] = -1
                break
            if shot:
                room = math.ceil((last_try - self._effort) * misses_a_try)
                misses, is_found = rolls.count_misses(shot, roll, room)
                view.rolls_used[key] = roll = roll + misses
                self._effort += misses / misses_a_try
                self.keys_tried += misses * len(shot.keys + shot.reroll)
                if not (is_found and rolls.reach(roll)):
                    continue
            start, in_front = rolls.start(roll)
            view.rolls_used[key] = roll = roll + 1
            self._effort += 1
            after = self._try(start, in_front, trial)
            if after and move.then and after.lore.lessons == view.lore.lessons:
                after = self._play(after, move.then, before, 0)
                if after is None and self.objection == "damage":
                    return None
            after = after and self._confirm(after, move)
            if after:
                return after
        return None

    def _confirm(self, view: ScreenSituation, move: Move) -> ScreenSituation | None:
        """Armor shows its enchantment only once it is worn, so the try goes on until then."""
        for gauge, kind, least, _ in move.early:
            if gauge == Gauge.ENCHANTMENT and least:
                while step := next(looks.try_on(view, kind), None):
                    if not (after := self._play(view, step._replace(tries=3), view, 0)):
                        return None
                    view = after
                if looks.shown_enchantment(view, kind) not in (None, least):
                    self.objection = "enchantment"
                    return None
        return view

    def _try(self, start: Moment, in_front: str, trial: _Trial) -> ScreenSituation | None:
        line = Timeline(self._terminal, start, trial.before.rules.role)
        try:
            return self._judge(line, trial, self._follow_script(line, in_front, trial))
        except _RejectedError as rejection:
            self.objection = rejection.args[0]
            trial.rejections[self.objection] += 1
            return None
        finally:
            self.keys_tried += len(line.keyboard.typed)

    def _follow_script(self, line: Timeline, in_front: str, trial: _Trial) -> bool:
        move = trial.move
        for step in move.script:
            if self._reach(line, step, trial):
                keys, in_front = in_front + step[2].decode("latin-1"), ""
                # Typed apart, so that the player sees the line run over, and redraws.
                is_long = step[0] == PromptKind.LINE and len(keys) > _ROOM_TO_ANSWER
                for part in (keys[:-1], keys[-1]) if is_long else (keys,):
                    line.type(part)
            elif not step[3]:
                return False
        return self._reach(line, move.ends_at, trial)

    def _reach(self, line: Timeline, step: Step, trial: _Trial) -> bool:
        """Get through interruptions to the prompt that a step expects."""
        must_live = trial.move.ends_at[0] != PromptKind.NONE
        heard: tuple[str, ...] = ()
        for _ in range(_MOST_INTERRUPTIONS):
            display = line.belief.display
            if must_live and display.status and display.status.hp < trial.least_health:
                raise _RejectedError("damage")
            if trial.guarded and signs.harm_in(display.said[len(heard) :], trial.care):
                raise _RejectedError("harm")
            heard = display.said if display.has_more_to_show else ()
            if display.has_more_to_show:
                line.type(REDRAW if display.needs_redraw else " ")
                continue
            if _is_at(display, step):
                return True
            asides = (*trial.move.asides, *_ASIDES)
            keys = next((aside[2] for aside in asides if _is_at(display, aside)), None)
            if keys is None or display.over:
                return False
            line.type(keys.decode("latin-1"))
        return False

    def _judge(self, line: Timeline, trial: _Trial, on_script: bool) -> ScreenSituation:
        move, before, display = trial.move, trial.before, line.belief.display
        if not on_script and not (
            display.wants_command and _EXPLAINED.search(" ".join(display.transcript))
        ):
            raise _RejectedError("prompt")
        if not display.wants_command:
            after = ScreenSituation(line.moment(), before.rules)
            _require(after, move.accept, True)
            return after
        if not move.changes_level and line.belief.status.level != before.belief.status.level:
            raise _RejectedError("level")
        own = move.early + move.accept
        for thoroughly in (False, True):
            line.settle(thoroughly=thoroughly)
            after = ScreenSituation(line.moment(), before.rules, line.last and line.last.blow)
            is_lesson = after.lore.lessons > before.lore.lessons
            _require(
                after,
                trial.safe if on_script else trial.safe or safety.clauses(before, move),
                thoroughly,
            )
            try:
                _require(after, own, thoroughly)
                if not on_script:
                    raise _RejectedError("prompt")
            except _RejectedError:
                if not is_lesson:
                    raise
                if thoroughly:
                    return after
            if not (thoroughly or is_lesson):
                trial.passed_over += 1
                if trial.passed_over <= min(PICKY_TRIES, move.tries // 3):
                    _require(after, trial.prefer, False)
        is_excused = move.then or (is_lesson and not move.changes_level)
        if move.check and not is_excused and not move.check(after):
            raise _RejectedError("check")
        return after


def _care(view: ScreenSituation, move: Move) -> signs.Care:
    """The record cannot reach what the Quest needs before turn 2000. On Astral, luck is moot."""
    if view.hero.turn >= 2000 and not view.hero.deeds & Deed.HAS_BELL:
        return signs.Care.RECORD
    # The moat of the invocation drowns someone whatever the luck.
    is_moot = view.is_on("astral") or move.act is Act.READ_BOOK
    return signs.Care.BODY_AND_GEAR if is_moot else signs.Care.LUCK


def _require(view: ScreenSituation, clauses: tuple[Clause, ...], has_looked: bool) -> None:
    for gauge, of, least, most in clauses:
        is_readable = view.can_read(gauge) if has_looked else gauge in _AT_A_GLANCE
        if is_readable and not least <= view.gauge(Gauge(gauge), of) <= most:
            raise _RejectedError(Gauge(gauge).name.lower().replace("_", " "))


def _is_at(display: Display, step: Step) -> bool:
    kind, prompt = step[0], display.prompt
    if kind == PromptKind.COMMAND:
        return display.wants_command
    if kind == PromptKind.NONE:
        return display.over
    if kind == PromptKind.MENU:
        return display.menu is not None
    if prompt is None or (kind == PromptKind.POSITION) != (prompt.kind == "position"):
        return False
    return prompt.question.startswith(step[1].decode("latin-1").rstrip())

"""One trial: a choice under fresh luck, and then the script until the danger is past."""

import contextlib

from savescum.fair.guards import DEADLY_CONDITIONS
from savescum.fair.looking import Looking
from savescum.fair.scripted import Scripted
from savescum.postmortem.choices import Choice
from savescum.postmortem.sandbox import Position, Sandbox
from savescum.seeing.belief import Belief
from savescum.seeing.terminal import REDRAW

_TURNS_TO_OUTLIVE = 30
_TURNS_TO_GET_CLEAR = 200
_MOST_IDLE_INTENTS = 200
_MOST_REPEATS = 30
_REFUSALS = ("guard", "failed")


class RefusedError(Exception):
    """The choice cannot be made here, so whatever followed would be the script's doing."""


class _SettledError(Exception):
    """Ends a trial in the middle of an intent, which could go on for hundreds of turns."""


class Trials:
    def __init__(self, sandbox: Sandbox, turn_of_death: int) -> None:
        self._sandbox, self._script = sandbox, Scripted()
        self._horizon = turn_of_death + _TURNS_TO_OUTLIVE
        self.played = 0

    def prepared(self, position: Position) -> Position:
        """After the looks that take no time, which the run's own player may have left out."""
        self._sandbox.go_to(position)
        with self._sandbox.console() as console:
            console.cancel()
            console.send(REDRAW)
            look = Looking(console)
            look.around()
            look.here()
            look.at_pack()
        return self._sandbox.position()

    def lives(self, start: Position, choice: Choice, luck: int, *, must_act: bool) -> bool:
        sandbox = self._sandbox
        sandbox.go_to(start)
        sandbox.machine.reseed(luck)
        with contextlib.suppress(_SettledError), sandbox.overheard_by(self._stop_if_settled):
            if not self._make(choice) and must_act:
                raise RefusedError
            while not sandbox.is_over() and sandbox.pilot.belief.idle_intents < _MOST_IDLE_INTENTS:
                # The script's patience is no part of the question.
                offers = (it.intent for it in self._script.offers(sandbox.pilot.belief))
                sandbox.pilot.do(next(it for it in offers if it.skill.name != "quit"))
        self.played += 1
        return sandbox.pilot.belief.result.ascended or self._is_clear(sandbox.pilot.belief)

    def _make(self, choice: Choice) -> bool:
        """Whether it was taken up."""
        if not choice.intents:
            self._type(choice.keys)
            return True
        pilot, (first, *later) = self._sandbox.pilot, choice.intents
        report = pilot.do(first)
        if report.cause in _REFUSALS and not report.turns:
            return False
        for _ in range(_MOST_REPEATS if choice.persists else 0):
            if report.cause in (None, "over", "level", *_REFUSALS):
                break
            report = pilot.do(first)
        for intent in later:
            pilot.do(intent)
        return True

    def _type(self, keys: str) -> None:
        with self._sandbox.console() as console:
            pending = ""
            for key in keys:
                # A count or a prefix shows no prompt, so it is sent along with its command.
                pending += key
                if console.belief.display.wants_command and key in "0123456789mFgGM":
                    continue
                console.send(pending)
                pending = ""
                # The rest answered questions that this luck has not brought up.
                if self._sandbox.wants_command():
                    break
            console.cancel()
            console.belief = console.belief.replace(pack_changed=True)
            look = Looking(console)
            look.around()
            if not console.belief.display.over:
                look.here()
                look.at_pack()

    def _stop_if_settled(self, _keys: str) -> None:
        belief = self._sandbox.pilot.belief
        if belief.turn >= self._horizon + _TURNS_TO_GET_CLEAR or self._is_clear(belief):
            raise _SettledError

    def _is_clear(self, belief: Belief) -> bool:
        """A death that is only put off does not count as a life saved."""
        if belief.turn < self._horizon or not belief.display.wants_command:
            return False
        status = belief.status
        return not (
            status.conditions & DEADLY_CONDITIONS
            or status.hunger in ("Weak", "Fainting", "Fainted")
            or (3 * status.hp <= status.max_hp and belief.threats())
        )

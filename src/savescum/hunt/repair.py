"""Play a step in a game that has changed, so that it does what it did before.

Items are found again by type and monsters by species, and luck is re-rolled until the game asks
the same questions and gives the same gains.
"""

import itertools
from collections.abc import Iterator

from savescum.ascent.tactics import luck
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, command
from savescum.ascent.tactics.situation import Rules, Situation
from savescum.engine.machine import Machine, Snapshot, back_out
from savescum.engine.views import PromptKind, State
from savescum.hunt.examine import Checks, Failure, failure_at
from savescum.hunt.faults import take_faults
from savescum.hunt.steps import Exchange, Step, facts_at, neighbours

# A late djinni comes at one drink in a few hundred.
_ROLLS_FOR_QUESTIONS = 600
_ROLLS_FOR_GAINS = 12
_ROLLS_THAT_TAKE_TURNS = 20


class Repairer:
    def __init__(self, cause: str, checks: Checks, rules: Rules) -> None:
        self._cause = cause
        self._checks = checks
        self._rules = rules

    def shown_at(self, machine: Machine) -> Failure | None:
        """The fault, if it has come since the last look."""
        faults = take_faults() + self._checks.faults_at(machine.snapshot())
        fault = next((fault for fault in faults if fault.cause == self._cause), None)
        return fault and failure_at(machine.snapshot(), fault)

    def play(self, start: Snapshot, step: Step) -> Snapshot | Failure | None:
        """Where the step leads, or the fault if it comes early."""
        second_best, fits = None, 0
        for luckier in itertools.islice(self.rerolled(start, step), _ROLLS_FOR_QUESTIONS):
            machine = Machine(luckier)
            answered = _answer(machine, step, luckier)
            if failure := self.shown_at(machine):
                return failure
            if answered is None:
                break
            if answered:
                after = machine.snapshot()
                if not step.gains or step.gains <= facts_at(after):
                    return after
                second_best, fits = second_best or after, fits + 1
                if fits == _ROLLS_FOR_GAINS:
                    break
        return second_best

    def provoke(self, start: Snapshot, step: Step, rolls: int) -> Failure | None:
        """Play the step that had the fault until it has it again."""
        asked = 0
        for luckier in itertools.islice(self.rerolled(start, step), _ROLLS_FOR_QUESTIONS):
            machine = Machine(luckier)
            answered = _answer(machine, step, luckier)
            failure = self.shown_at(machine)
            asked += bool(answered)
            if failure or answered is None or asked == rolls:
                return failure
        return None

    def rerolled(self, start: Snapshot, step: Step) -> Iterator[Snapshot]:
        """The same moment under ever different luck, the fewest keys first."""
        yield start
        changes_level = any(name == "level" for name, _ in step.gains)
        move = Move(Act.PRESS, (command(b""),), changes_level=changes_level)
        reroll, _ = luck.reroll_for(Situation(start, self._rules), move)
        keys, numbered = reroll
        machine = Machine(start)
        for roll in range(_ROLLS_THAT_TAKE_TURNS if luck.costs_turns(reroll) else 10**4):
            if numbered:
                machine.restore(start)
            if machine.type(b"%d" % roll + keys if numbered and roll else keys)[0]:
                return
            yield machine.snapshot()


def _answer(machine: Machine, step: Step, before: Snapshot) -> bool | None:
    """Whether the game asked the step's questions and went on; None if no luck could help."""
    answers = [_keys_now(exchange, before) for exchange in step.exchanges]
    if None in answers:
        return None
    prompt, question, choices = machine.type(b"")
    for number, (exchange, keys) in enumerate(zip(step.exchanges, answers, strict=True)):
        # Another square or other monsters bring questions of their own, and take some away.
        if not asks(exchange, prompt, question) and prompt == PromptKind.CHOICE and "n" in choices:
            prompt, question, choices = machine.type(b"n")
        if keys and asks(exchange, prompt, question):
            prompt, question, choices = machine.type(keys)
        elif keys != b"n" and not exchange.question.startswith("Call "):
            # What a command first asks hardly ever depends on luck.
            return False if number > 1 else None
    return back_out(machine)


def asks(exchange: Exchange, prompt: int, question: str) -> bool:
    """Whether this is the same question. Its later words name items and list their letters."""
    return prompt == exchange.prompt and question.split()[:2] == exchange.question.split()[:2]


def _keys_now(exchange: Exchange, snapshot: Snapshot) -> bytes | None:
    if chosen := exchange.item:
        alike = [item for item in State(snapshot).inventory if item.type == chosen.type]
        alike.sort(key=lambda it: (it.blessing != chosen.blessing, it.letter != chosen.letter))
        return alike[0].letter.encode() if alike else None
    if exchange.species is not None:
        ways = [key for key, kind in neighbours(snapshot).items() if kind == exchange.species]
        if ways and exchange.keys[-1:] not in ways:
            return exchange.keys[:-1] + ways[0]
    return exchange.keys

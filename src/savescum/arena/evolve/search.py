"""The main loop: rounds of one child an island, then the finals, all within one budget."""

import contextlib
import hashlib
import math
import random
import time
from collections.abc import Callable
from typing import NamedTuple

from savescum.arena.bots import Bot
from savescum.arena.evolve import finals
from savescum.arena.evolve.islands import Islands
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.mutator import Mutator
from savescum.arena.evolve.records import ROOT, Candidate, Fate
from savescum.arena.evolve.scoring import Scorer
from savescum.arena.evolve.watch import Watch
from savescum.errors import SavescumError

_SEARCH_SHARE = 0.6  # of the time; the finals get the rest
_MOST_BARREN = 12


class Budget(NamedTuple):
    """For the folder as a whole, not for one command."""

    seconds: float
    children: int | None = None
    final_games: int | None = None


class Search:
    def __init__(
        self, ledger: Ledger, watch: Watch, mutator: Mutator, say: Callable[[str], None]
    ) -> None:
        self._ledger, self._watch, self._mutator = ledger, watch, mutator
        self._scorer = Scorer(ledger, watch, say)
        self._islands = Islands(ledger.settings.islands, ledger.candidates)
        self._barren = 0

    def run(self, bot: Bot, budget: Budget) -> None:
        ledger = self._ledger
        had_ended, before = ledger.has_ended, self._work_done()
        if not ledger.candidates:
            root = Candidate(
                number=ROOT, round=0, created=int(time.time()), hypothesis="The starting bot"
            )
            self._scorer.admit(root, bot)
        if ledger.verdicts and not ledger.verdicts[-1].gain:
            self._finish(budget)
        self._finish_round()
        is_spent = ledger.facts.get("spent") == [budget.seconds, budget.children]
        if not is_spent:
            self._search(budget)
        if (had_ended or is_spent) and self._work_done() == before:
            self._scorer.say(
                "It has already ended: raise --time-limit or --candidates to search on"
            )

    def _work_done(self) -> tuple[int, int]:
        return len(self._ledger.candidates), len(self._ledger.verdicts)

    def _search(self, budget: Budget) -> None:
        ledger = self._ledger
        began = ledger.verdict.ended if ledger.verdict else 0.0
        deadline = began + _SEARCH_SHARE * (budget.seconds - began)
        while self._watch.seconds < deadline and self._plan_round(budget):
            self._finish_round()
        if len(ledger.candidates) == ledger.facts.get("judged"):
            return
        if finals.open_verdict(self._scorer, self._left(budget), budget.final_games):
            self._finish(budget)
        else:
            ledger.note(judged=len(ledger.candidates))

    def _left(self, budget: Budget) -> Callable[[], float]:
        return lambda: budget.seconds - self._watch.seconds

    def _finish(self, budget: Budget) -> None:
        ledger, verdict = self._ledger, self._ledger.verdicts[-1]
        finals.reach_verdict(verdict, self._scorer, self._left(budget))
        verdict.ended = self._watch.seconds
        # First, or a crash here would let the same command search on in the seconds that are left.
        ledger.note(spent=[budget.seconds, budget.children], judged=len(ledger.candidates))
        ledger.save_verdict(verdict)

    def _plan_round(self, budget: Budget) -> bool:
        ledger, candidates = self._ledger, self._ledger.candidates
        born = sum(bool(each.parents) for each in candidates)
        room = math.inf if budget.children is None else budget.children - born
        planned = []
        for offset in range(int(min(ledger.settings.islands, max(0, room)))):
            number, island = len(candidates) + offset, (born + offset) % ledger.settings.islands
            chance = random.Random(f"{ledger.settings.seed} {number}")
            planned.append(
                Candidate(
                    number=number,
                    round=candidates[-1].round + 1,
                    created=int(time.time()),
                    island=island,
                    parents=self._islands.choose_parents(island, chance),
                )
            )
        ledger.save(*planned)
        return bool(planned)

    def _finish_round(self) -> None:
        ledger, mutator, recipe = self._ledger, self._mutator, None
        if mutator.recipe:
            recipe = hashlib.sha256(mutator.recipe.encode()).hexdigest()[:16]
            ledger.note(**{f"recipe {recipe}": mutator.recipe})
        mutations = mutator.mutate(ledger.having(Fate.PLANNED), ledger, self._watch)
        with contextlib.closing(mutations):
            for child, bot, hypothesis, failure in mutations:
                child.mutator, child.recipe, child.hypothesis = mutator.name, recipe, hypothesis
                if bot:
                    self._scorer.admit(child, bot)
                else:
                    self._scorer.settle(child, Fate.MUTATOR_FAILED, failure)
                self._barren = self._barren + 1 if child.fate is Fate.MUTATOR_FAILED else 0
        self._scorer.score_waiting()
        if self._barren >= _MOST_BARREN:
            last = ledger.having(Fate.MUTATOR_FAILED)[-1]
            raise SavescumError(f"the mutator failed {self._barren} times in a row: {last.detail}")

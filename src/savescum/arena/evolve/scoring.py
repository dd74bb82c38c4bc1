"""Take a candidate from its files, through the screen and the full evaluation, to its commit."""

import dataclasses
import json
from collections.abc import Callable, Sequence

import msgspec

from savescum.arena import ratings
from savescum.arena.bots import Bot
from savescum.arena.evaluation import Entry, evaluate
from savescum.arena.evolve import numbers
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import BUILT_IN, FORMAT, ROOT, Candidate, Fate, Score
from savescum.arena.evolve.report import outcome
from savescum.arena.records import FAILED, Ending
from savescum.arena.results import Result
from savescum.arena.store import read_result
from savescum.arena.suites import Suite
from savescum.support.executor import Executor
from savescum.support.text import printable

_LONGEST_SUBJECT = 72


@dataclasses.dataclass
class Scorer:
    ledger: Ledger
    executor: Executor
    say: Callable[[str], None]

    def admit(self, candidate: Candidate, bot: Bot) -> None:
        """Keep its files, so that no crash can cost the mutation."""
        tree = self.ledger.lineage.store(bot.files)
        twin = next((each for each in self.ledger.candidates if each.tree == tree), None)
        candidate.tree, candidate.numbers = tree, numbers.numbers_of(bot)
        candidate.code = numbers.without_settings(bot).digest
        if twin:
            self.settle(candidate, Fate.UNCHANGED, f"its files are those of {twin.number}")
        else:
            candidate.fate = Fate.WAITING
            self.ledger.save(candidate)

    def score_waiting(self) -> None:
        settings, waiting = self.ledger.settings, self.ledger.having(Fate.WAITING)
        passed = []
        for each, result in zip(
            waiting, self.play(waiting, settings.screen, "screen"), strict=True
        ):
            each.screen = Score.of(result)
            if refusal := self._refusal(each, result):
                self.settle(each, *refusal)
            else:
                passed.append(each)
        for each, result in zip(passed, self.play(passed, settings.full, "full"), strict=True):
            each.full = Score.of(result)
            self.settle(each, Fate.SCORED)

    def play(self, candidates: Sequence[Candidate], suite: Suite, stage: str) -> list[Result]:
        ledger, limits, rating = (
            self.ledger,
            self.ledger.settings.limits,
            self.ledger.settings.rating,
        )
        entries = [
            Entry(ledger.bot(each), suite, ledger.place(each.number, stage), limits, rating)
            for each in candidates
        ]
        results = evaluate(entries, self.executor)
        # A game that a worker lost is no fault of the bot's, so it gets a second try.
        if any(game.ending is Ending.LOST for result in results for game in result.games):
            results = evaluate(entries, self.executor)
        return results

    def settle(self, candidate: Candidate, fate: Fate, detail: str = "") -> None:
        ledger = self.ledger
        parents = [ledger.candidates[number] for number in candidate.parents]
        candidate.fate, candidate.detail = fate, detail
        candidate.commit = ledger.lineage.commit(
            f"refs/heads/candidates/{candidate.number}",
            candidate.tree or parents[0].tree,
            [candidate.origin] if candidate.origin else [each.commit for each in parents],
            self._message(candidate),
            candidate.created,
        )
        if not ledger.verdict and ledger.ranking():
            ledger.lineage.point("refs/heads/best", ledger.ranking()[0].commit)
        ledger.save(candidate)
        self.say(f"Candidate {candidate.number}: {outcome(candidate)}")

    def _refusal(self, candidate: Candidate, result: Result) -> tuple[Fate, str] | None:
        """Against its parent on the same seeds. An import is held against the starting bot."""
        if candidate.number == ROOT:
            return None
        rival = (candidate.parents or [ROOT])[0]
        theirs = read_result(self.ledger.place(rival, "screen"))
        failures = [game for game in result.games if game.ending in FAILED]
        more = len(failures) - Score.of(theirs).failed
        if len(failures) == len(result.games) or more > len(result.games) / 4:
            return Fate.BROKEN, f"{failures[0].ending}: {failures[0].detail}"
        # Only for the tuner: a considered change may mend what these few games never met.
        if candidate.mutator == BUILT_IN and result.games == theirs.games:
            cut_short = any(game.ending is Ending.OUT_OF_ACTIONS for game in result.games)
            if self.ledger.settings.protocol == "screen" or not cut_short:
                return Fate.UNCHANGED, f"it plays as {rival} does"
        gain = ratings.paired_difference(result.points, theirs.points)
        # About one standard error: a few games must not turn away most of the good children.
        doubt = 0.0 if gain.high is None else (gain.high - gain.value) / 2.5
        if gain.value + doubt < 0:
            return Fate.SCREENED_OUT, f"{-gain.value:.2f} points a game below {rival}"
        return None

    def _message(self, candidate: Candidate) -> str:
        facts, suite = self.ledger.facts, self.ledger.settings.full
        fields = msgspec.to_builtins(candidate)
        for private in ("created", "tree", "code", "numbers", "commit"):
            del fields[private]
        record = {
            "format": FORMAT,
            "evolution": facts["id"],
            "objective": suite.objective,
            "protocol": suite.protocol,
            "objective_digest": suite.digest,
            "rated_by": self.ledger.settings.rating,
            **fields,
            "recipe": facts.get(f"recipe {candidate.recipe}"),
        }
        subject = printable(f"Candidate {candidate.number}: {candidate.hypothesis or 'no words'}")
        return f"{subject:.{_LONGEST_SUBJECT}}\n\n{json.dumps(record, indent=2)}\n"

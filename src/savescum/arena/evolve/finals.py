"""Choose a champion on held-out seeds, then measure its gain on seeds that chose nothing."""

import json
import shutil
from collections.abc import Callable, Sequence

import msgspec

from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import FORMAT, ROOT, Candidate, Score, Verdict
from savescum.arena.evolve.scoring import Scorer
from savescum.arena.results import compare
from savescum.arena.suites import MOST_GAMES

FINALISTS = 5
_HELD_OUT_SHARE = 0.4  # of the time that is left
# For what a game's own seconds leave out, such as idle workers, and for the page.
_SLACK = 1.15


def open_verdict(
    scorer: Scorer, seconds_left: Callable[[], float], final_games: int | None
) -> Verdict | None:
    """None if no candidate but the starting bot was scored."""
    ledger = scorer.ledger
    finalists = _finalists(ledger)
    if not finalists:
        return None
    if final_games:
        games = max(2, final_games // 4)
    else:
        scores = [each.score for each in finalists]
        games = _affordable(scorer, scores, _HELD_OUT_SHARE * seconds_left())
    verdict = Verdict(
        number=len(ledger.verdicts) + 1,
        finalists=[each.number for each in finalists],
        held_out_games=games,
        final_games=final_games or 0,
    )
    ledger.save_verdict(verdict)
    return verdict


def reach_verdict(verdict: Verdict, scorer: Scorer, seconds_left: Callable[[], float]) -> None:
    """All but the saving of it."""
    ledger, number = scorer.ledger, verdict.number
    root, finalists = ledger.candidates[ROOT], [ledger.candidates[n] for n in verdict.finalists]
    if verdict.champion is None:
        suite = ledger.settings.held_out(number, verdict.held_out_games)
        scorer.say(f"Scoring the best {len(finalists)} again, on {suite.games} held-out seeds")
        verdict.held_out = list(map(Score.of, scorer.play(finalists, suite, f"held-out-{number}")))
        best = max(verdict.held_out, key=lambda score: score.rating)
        verdict.champion = verdict.finalists[verdict.held_out.index(best)]
        verdict.final_games = verdict.final_games or _affordable(
            scorer, [best, root.score], seconds_left()
        )
        ledger.save_verdict(verdict)
    champion = ledger.candidates[verdict.champion]
    suite = ledger.settings.final(number, verdict.final_games)
    scorer.say(f"Comparing {champion.number} with the starting bot, on {suite.games} fresh seeds")
    ours, theirs = scorer.play([champion, root], suite, f"final-{number}")
    verdict.final, gain = [Score.of(ours), Score.of(theirs)], compare(ours, theirs)
    _crown(ledger, champion, msgspec.structs.replace(verdict, gain=gain))
    verdict.gain = gain


def _finalists(ledger: Ledger) -> list[Candidate]:
    """The best, and any earlier champion. One stands for all whose games came out alike."""
    holders = [ledger.candidates[ledger.verdict.champion or ROOT]] if ledger.verdict else []
    by_play = {_play_of(each): each for each in holders}
    children = [each for each in ledger.ranking() if each.number != ROOT]
    best = [each for each in children if by_play.setdefault(_play_of(each), each) is each]
    return best[:FINALISTS] + [each for each in holders if each not in best[:FINALISTS]]


def _play_of(candidate: Candidate) -> Score:
    return msgspec.structs.replace(candidate.score, seconds=0.0)


def _affordable(scorer: Scorer, players: Sequence[Score], seconds: float) -> int:
    """Games for each. A short search gets short finals, however much time is left."""
    each_seed = _SLACK * sum(score.seconds for score in players) / scorer.executor.slots
    searched = sum(
        score.games
        for each in scorer.ledger.candidates
        for score in (each.screen, each.full)
        if score
    )
    return max(2, int(min(seconds / max(each_seed, 1e-3), searched / len(players), MOST_GAMES)))


def _crown(ledger: Ledger, champion: Candidate, verdict: Verdict) -> None:
    record = {"format": FORMAT} | msgspec.to_builtins(verdict)
    del record["ended"]
    message = f"Champion {verdict.number}\n\n{json.dumps(record, indent=2)}\n".encode()
    tag = f"champion-{verdict.number}"
    ledger.lineage.git(
        "tag", "--force", "--annotate", "--file=-", tag, champion.commit, given=message
    )
    ledger.lineage.point("refs/heads/best", champion.commit)
    draft, folder = ledger.folder / ".champion", ledger.folder / tag
    for each in (draft, folder):
        shutil.rmtree(each, ignore_errors=True)
    ledger.bot(champion).unpack(draft)
    draft.rename(folder)

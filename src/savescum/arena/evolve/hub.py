"""Share checkpoints through any git remote. What comes back is a stranger's code and data."""

import json
import re
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from savescum.arena.bots import ENTRY_FILES, Bot
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import FORMAT, ROOT, Candidate
from savescum.arena.evolve.report import leaders
from savescum.arena.evolve.scoring import Scorer
from savescum.arena.records import USUAL_RATING
from savescum.errors import InputError, SavescumError
from savescum.support.checks import check_format

_SHARED, _INCOMING = "refs/heads/savescum", "refs/incoming"
_CHECKPOINTS, _MOST_OFFERS = 5, 1000
_MOST_MESSAGE_BYTES = 2**20
_BRANCH = re.compile(r"[0-9a-f]{12}/\d{1,9}", re.ASCII)


class _Offer(NamedTuple):
    name: str
    commit: str
    hypothesis: str
    claim: float | None  # its rating, if that is our rating, of our objective digest


def push(ledger: Ledger, remote: str) -> list[int]:
    """The leaders, with their ancestors, on branches that no other evolution writes to."""
    checkpoints = [each for each in leaders(ledger) if each.number != ROOT][:_CHECKPOINTS]
    if not checkpoints:
        raise InputError(f"{ledger.folder}: no candidate has been scored yet")
    refs = [f"{each.commit}:{_SHARED}/{ledger.facts['id']}/{each.number}" for each in checkpoints]
    options = ("--quiet", "--no-signed", "--no-follow-tags", "--recurse-submodules=no")
    ledger.lineage.git("push", *options, "--", _address(remote), *refs, remote=True)
    return [each.number for each in checkpoints]


def pull(scorer: Scorer, remote: str, most: int) -> list[Candidate]:
    """Import and score checkpoints that are new here. No claimed score is kept."""
    ledger, lineage = scorer.ledger, scorer.ledger.lineage
    if not ledger.candidates or not all(each.commit or each.origin for each in ledger.candidates):
        raise InputError(
            f"{ledger.folder}: it stopped within a round: let evolve finish that first"
        )
    imported: list[Candidate] = []
    options = ("--quiet", "--prune", "--no-prune-tags", "--no-tags", "--recurse-submodules=no")
    lineage.git(
        "fetch", *options, "--", _address(remote), f"+{_SHARED}/*:{_INCOMING}/*", remote=True
    )
    for offer in sorted(_offers(scorer), key=lambda each: (each.claim is None, -(each.claim or 0))):
        if len(imported) == most:
            break
        try:
            bot = Bot(offer.name, lineage.files(offer.commit))
            if not any(each.path in ENTRY_FILES for each in bot.files):
                raise InputError("it has no bot.py")
        except SavescumError as error:
            scorer.say(f"Refused {offer.name}: {error}")
            continue
        if lineage.store(bot.files) not in {each.tree for each in ledger.candidates}:
            candidate = Candidate(
                number=len(ledger.candidates),
                round=ledger.candidates[-1].round,
                created=int(time.time()),
                origin=offer.commit,
                hypothesis=f"Pulled {offer.name}: {offer.hypothesis}",
            )
            scorer.admit(candidate, bot)
            imported.append(candidate)
    scorer.score_waiting()
    return imported


def _offers(scorer: Scorer) -> Iterator[_Offer]:
    ledger = scorer.ledger
    listing = ledger.lineage.text(
        "for-each-ref", "--sort=-committerdate", f"--count={_MOST_OFFERS}",
        "--format=%(objectname) %(refname:lstrip=2)", _INCOMING,
    )  # fmt: skip
    known = {commit for each in ledger.candidates for commit in (each.commit, each.origin)}
    for commit, _, name in (line.partition(" ") for line in listing.split("\n") if line):
        if commit in known or not _BRANCH.fullmatch(name):
            continue
        try:
            raw = ledger.lineage.git("cat-file", "commit", commit, most=_MOST_MESSAGE_BYTES)
            yield _offer(name, commit, json.loads(raw.split(b"\n\n", 2)[2]), ledger)
        except SavescumError as error:
            scorer.say(f"Refused {name}: {error}")
        except (ValueError, LookupError, TypeError, RecursionError, OverflowError):
            scorer.say(f"Refused {name}: its commit holds no record of a candidate")


def _offer(name: str, commit: str, record: Any, ledger: Ledger) -> _Offer:
    check_format(record["format"], FORMAT)
    measure = record["objective_digest"], record.get("rated_by", USUAL_RATING)
    comparable = measure == (ledger.settings.full.digest, ledger.settings.rating)
    claim = float(record["full"]["rating"]) if comparable else None
    return _Offer(name, commit, " ".join(str(record["hypothesis"])[:400].split()), claim)


def _address(remote: str) -> str:
    if not remote.strip() or remote.strip().startswith("-"):
        raise InputError(f"{remote!r:.60} is not the URL or path of a git repository")
    return remote.strip()

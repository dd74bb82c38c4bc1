"""One web page: the verdict, leaderboard, archives, lineage, and a replay of each best game."""

import functools
import html
import re
import string
from pathlib import Path

from savescum.arena.evolve import report
from savescum.arena.evolve.drawings import archives, family_tree
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import Candidate
from savescum.arena.report import game_line
from savescum.arena.store import open_store
from savescum.errors import SavescumError
from savescum.runs.run import Run
from savescum.support.files import write_atomically
from savescum.support.text import printable
from savescum.viewer.page import asset, page_of, source_hash

_MOST_LISTED = 2000
_ALLOWED = re.compile(r"(script|style)-src '([^']+)'")


def write_page(ledger: Ledger) -> None:
    leaders, verdict = report.leaders(ledger), ledger.verdict
    if not leaders:
        return
    replays = [_best_game(ledger, each) for each in leaders]
    script = asset("page.js", __package__)
    style = asset("page.css") + asset("page.css", __package__)
    # A frame inherits this page's policy, so that must allow what the viewer's allows.
    allowed = {
        "script": {f"sha256-{source_hash(script)}"},
        "style": {f"sha256-{source_hash(style)}"},
    }
    for kind, source in _ALLOWED.findall("".join(page[:1000] for _, page in replays)):
        allowed[kind].add(source)
    held_out = report.held_out_scores(ledger)
    rows = [
        _row(
            _link(each.number),
            report.with_interval(each.score.estimate),
            report.with_interval(held_out[each.number].estimate) if each.number in held_out else "",
            f"{each.score.depth:.1f}",
            f"{each.score.experience:.1f}",
            _text(each.hypothesis),
            _button(caption, page) if page else _text(caption),
        )
        for each, (caption, page) in zip(leaders, replays, strict=True)
    ]
    listed = ledger.candidates[-_MOST_LISTED:]
    page = string.Template(asset("page.html", __package__)).substitute(
        bot=_text(ledger.facts["bot"]),
        summary=_text(f"{report.suite_line(ledger)} · {report.tally(ledger)}"),
        conclusion=report.conclusion(verdict) if verdict else "There is no champion yet.",
        leaderboard="".join(rows),
        archives=archives(ledger),
        family_tree=family_tree(listed, verdict.champion if verdict else None),
        candidates="".join(map(_candidate_row, listed)),
        script=script,
        style=style,
        **{f"{kind}s": " ".join(f"'{s}'" for s in sorted(each)) for kind, each in allowed.items()},
    )
    write_atomically(ledger.folder / report.PAGE, page.encode())


def _best_game(ledger: Ledger, candidate: Candidate) -> tuple[str, str]:
    """A caption and a page, or why there is no page."""
    try:
        with open_store(ledger.place(candidate.number, "full")) as store:
            game = max(store.result().games, key=lambda each: each.points)
            return f"Candidate {candidate.number}, {game_line(game)}", _replay(store.run_file(game))
    except SavescumError:
        return "Its games are missing", ""


@functools.lru_cache(16)
def _replay(run_file: Path) -> str:
    return page_of(Run.load(run_file)).decode()


def _candidate_row(each: Candidate) -> str:
    return _row(
        f'<span id="candidate-{each.number}">{each.number}</span>',
        ", ".join(map(_link, each.parents)),
        "all" if each.island is None else str(each.island),
        _text(report.outcome(each)),
        _text(each.hypothesis),
        f"<code>{each.commit[:10]}</code>",
    )


def _button(caption: str, page: str) -> str:
    return f'<button data-caption="{_text(caption)}" data-page="{html.escape(page)}">Watch</button>'


def _link(number: int) -> str:
    return f'<a href="#candidate-{number}">{number}</a>'


def _row(*cells: str) -> str:
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>\n"


def _text(text: str) -> str:
    return html.escape(printable(text))

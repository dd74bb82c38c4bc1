"""One web page: the verdict, leaderboard, archives, lineage, and a replay of each best game."""

import functools
import html
import re
import string
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from savescum.arena.evolve import report
from savescum.arena.evolve.drawings import archives, family_tree
from savescum.arena.evolve.ledger import Ledger, read_ledger
from savescum.arena.evolve.records import Candidate
from savescum.arena.report import game_line
from savescum.arena.store import open_store
from savescum.errors import SavescumError
from savescum.runs.run import Run
from savescum.support.files import write_atomically
from savescum.support.text import printable
from savescum.viewer.page import asset, page_of, source_hash

_MOST_LISTED = 2000
_SHORTEST_PAUSE, _LONGEST_PAUSE, _REST_PER_SECOND_OF_WORK = 5, 60, 20
_OF_A_LEADER = ("Candidate", "Rating", "Held out", "Depth", "Experience", "Hypothesis", "Best game")
_OF_A_CANDIDATE = ("Candidate", "Parents", "Island", "Outcome", "Hypothesis", "Commit")
_ALLOWED = re.compile(r"(script|style)-src '([^']+)'")


class PageKeeper:
    """Keeps the page of a running evolution fresh, at a small share of its time."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._due = folder, 0.0

    def refresh(self) -> None:
        if (began := time.monotonic()) >= self._due:
            write_page(read_ledger(self._folder), running=True)
            pause = _REST_PER_SECOND_OF_WORK * (time.monotonic() - began)
            self._due = time.monotonic() + min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)


def write_page(ledger: Ledger, *, running: bool) -> None:
    leaders, verdict = report.leaders(ledger), ledger.verdict
    champion = verdict.champion if verdict else None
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
        (
            _link(each.number) + _badge(each, champion),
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
        stage=_stage(ledger, running),
        conclusion=report.conclusion(verdict) if verdict else report.no_champion(ledger),
        leaderboard=_table(_OF_A_LEADER, rows),
        archives=archives(ledger),
        family_tree=family_tree(listed, champion),
        candidates=_table(_OF_A_CANDIDATE, [_candidate_row(each, champion) for each in listed]),
        script=script,
        style=style,
        **{f"{kind}s": " ".join(f"'{s}'" for s in sorted(each)) for kind, each in allowed.items()},
    )
    write_atomically(ledger.folder / report.PAGE, page.encode())


def _stage(ledger: Ledger, running: bool) -> str:
    now = time.strftime("%Y-%m-%d %H:%M:%S %Z")
    if running:
        # A command that is killed cannot say so.
        return (
            f"Running, as of {now}. If reloading the page brings no later time within a minute or "
            "two, the command was killed."
        )
    if ledger.has_ended:
        return f"Ended, as of {now}. A higher --time-limit or --candidates takes it further."
    return f"Stopped early, as of {now}. The same command carries on."


def _best_game(ledger: Ledger, candidate: Candidate) -> tuple[str, str]:
    """A caption and a page, or why there is no page."""
    try:
        with open_store(ledger.place(candidate.number, "full")) as store:
            game = max(
                store.result().games, key=lambda each: each.points_by(ledger.settings.rating)
            )
            return f"Candidate {candidate.number}, {game_line(game)}", _replay(store.run_file(game))
    except SavescumError:
        return "Its games are missing", ""


@functools.lru_cache(16)
def _replay(run_file: Path) -> str:
    return page_of(Run.load(run_file)).decode()


def _candidate_row(each: Candidate, champion: int | None) -> Sequence[str]:
    return (
        f'<span id="candidate-{each.number}">{each.number}</span>{_badge(each, champion)}',
        ", ".join(map(_link, each.parents)),
        "all" if each.island is None else str(each.island),
        _text(report.outcome(each)),
        _text(each.hypothesis),
        each.commit and f"<code>{each.commit[:10]}</code>",
    )


def _badge(candidate: Candidate, champion: int | None) -> str:
    return " <mark>champion</mark>" if candidate.number == champion else ""


def _button(caption: str, page: str) -> str:
    return f'<button data-caption="{_text(caption)}" data-page="{html.escape(page)}">Watch</button>'


def _link(number: int) -> str:
    return f'<a href="#candidate-{number}">{number}</a>'


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Each cell carries its heading, for a screen too narrow for columns."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    cell = '<td data-heading="{}">{}</td>'.format
    body = "".join(f"<tr>{''.join(map(cell, headings, row))}</tr>\n" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _text(text: str) -> str:
    return html.escape(printable(text))

"""A campaign as one HTML page with no script: findings, coverage over time, and what is left."""

import html
import string
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import PurePath

from savescum.engine.functions import functions
from savescum.hunt.fuzz.coverage import blocks
from savescum.hunt.fuzz.store import Listed, Progress, Store
from savescum.hunt.plain import Standing
from savescum.support.text import printable

_WIDTH, _HEIGHT = 900, 240
_MOST_POINTS = 600
_STANDINGS = {
    Standing.SHOWN: "shows it",
    Standing.SILENT: "silent",
    Standing.UNCONFIRMED: "disagrees: not a finding",
}


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def page_of(store: Store, sometimes: Sequence[str]) -> bytes:
    history = [Progress(), *store.history()]
    now, reached, findings = history[-1], store.reached(), store.findings()
    unreached = [name for start, name in functions().items() if start not in reached]
    template = (resources.files(__package__) / "page.html").read_text(encoding="utf-8")
    return (
        string.Template(template)
        .substitute(
            time=clock(now.seconds),
            commands=f"{now.commands:,}",
            functions=f"{now.functions / len(functions()):.1%}",
            blocks=f"{now.blocks / len(blocks()):.1%}",
            faults=sum(finding.standing != Standing.UNCONFIRMED for finding in findings),
            findings="".join(map(_finding_row, findings)) or "<tr><td>None so far.</td></tr>",
            function_line=_line(history, [it.functions / len(functions()) for it in history]),
            block_line=_line(history, [it.blocks / len(blocks()) for it in history]),
            marks="".join(_mark(finding, now.seconds) for finding in findings),
            sometimes=_sometimes(store, sometimes),
            unreached_count=f"{len(unreached):,} of {len(functions()):,}",
            unreached="".join(f"<li>{_text(name)}</li>" for name in unreached),
        )
        .encode()
    )


def _text(text: str) -> str:
    return html.escape(printable(text))


def _link(file: str, label: str) -> str:
    return f'<a href="./{_text(file)}">{_text(label)}</a>'


def _row(cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _finding_row(finding: Listed) -> str:
    report = str(PurePath(finding.file).with_suffix(".md"))
    return _row((
        f"{_link(report, finding.title)}<br><code>{_text(finding.message)}</code>",
        _STANDINGS[Standing(finding.standing)],
        _link(finding.file, f"{finding.keys:,}"),
        f"{finding.sightings:,}",
        clock(finding.first_seconds),
    ))  # fmt: skip


def _line(history: list[Progress], shares: list[float]) -> str:
    end = history[-1].seconds or 1
    points = [
        f"{_WIDTH * progress.seconds / end:.1f},{_HEIGHT * (1 - share):.1f}"
        for progress, share in zip(history, shares, strict=True)
    ]
    return " ".join([*points[:: 1 + len(points) // _MOST_POINTS], points[-1]])


def _mark(finding: Listed, end: float) -> str:
    x = _WIDTH * finding.first_seconds / end
    return (
        f'<circle cx="{x:.1f}" cy="{_HEIGHT}" r="4"><title>{_text(finding.title)}</title></circle>'
    )


def _sometimes(store: Store, names: Sequence[str]) -> str:
    rows = (
        _row(
            (
                _text(name),
                _link(f"sometimes/{name}.json", "met") if store.has_example(name) else "never met",
            )
        )
        for name in names
    )
    return f'<h2>Sometimes</h2><table id="sometimes">{"".join(rows)}</table>' if names else ""

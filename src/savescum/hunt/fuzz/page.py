"""A campaign as one HTML page with no script: findings, coverage over time, and what is left."""

import enum
import html
import string
import time
from collections.abc import Iterable
from importlib import resources
from pathlib import PurePath

from savescum.hunt.examine import Failure
from savescum.hunt.fuzz.campaign import waits_for
from savescum.hunt.fuzz.quarry import Quarry, quarry_of
from savescum.hunt.fuzz.rounds import Target
from savescum.hunt.fuzz.store import Listed, Progress, Store
from savescum.hunt.plain import Standing
from savescum.hunt.writeup import title_of
from savescum.support.text import printable

SECONDS_BETWEEN_PAGES = 5
_MOST_POINTS = 600
_STANDINGS = {
    Standing.SHOWN: "shows it",
    Standing.SILENT: "silent",
    Standing.UNCONFIRMED: "disagrees: not a finding",
}


class Stage(enum.StrEnum):
    # A command that is killed cannot say so.
    RUNNING = (
        f"Running, as of $now. The page is rewritten every {SECONDS_BETWEEN_PAGES} s: "
        "if reloading it brings no later time, the command was killed."
    )
    STOPPED = "Stopped early, at $now. The same command carries on."
    ENDED = "Ended at $now, when its time was up. The same command fuzzes further."


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def page_of(store: Store, stage: Stage, quarry: Quarry | None = None) -> bytes:
    hunted, functions, blocks, *_ = quarry or quarry_of(Target())
    history = [Progress(), *store.history()]
    now, unreached, findings = history[-1], _unreached(functions, store.reached()), store.findings()
    template = (resources.files(__package__) / "page.html").read_text(encoding="utf-8")
    return (
        string.Template(template)
        .substitute(
            stage=string.Template(stage).substitute(now=time.strftime("%Y-%m-%d %H:%M:%S %Z")),
            game=_text(hunted.game if hunted.is_default else str(hunted)),
            judge="Plain game" if hunted.game_hash else "Plain nle",
            time=clock(now.seconds),
            commands=f"{now.commands:,}",
            functions=f"{now.functions / len(functions):.1%}",
            blocks=f"{now.blocks / len(blocks):.1%}",
            faults=sum(finding.standing != Standing.UNCONFIRMED for finding in findings),
            findings="".join(map(_finding_row, findings)) or _row(["None so far."]),
            suspects=_suspects(store.suspects()),
            function_line=_line(history, [it.functions / len(functions) for it in history]),
            block_line=_line(history, [it.blocks / len(blocks) for it in history]),
            marks="".join(_mark(finding, now.seconds) for finding in findings),
            sometimes=_sometimes(store.sometimes()),
            unreached_count=f"{len(unreached):,} of {len(functions):,}",
            unreached="".join(f"<li>{_text(name)}</li>" for name in unreached),
        )
        .encode()
    )


def _unreached(functions: dict[int, str], reached: set[int]) -> list[str]:
    """The compiler splits some functions, and the parts share a name."""
    entered = {name for start, name in functions.items() if start in reached}
    names = (name for start, name in functions.items() if start not in reached)
    return [f"part of {name}" if name in entered else name for name in names]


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


def _suspects(suspects: list[Failure]) -> str:
    rows = [
        _row((
            f"{_text(title_of(fault))}<br><code>{_text(fault.message)}</code>",
            f"{len(run.keys):,}",
            waits_for(fault),
        ))
        for run, fault in suspects
    ]  # fmt: skip
    head = "<tr><th>Seen, and not yet confirmed</th><th>Keys</th><th>Carry on with</th></tr>"
    return _section("Suspects", rows, head)


def _line(history: list[Progress], shares: list[float]) -> str:
    end = history[-1].seconds or 1
    points = [
        f"{100 * progress.seconds / end:.2f},{100 * (1 - share):.2f}"
        for progress, share in zip(history, shares, strict=True)
    ]
    return " ".join([*points[:: 1 + len(points) // _MOST_POINTS], points[-1]])


def _mark(finding: Listed, end: float) -> str:
    x = finding.first_seconds / end
    return f'<circle cx="{x:.2%}" cy="100%" r="4"><title>{_text(finding.title)}</title></circle>'


def _sometimes(met: dict[str, bool]) -> str:
    rows = [
        _row((_text(name), _link(f"sometimes/{name}.json", "met") if met[name] else "never met"))
        for name in met
    ]
    return _section("Sometimes", rows)


def _section(title: str, rows: list[str], head: str = "") -> str:
    table = f'<table id="{title.lower()}">{head}{"".join(rows)}</table>'
    return f"<h2>{title}</h2>{table}" if rows else ""

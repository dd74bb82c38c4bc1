"""A report as text for a terminal, and as a Markdown table for the docs."""

from savescum.bench import yardstick
from savescum.bench.report import ALL_ROLES, Report, Row, Times, Yardstick

_ROLE_NAMES = {
    name[:3].lower(): name
    for name in (
        "Archeologist", "Barbarian", "Caveman", "Healer", "Knight", "Monk", "Priest", "Ranger",
        "Rogue", "Samurai", "Tourist", "Valkyrie", "Wizard",
    )
} | {ALL_ROLES: "All"}  # fmt: skip
_TIME_HEADINGS = ["median", "p90", "fastest", "median of wins", "p90 of wins"]


def text_lines(report: Report) -> list[str]:
    sections = []
    if rows := report.rows:
        sections += [
            _wins(rows),
            _times("Seconds", rows, [row.seconds for row in rows], ".2f"),
            _times("Yardsticks", rows, [row.yardsticks for row in rows], ".3f"),
            *(_milestones(rng, rows) for rng in report.settings.rng),
            _failures(report),
        ]
    sections.append(_footer(report))
    return [line for section in sections if section for line in ["", *section]][1:]


def markdown_lines(report: Report) -> list[str]:
    modes = report.settings.rng
    cells = {(row.role, row.rng): _markdown_cell(row) for row in report.rows}
    asked = [character.partition("-")[0] for character in report.settings.characters]
    played = {role for role, _ in cells}
    roles = dict.fromkeys(role for role in [*asked, *_ROLE_NAMES] if role in played)
    table = [
        ["Role", *modes],
        ["---"] * (1 + len(modes)),
        *([_ROLE_NAMES[role], *(cells.get((role, rng), "-") for rng in modes)] for role in roles),
    ]
    caption = "Share won, then median and p90 seconds of the wins:"
    return [caption, "", *(f"| {' | '.join(line)} |" for line in table)]


def _markdown_cell(row: Row) -> str:
    times = (_number(each, ".2f") for each in (row.seconds.wins_median, row.seconds.wins_p90))
    return ", ".join([f"{row.wins / row.n:.1%}", *times])


def _wins(rows: list[Row]) -> list[str]:
    headings = ["wins", "95% interval", "keys tried", "turns", "search/replay", "peak MB"]
    body = [
        [
            f"{row.role} {row.rng}",
            f"{row.wins}/{row.n}",
            "{:.1%} to {:.1%}".format(*row.interval),
            _number(row.keys_tried, ",.0f"),
            _number(row.turns, ",.0f"),
            _number(row.search_to_replay, ".1f"),
            f"{row.peak_megabytes:.0f}",
        ]
        for row in rows
    ]
    return _aligned([["", *headings], *body])


def _times(unit: str, rows: list[Row], times: list[Times], style: str) -> list[str]:
    body = [
        [
            f"{row.role} {row.rng}",
            *(_number(value, style, "inf") for value in (each.median, each.p90, each.fastest)),
            *(_number(value, style) for value in (each.wins_median, each.wins_p90)),
        ]
        for row, each in zip(rows, times, strict=True)
    ]
    return _aligned([[unit, *_TIME_HEADINGS], *body])


def _milestones(rng: str, rows: list[Row]) -> list[str]:
    rows = [row for row in rows if row.rng == rng]
    if not rows or not rows[-1].milestones:
        return []
    table = [["", *(row.role for row in rows), "mean", "p90"]]
    for name, overall in rows[-1].milestones.items():
        medians = [row.milestones[name].median if name in row.milestones else None for row in rows]
        seconds = [*medians, overall.mean, overall.p90]
        table.append([name, *(_number(each and each * 1000, ".0f") for each in seconds)])
    return [f"Milliseconds by milestone, {rng}: medians, then mean and p90", *_aligned(table)]


def _failures(report: Report) -> list[str]:
    lines = [
        f"  {trial.character}, seed {trial.seed}, {trial.rng}: {trial.stalled_at}"
        + ("" if trial.turns is None else f", on turn {trial.turns}")
        + f"; {trial.stall}"
        for trial in report.failures
    ]
    return ["Where each failure stalled", *lines] if lines else []


def _footer(report: Report) -> list[str]:
    settings = report.settings
    lines = [
        f"Worst role, {worst.rng}: {worst.role}, "
        + (
            "with an infinite median"
            if worst.median_to_overall is None
            else f"{worst.median_to_overall:.2f} times the overall median"
        )
        for worst in report.worst_roles
    ]
    lines += map(_yardstick, report.yardsticks)
    if settings.yardstick_steps != yardstick.STEPS:
        lines.append(f"The yardstick is an estimate, from {settings.yardstick_steps:,} steps")
    last_seed = settings.first_seed + settings.seeds - 1
    return [
        *lines,
        f"Trials: {report.done} of {report.planned}, seeds {settings.first_seed} to {last_seed}",
        f"Signature: {report.signature}",
    ]


def _yardstick(taken: Yardstick) -> str:
    after = "none" if taken.after is None else f"{taken.after:.2f}"
    return (
        f"Yardstick: {taken.mean:.2f} s ({taken.before:.2f} before, {after} after), "
        f"for {taken.trials} of the trials"
    )


def _number(value: float | None, style: str, missing: str = "-") -> str:
    return missing if value is None else format(value, style)


def _aligned(table: list[list[str]]) -> list[str]:
    label_width, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return [
        "  ".join([label.ljust(label_width), *map(str.rjust, cells, widths)])
        for label, *cells in table
    ]

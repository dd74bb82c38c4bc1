"""The page's two pictures, as SVG: the archives and the family tree."""

import html
import math
from collections.abc import Sequence

from savescum.arena.evolve.islands import EXPERIENCE_LEVELS, TURNS_A_LEVEL, Islands
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import Candidate
from savescum.arena.evolve.report import outcome
from savescum.support.text import printable

_CELL, _MARGIN = 32, 48
# In the family tree, x is a percentage of the width and y is in pixels, so text keeps its size.
_LOWEST_RATED, _UNRATED = 180, 220
_ROOM_FOR_A_NAME = 14


def archives(ledger: Ledger) -> str:
    islands = Islands(ledger.settings.islands, ledger.candidates)
    ratings = [each.score.rating for each in ledger.ranking()]
    bottom = _CELL * len(EXPERIENCE_LEVELS)
    right = _MARGIN + _CELL * len(TURNS_A_LEVEL)
    figures = []
    for island in range(ledger.settings.islands):
        elites, shapes = islands.elites(island), []
        for row, level in enumerate(EXPERIENCE_LEVELS):
            y = bottom - _CELL * (row + 1)
            shapes.append(_label(_MARGIN / 2, y + 19, level))
            for column in range(len(TURNS_A_LEVEL)):
                x = _MARGIN + _CELL * column
                square = f'<rect x="{x}" y="{y}" width="{_CELL - 2}" height="{_CELL - 2}" rx="4"'
                if elite := elites.get((row, column)):
                    glow = 0.25 + 0.75 * _share(elite.score.rating, ratings)
                    digits = 1 if elite.score.rating < 99.95 else 0
                    label = _label(x + _CELL / 2 - 1, y + 19, f"{elite.score.rating:.{digits}f}")
                    shapes.append(
                        _linked(elite, "elite", f'{square} opacity="{glow:.2f}"/>{label}')
                    )
                else:
                    shapes.append(f"{square}/>")
        shapes += [
            _label(_MARGIN + _CELL * column + 4, bottom + 16, round(turns))
            for column, turns in enumerate(TURNS_A_LEVEL)
            if column % 2 == 0
        ]
        figures.append(
            f'<figure><svg viewBox="0 0 {right} {bottom + 20}">{"".join(shapes)}</svg>'
            f"<figcaption>Island {island}</figcaption></figure>"
        )
    return "".join(figures)


def family_tree(candidates: Sequence[Candidate], champion: int | None) -> str:
    """By birth from left to right, and by rating upward."""
    ratings = [each.full.rating for each in candidates if each.full]
    step = 100 / max(1, len(candidates) - 1)

    def height(rating: float) -> int:
        return round((1 - _share(rating, ratings)) * _LOWEST_RATED)

    spots = {
        each.number: (round(step * index, 2), height(each.full.rating) if each.full else _UNRATED)
        for index, each in enumerate(candidates)
    }
    line = {champion}
    for each in reversed(candidates):
        line.update(each.parents if each.number in line else ())
    edges, dots, last_named = [], [], math.inf
    # Backwards, so that the champion is named even where names are crowded.
    for each in reversed(candidates):
        (x, y), kind = spots[each.number], "rated" if each.full else "unrated"
        kind = "royal" if each.number in line else kind
        for left, top in (spots[parent] for parent in each.parents if parent in spots):
            bend = round((left + x) / 2, 2)
            edges.append(
                f'<path class="{kind}" d="M{left} {top}C{bend} {top} {bend} {y} {x} {y}"/>'
            )
        name = ""
        if kind == "royal" and x <= last_named - _ROOM_FOR_A_NAME:
            name, last_named = f'<text x="{x}%" y="{y - 10}">{each.number}</text>', x
        dots.append(_linked(each, kind, f'<circle cx="{x}%" cy="{y}" r="5"/>{name}'))
    ends = {min(ratings), max(ratings)} if ratings else ()
    axis = {height(each): f"{each:.2f}" for each in ends} | {_UNRATED: "unrated"}
    labels = "".join(_label(-_MARGIN, y + 4, text) for y, text in axis.items())
    stretched = f'<svg viewBox="0 0 100 {_UNRATED}" preserveAspectRatio="none">'
    return (
        f'<svg height="{_UNRATED}">{labels}{stretched}{"".join(edges)}</svg>{"".join(dots)}</svg>'
    )


def _share(rating: float, ratings: Sequence[float]) -> float:
    span = max(ratings) - min(ratings)
    return (rating - min(ratings)) / span if span else 1.0


def _linked(candidate: Candidate, kind: str, shapes: str) -> str:
    tip = html.escape(
        printable(f"{candidate.number}, {outcome(candidate)}. {candidate.hypothesis}")
    )
    return (
        f'<a class="{kind}" href="#candidate-{candidate.number}"><title>{tip}</title>{shapes}</a>'
    )


def _label(x: float, y: float, text: object) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{text}</text>'

"""The page's two pictures, as SVG: the archives and the family tree."""

import html
from collections.abc import Sequence

from savescum.arena.evolve.islands import EXPERIENCE_LEVELS, TURNS_A_LEVEL, Islands
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import Candidate
from savescum.arena.evolve.report import outcome
from savescum.support.text import printable

_CELL, _MARGIN = 32, 48
_WIDTH, _HEIGHT = 1300, 300
_UNRATED = _HEIGHT - _MARGIN + 16  # where those without a rating lie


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
                    label = _label(x + _CELL / 2 - 1, y + 19, f"{elite.score.rating:.1f}")
                    shapes.append(
                        _linked(elite, "elite", f'{square} opacity="{glow:.2f}"/>{label}')
                    )
                else:
                    shapes.append(f"{square}/>")
        shapes += [
            _label(_MARGIN + _CELL * column + 4, bottom + 13, round(turns))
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
    ratings = [each.full.rating for each in candidates if each.full] or [0.0]
    step = (_WIDTH - 2 * _MARGIN) / max(1, len(candidates) - 1)

    def height(rating: float) -> float:
        return 24 + (1 - _share(rating, ratings)) * (_UNRATED - 60)

    spots = {
        each.number: (
            round(1.5 * _MARGIN + step * index),
            round(height(each.full.rating)) if each.full else _UNRATED,
        )
        for index, each in enumerate(candidates)
    }
    line = {champion}
    for each in reversed(candidates):
        line.update(each.parents if each.number in line else ())
    edges, dots = [], []
    for each in candidates:
        (x, y), kind = spots[each.number], "rated" if each.full else "unrated"
        kind = "royal" if each.number in line else kind
        for left, top in (spots[parent] for parent in each.parents if parent in spots):
            bend = (left + x) // 2
            edges.append(
                f'<path class="{kind}" d="M{left} {top}C{bend} {top} {bend} {y} {x} {y}"/>'
            )
        name = _label(x, y - 10, each.number) if kind == "royal" else ""
        dots.append(_linked(each, kind, f'<circle cx="{x}" cy="{y}" r="5"/>{name}'))
    axis = [_label(28, height(each) + 4, f"{each:.1f}") for each in (min(ratings), max(ratings))]
    shapes = "".join([*axis, _label(28, _UNRATED + 4, "unrated"), *edges, *dots])
    return f'<svg viewBox="0 0 {_WIDTH} {_UNRATED + 16}">{shapes}</svg>'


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

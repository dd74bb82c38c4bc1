"""What the player remembers of the whole dungeon, of its last prayer, and of corpses."""

import re
from collections.abc import Iterator

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import Level
from savescum.seeing.screen.symbols import Terrain

_STAIRS = {Terrain.STAIRS_UP: "up", Terrain.STAIRS_DOWN: "down"}
_LANDMARKS = {Terrain.ALTAR: "altar", Terrain.FOUNTAIN: "fountain", Terrain.THRONE: "throne"}
_LITTER = re.compile(r"\b(corpses?|statue|boulders?|rocks?)\b")
_CONTAINER = re.compile(r"\b(box|chest|sack|bag)\b")
_MOST_PILES, _MOST_NAMES = 8, 6
_UNSURE = "It is not known which level this is, as after raw keys. The intent survey settles that."


def overview(belief: Belief, words: str = "") -> str:
    """With `words`, only the lines that have them, each under the name of its level."""
    wanted = " ".join(words.lower().split())
    lines = [line for line in (_prayer(belief), _corpses(belief)) if wanted in line.lower()]
    for level in _in_order(belief.levels):
        is_here = belief.oriented and level is belief.level
        entries = [*_ways(level), *_landmarks(level), *_shops(level), *_piles(level)]
        is_named = wanted in level.key.lower()
        kept = [f"  {entry}" for entry in entries if is_named or wanted in entry.lower()]
        if kept or is_named:
            lines += [level.key + " (you are here)" * is_here, *kept]
    lines = lines or [f"Nothing that is remembered has {wanted!r:.80} in it."]
    return "\n".join(lines if belief.oriented else [*lines, _UNSURE])


def _prayer(belief: Belief) -> str:
    if belief.last_prayer is None:
        said = "none"
    else:
        said = f"turn {belief.last_prayer}, {_turns(belief, belief.last_prayer)} ago"
    said += "; an offering has since made another safe" * belief.reconciled
    return f"Last prayer: {said}{'; your god may be angry' * belief.god_is_angry}"


def _corpses(belief: Belief) -> str:
    level = belief.level
    dated = sorted(level.corpses.items(), key=lambda entry: -entry[1][1])
    entries = [f"{name} {grid.label(at)}, {_turns(belief, died)} old" for at, (name, died) in dated]
    entries += [
        f"{name} {grid.label(at)}, age unknown"
        for at, names in sorted(level.piles.items())
        for name in names
        if " corpse" in name and at not in level.corpses
    ]
    return f"Corpses on this level: {_listed(entries, _MOST_PILES) or 'none known'}"


def _turns(belief: Belief, since: int) -> str:
    turns = belief.result.turns - since
    return f"{turns} turn{'s' * (turns != 1)}"


def _in_order(levels: list[Level]) -> list[Level]:
    """Each branch from the top down, and the branches by where they begin."""
    by_depth = sorted(levels, key=lambda level: (not level.depth, level.depth, level.key))
    branches = [level.branch for level in by_depth]
    return sorted(by_depth, key=lambda level: branches.index(level.branch))


def _ways(level: Level) -> Iterator[str]:
    for terrain, direction in _STAIRS.items():
        for at in grid.members(level.squares(terrain)):
            far_end = f" to {level.exits[at]}" if at in level.exits else ""
            yield f"stairs {direction} {grid.label(at)}{far_end}"


def _landmarks(level: Level) -> Iterator[str]:
    for terrain, name in _LANDMARKS.items():
        yield from (f"{name} {grid.label(at)}" for at in grid.members(level.squares(terrain)))


def _shops(level: Level) -> Iterator[str]:
    left = level.shops
    while left:
        shop = grid.flood(left & -left, left)
        left &= ~shop
        first, last = grid.label((shop & -shop).bit_length() - 1), grid.label(shop.bit_length() - 1)
        goods = [name for at in grid.members(shop) for name in level.piles.get(at, ())]
        place = first if first == last else f"{first} to {last}"
        yield f"shop {place}{': ' * bool(goods)}{_listed(goods, _MOST_PILES * 2)}"


def _piles(level: Level) -> Iterator[str]:
    """A stash is a container or a heap, so those come first."""
    piles = {
        at: kept
        for at, names in level.piles.items()
        if not level.shops >> at & 1 and (kept := [n for n in names if not _LITTER.search(n)])
    }
    ranked = sorted(
        piles, key=lambda at: (not any(map(_CONTAINER.search, piles[at])), -len(piles[at]), at)
    )
    for at in ranked[:_MOST_PILES]:
        yield f"stash {grid.label(at)}: {_listed(piles[at], _MOST_NAMES)}"
    if len(ranked) > _MOST_PILES:
        yield f"{len(ranked) - _MOST_PILES} more stashes, none of them larger"


def _listed(entries: list[str], most: int) -> str:
    rest = len(entries) - most
    return "; ".join([*entries[:most], f"{rest} more"] if rest > 0 else entries)

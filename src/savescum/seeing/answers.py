"""What the game answers to its commands that take no time. fair/looking.py types them."""

import re
import string
from collections.abc import Callable, Mapping

from savescum.seeing import grid
from savescum.seeing.attributes import read_hero
from savescum.seeing.belief import Belief, Spell
from savescum.seeing.deeds import noting_relics
from savescum.seeing.enemies import note_enemies
from savescum.seeing.hearing import hear_of_place
from savescum.seeing.identities import with_pack

HERE, PACK, ATTRIBUTES, WHAT_IS, TERRAIN = ":", "i", "\x18", "/", "#terrain\r"
SPELLS, TRAINING = "+", "#enhance\r"
# By class, since the terminal never shows the first page of a list that is longer than the screen.
DISCOVERIES, SCROLLS = "`", "scrolls"
# Entries of the menus of WHAT_IS and of TERRAIN.
MONSTERS, OBJECTS, BARE_MAP = "M", "O", "without monsters and objects"

_LISTED = re.compile(r"<(\d+), ?(\d+)> +(?:\S +)?(.*)")
# spell.c: dospellmenu, weapon.c: enhance_weapon_skill
_SPELL = re.compile(r"(?:\w [-+] )?([a-z][a-z ]*?) +(\d) +[a-z]+ +(\d+)% +(\S+)")
_SKILL = re.compile(r"(?:\w - |[*#] )? *([a-z][a-z -]*?) +\[?([A-Z][A-Za-z ]*[a-z])\b")
# o_init.c: dodiscovered
_DISCOVERY = re.compile(
    r"(?:(?P<name>scroll of [a-z ]+?)(?: called .+)?|scroll called .+) \((?P<label>[A-Z].*)\)"
)


def is_bare_map(belief: Belief) -> bool:
    """Whether the screen shows TERRAIN's map, which it does until the next key."""
    display = belief.display
    return display.command.startswith(TERRAIN) and any(
        entry.text.endswith(BARE_MAP) and display.command.rstrip(" ") == TERRAIN + entry.key
        for page in display.pages
        for entry in page.entries
    )


def read_bare_map(belief: Belief) -> Belief:
    """Things can lie on a trap, and this map leaves them out (detect.c: reveal_terrain)."""
    text, colors = belief.display.text, belief.display.colors
    traps = {at: colors[at] for at in range(grid.FIRST, grid.END) if text[at] == "^"}
    return belief.replace(level=belief.level.replace(traps=traps))


def _read_floor(belief: Belief) -> Belief:
    belief = belief.replace(elbereth=None, underfoot_unread=False)
    return hear_of_place(belief, belief.display.transcript, whole=True)


def _read_pack(belief: Belief) -> Belief:
    pages = belief.display.pages
    if pages and len(pages) < pages[0].pages:
        return belief
    pack = {entry.key: entry.text for page in pages for entry in page.entries}
    return noting_relics(with_pack(belief, pack)).replace(pack_changed=False)


def _rows(belief: Belief, shape: re.Pattern[str]) -> list[re.Match[str]]:
    lines = (line for page in belief.display.pages for line in page.lines)
    return list(filter(None, map(shape.match, lines)))


def _read_spells(belief: Belief) -> Belief:
    spells = (
        Spell(letter, row[1], int(row[2]), 100 if row[4] == "(gone)" else int(row[3]))
        for letter, row in zip(string.ascii_letters, _rows(belief, _SPELL), strict=False)
    )
    return belief.replace(spells=tuple(spells))


def _read_training(belief: Belief) -> Belief:
    training = {row[1]: row[2] for row in _rows(belief, _SKILL)}
    return belief.replace(training={**belief.training, **training})


def _read_discoveries(belief: Belief) -> Belief:
    found = list(filter(None, map(_DISCOVERY.search, belief.display.transcript)))
    # This outlasts amnesia.
    named = {f"scroll labeled {it['label']}": (it["name"],) for it in found if it["name"]}
    scrolls = tuple(it["name"] or f"scroll labeled {it['label']}" for it in found)
    return belief.replace(discovered=scrolls, suspects={**belief.suspects, **named})


def _listed(belief: Belief) -> dict[int, str]:
    """The game's own list of the monsters or objects on the map (pager.c: look_all)."""
    found = filter(None, map(_LISTED.search, belief.display.transcript))
    return {grid.square_at(int(at[1]) - 1, int(at[2]) + 1): at[3] for at in found}


def _read_monsters(belief: Belief) -> Belief:
    names, named = _listed(belief), []
    statues, watched = belief.level.statues, belief.level.watched
    for creature in belief.creatures:
        if creature.square in names:
            named.append(creature.described(names[creature.square]))
            watched |= "watch" in names[creature.square]
        elif creature.symbol in "]~":
            named.append(creature.described("strange object"))
        elif creature.symbol != " ":
            statues |= 1 << creature.square
    has_priest = belief.level.has_priest or any(c.keeps_a_temple for c in named)
    level = belief.level.replace(statues=statues, watched=watched, has_priest=has_priest)
    return note_enemies(belief.replace(level=level, creatures=tuple(named)))


def _read_objects(belief: Belief) -> Belief:
    names, level = _listed(belief), belief.level
    piles = {
        square: (names[square],) if square in names else ()
        for square in level.objects
        if square not in level.piles
        and (square in names or not belief.charted.occupied >> square & 1)
    }
    sifted = level.sifted & ~grid.set_of(piles)
    return belief.replace(level=level.replace(piles={**level.piles, **piles}, sifted=sifted))


# By the command, less the keys that turn its pages and close it.
READERS: Mapping[str, Callable[[Belief], Belief]] = {
    HERE: _read_floor,
    PACK: _read_pack,
    ATTRIBUTES: read_hero,
    SPELLS: _read_spells,
    TRAINING: _read_training,
    TRAINING + "n": _read_training,  # Debug mode asks a question first.
    **{DISCOVERIES + key: _read_discoveries for key in string.ascii_lowercase},
    WHAT_IS: lambda belief: belief,
    WHAT_IS + MONSTERS: _read_monsters,
    WHAT_IS + OBJECTS: _read_objects,
}

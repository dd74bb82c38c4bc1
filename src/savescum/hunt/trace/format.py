"""What the writer and the reader of traces agree on."""

from typing import Any

FORMAT = 1
KIND = "trace"

# Part, then entry. An entry is one value, or an entity's fields.
Parts = dict[str, dict[str, Any]]

# Each of these lists every entity that exists, so one that is missing is a disagreement.
POPULATIONS = ("monsters", "pets", "objects", "traps")
# Parts whose entries are entities, and what one of those is called.
ENTITIES = {
    "monsters": "monster",
    "pets": "pet",
    "objects": "object",
    "traps": "trap",
    "properties": "property",
    "skills": "skill",
    "spells": "spell",
    "species": "species",
    "object_types": "object type",
}
# Parts whose entries are rows of text. What the player sees comes last, as in a report.
MAPS = ("terrain", "terrain_flags", "lit")
ROWS = (*MAPS, "screen", "colors")
PARTS = ("hero", *ENTITIES, "game", *ROWS, "cursor")

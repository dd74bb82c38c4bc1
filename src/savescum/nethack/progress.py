"""BALROG's measure of how far a game of NetHack got.

The figures are those of Paglieri et al., "BALROG: Benchmarking Agentic LLM and VLM Reasoning On
Games" (balrog/environments/nle/achievements.json in github.com/balrog-ai/BALROG), to six places.
"""

from collections.abc import Iterable

# From depth 1 and from experience level 1.
_BY_DEPTH = (
    0.0, 0.015392, 0.017540, 0.021221, 0.026482, 0.035429, 0.048461, 0.069581, 0.097709, 0.125586,
    0.161268, 0.206129, 0.256604, 0.292472, 0.308812, 0.324907, 0.340079, 0.352646, 0.365488,
    0.378957, 0.392937, 0.408323, 0.425836, 0.445181, 0.466376, 0.506761, 0.554357, 0.601565,
    0.646505, 0.691311, 0.710109, 0.717646, 0.723212, 0.728441, 0.732776, 0.736853, 0.742146,
    0.747132, 0.753731, 0.761040, 0.767408, 0.772534, 0.777163, 0.781257, 0.785899, 0.789026,
    0.792972, 0.796741, 0.801847, 0.806796,
)  # fmt: skip
_BY_EXPERIENCE = (
    0.0, 0.018478, 0.020812, 0.024160, 0.029109, 0.036888, 0.050758, 0.074536, 0.117050, 0.179100,
    0.254804, 0.332649, 0.414426, 0.494039, 0.577882, 0.626122, 0.656282, 0.681022, 0.701533,
    0.717449, 0.728698, 0.737100, 0.744345, 0.751345, 0.758554, 0.764215, 0.770338, 0.775981,
    0.778335, 0.780456,
)  # fmt: skip
# By the status line's label.
_BY_PLACE = {
    "Home 1": 0.366113, "Home 2": 0.546185, "Home 3": 0.549325, "Home 4": 0.561058,
    "Home 5": 0.565573, "Astral Plane": 0.874587,
}  # fmt: skip
# Branches are numbered in the order of dat/dungeon.def.
_QUEST, _PLANES = 3, 7


def progress(
    depth: int, experience: int, ascended: bool = False, places: Iterable[str] = ()
) -> float:
    """From 0 to 1, given the greatest depth and experience level reached. BALROG prints it in %."""
    if ascended:
        return 1.0
    by_place = (_BY_PLACE.get(place, 0.0) for place in places)
    return max(_look_up(_BY_DEPTH, depth), _look_up(_BY_EXPERIENCE, experience), *by_place)


def place_at(branch: int, floor: int) -> str | None:
    """The label of a level that counts by its name, not its depth (botl.c: describe_level)."""
    if branch == _QUEST:
        return f"Home {floor}"
    return "Astral Plane" if (branch, floor) == (_PLANES, 1) else None


def _look_up(table: tuple[float, ...], level: int) -> float:
    return table[min(max(level, 1), len(table)) - 1]

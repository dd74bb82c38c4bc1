"""The conducts, and the bit that stands for each."""

# From the lowest bit up (topten.c: encodeconduct).
_BY_PLAY = (
    "foodless", "vegan", "vegetarian", "atheist", "weaponless", "pacifist", "illiterate",
    "polypileless", "polyselfless", "wishless", "artiwishless", "genocideless",
)  # fmt: skip
# The game logs the last two among its achievements, at the same bits (topten.c: encodeachieve).
CONDUCTS = (*_BY_PLAY, "blind", "nudist")
FROM_BIRTH_BITS = 0b11 << len(_BY_PLAY)


def conducts_in(bits: int) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(CONDUCTS) if bits >> bit & 1)

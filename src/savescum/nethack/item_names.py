"""What classes and kinds of object are called. Unlike items.py it is quick to import."""

# objclass.h: obj_class_types
CLASSES = (
    "random", "illegal", "weapon", "armor", "ring", "amulet", "tool", "food", "potion", "scroll",
    "spellbook", "wand", "coin", "gem", "rock", "ball", "chain", "venom",
)  # fmt: skip
_NAMED_BY_CLASS = ("ring", "potion", "scroll", "spellbook", "wand")


def full_name(name: str, object_class: str) -> str:
    """Such as `wand of digging`, which the game's table calls `digging`."""
    # The novel and the Book of the Dead are spellbooks by class alone (objnam.c: xname).
    plain = object_class not in _NAMED_BY_CLASS or name in ("novel", "Book of the Dead")
    return name if plain else f"{object_class} of {name}"

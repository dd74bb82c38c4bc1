"""Make the game's text, or a user's, safe to show."""


def printable(text: str) -> str:
    """One line, with each control character spelled out as an escape such as `\\x1b`."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)

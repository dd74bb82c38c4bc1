"""The lines of JSON that pass between a search and a terminal."""

from binascii import unhexlify
from typing import Annotated

import msgspec

from savescum.seeing.terminal import COLUMNS, ROWS, Screen

# A frame takes under 20,000 bytes, however it is escaped. A request may hold a whole run.
LONGEST_REPLY, LONGEST_REQUEST = 2**16, 2**26

_Row = Annotated[str, msgspec.Meta(min_length=COLUMNS, max_length=COLUMNS)]
_HEX_DIGITS = 2 * ROWS * COLUMNS


class Start(msgspec.Struct, forbid_unknown_fields=True):
    character: str
    rng: str
    options: list[str]


class Request(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    start: Start | None = None
    origin: int | None = msgspec.field(default=None, name="from")
    keys: str | None = None
    forget: list[int] | None = None
    keep: int | None = None


class Shown(msgspec.Struct):
    """A frame, as it is sent."""

    id: int
    rows: Annotated[list[_Row], msgspec.Meta(min_length=ROWS, max_length=ROWS)]
    colors: Annotated[str, msgspec.Meta(min_length=_HEX_DIGITS, max_length=_HEX_DIGITS)]
    cursor: tuple[
        Annotated[int, msgspec.Meta(ge=0, le=255)], Annotated[int, msgspec.Meta(ge=0, le=255)]
    ]
    over: bool

    @classmethod
    def of(cls, number: int, screen: Screen, over: bool) -> "Shown":
        text = screen.characters.decode("latin-1").replace("\0", " ")
        rows = [text[at : at + COLUMNS] for at in range(0, len(text), COLUMNS)]
        return cls(number, rows, screen.colors.hex(), screen.cursor, over)

    def screen(self) -> Screen:
        """Raises ValueError for what the types above cannot rule out."""
        try:
            return Screen("".join(self.rows).encode("latin-1"), unhexlify(self.colors), self.cursor)
        except UnicodeEncodeError as error:
            raise ValueError(f"rows must be Latin-1, not {error.object[error.start]!a}") from None
        except ValueError:
            raise ValueError("colors must be hex digits") from None

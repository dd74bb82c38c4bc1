"""How native/plain/room.c says that a game's process had no room for its files."""

from savescum.support.scratch import is_lack_of_room, no_scratch

_NO_ROOM = 128


def check_room(exit_code: int, place: object) -> None:
    if is_lack_of_room(number := exit_code - _NO_ROOM):
        raise no_scratch(number, place)

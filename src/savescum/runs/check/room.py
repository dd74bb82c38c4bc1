"""How native/plain/room.c says that a game's process had no room for its files."""

import errno

from savescum.support.scratch import no_scratch

_NO_ROOM = 128


def is_lack_of_room(number: int | None) -> bool:
    return number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_room(exit_code: int, place: object) -> None:
    if is_lack_of_room(number := exit_code - _NO_ROOM):
        raise no_scratch(number, place)

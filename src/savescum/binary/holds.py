"""Which trails have a snapshot in the process, and the orders that keep it so."""

import weakref

from savescum.binary.moment import Trail
from savescum.binary.protocol import SLOTS, Order
from savescum.errors import SavescumError

ROOT = 0  # the slot of the moment before `main`
_FORGOTTEN_AT_ONCE = 256
# Each link makes every later fork slower.
_LONGEST_CHAIN = 6


class _Hold:
    __slots__ = ("__weakref__", "_unneeded", "slot", "trail")

    def __init__(self, trail: Trail, slot: int, unneeded: list[int]) -> None:
        self.trail, self.slot, self._unneeded = trail, slot, unneeded

    def __del__(self) -> None:
        self._unneeded.append(self.slot)


class Copies:
    """A snapshot lasts for as long as some moment refers to its hold."""

    def __init__(self) -> None:
        self._holds: weakref.WeakValueDictionary[Trail, _Hold] = weakref.WeakValueDictionary()
        self._unneeded: list[int] = []
        self._free: list[int] = []
        self._used = ROOT

    def slot_of(self, trail: Trail) -> int | None:
        hold = self._holds.get(trail)
        return hold.slot if hold else None

    def restore(self, slot: int) -> bytes:
        return Order.RESTORE.of_number(slot)

    def hold(self, trail: Trail) -> tuple[object, bytes]:
        """The game is at `trail`."""
        if known := self._holds.get(trail):
            return known, b""
        orders: list[bytes] = []
        while self._unneeded and len(orders) < _FORGOTTEN_AT_ONCE:
            self._free.append(self._unneeded.pop())
            orders.append(Order.FORGET.of_number(self._free[-1]))
        if not self._free:
            if self._used + 1 == SLOTS:
                raise SavescumError(f"a game holds at most {SLOTS - 1:,} snapshots")
            self._used += 1
            self._free.append(self._used)
        hold = self._holds[trail] = _Hold(trail, self._free.pop(), self._unneeded)
        return hold, b"".join(orders) + Order.HOLD.of_number(hold.slot)


class Forks:
    """Snapshots are a chain of processes, so only those on the present timeline last."""

    def __init__(self) -> None:
        self._slots: dict[Trail, int] = {}

    def slot_of(self, trail: Trail) -> int | None:
        return self._slots.get(trail)

    def restore(self, slot: int) -> bytes:
        self._slots = {trail: its for trail, its in self._slots.items() if its <= slot}
        return Order.RESTORE.of_number(slot)

    def hold(self, trail: Trail) -> tuple[object, bytes]:
        if trail in self._slots or len(self._slots) == _LONGEST_CHAIN:
            return None, b""
        slot = self._slots[trail] = len(self._slots) + 1
        return None, Order.HOLD.of_number(slot)

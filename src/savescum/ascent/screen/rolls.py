"""The moments from which one move is tried, each with other luck."""

from savescum.ascent.screen import signs
from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.timeline import Moment, Timeline, Trail
from savescum.ascent.tactics import luck
from savescum.ascent.tactics.moves import Move
from savescum.seeing.rewindable import LongShot, Rewindable, keys_of_roll


class Rolls:
    """A roll is a command of its own, which stays typed, or else keys in front of the move."""

    def __init__(
        self, terminal: Rewindable, view: ScreenSituation, reroll: luck.Reroll, care: signs.Care
    ) -> None:
        self._terminal, self._role, self._care = terminal, view.rules.role, care
        self._keys, self._is_numbered = reroll[0].decode("latin-1"), reroll[1]
        self._costs_turns = luck.costs_turns(reroll)
        self._is_in_front = self._is_numbered or not view.belief.display.wants_command
        self._moment, self._typed = view.moment, 0

    def long_shot(self, move: Move) -> LongShot:
        assert move.sign
        keys = b"".join(step[2] for step in move.script).decode("latin-1")
        return LongShot(keys, *move.sign, self._keys, self._is_numbered)

    def reach(self, roll: int) -> bool:
        """False if the hero has come to harm on the way."""
        while self._costs_turns and self._typed < roll:
            line = Timeline(self._terminal, self._moment, self._role)
            said = tuple(line.send(self._keys))
            if not line.belief.display.wants_command or signs.harm_in(said, self._care):
                return False
            line.settle(thoroughly=False)
            self._moment, self._typed = line.moment(), self._typed + 1
        if not self._is_in_front and self._typed < roll:
            # They show nothing new, so the mind need not follow.
            (frame, mind, trail), keys = self._moment, self._keys * (roll - self._typed)
            self._moment = Moment(self._terminal.press(frame, keys), mind, Trail(trail, keys))
            self._typed = roll
        return True

    def count_misses(self, shot: LongShot, roll: int, room: int) -> tuple[int, bool]:
        """From a roll that has been reached. Also whether the roll after them shows the sign."""
        tries = 1 if self._costs_turns else room
        misses = self._terminal.count_misses(self._moment.frame, shot, roll - self._typed, tries)
        return misses, misses < tries

    def start(self, roll: int) -> tuple[Moment, str]:
        """For a roll that has been reached: its moment, and the keys to type first."""
        self._terminal.hold(self._moment.frame)
        return self._moment, keys_of_roll(self._keys, self._is_numbered, roll - self._typed)

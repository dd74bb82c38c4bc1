"""A game of another executable, as a terminal that can go back."""

import functools
import os

from savescum.binary.host import Host
from savescum.binary.moment import Moment
from savescum.binary.program import Program
from savescum.runs.run import Run
from savescum.seeing.rewindable import Frame, LongShot, misses_on_screen

# A snapshot costs about as much as drawing a dozen re-rolls.
_ROLLS_PER_FRAME = 6


def shared_host(program: Program) -> Host:
    """One for each process. A forked worker gets its own, which finds moments again by replay."""
    return _host_in(os.getpid(), program)


@functools.cache
def _host_in(_process: int, program: Program) -> Host:
    return Host(program)


class BinaryRewindable:
    def __init__(self, program: Program, run: Run) -> None:
        """`first` is the game before any key of the run."""
        self._program = program
        self.first = _frame(shared_host(program).begin(run))

    def press(self, frame: Frame, keys: str) -> Frame:
        return _frame(shared_host(self._program).press(_moment_of(frame), keys.encode("latin-1")))

    def count_misses(self, frame: Frame, shot: LongShot, first_roll: int, tries: int) -> int:
        rolls = range(first_roll, first_roll + tries)
        return misses_on_screen(self, frame, shot, rolls, _ROLLS_PER_FRAME)

    def hold(self, frame: Frame) -> None:
        shared_host(self._program).hold(_moment_of(frame))


def _frame(moment: Moment) -> Frame:
    return Frame(moment.screen, moment.is_over, moment)


def _moment_of(frame: Frame) -> Moment:
    assert isinstance(frame.handle, Moment)
    return frame.handle

"""What the player knows when the search begins."""

import re
from collections.abc import Iterator

from savescum.ascent.screen.event import Mind
from savescum.ascent.screen.lore import Lore
from savescum.ascent.screen.timeline import Moment, Timeline
from savescum.errors import InputError
from savescum.nethack.quests import QUESTS
from savescum.seeing.belief import Belief
from savescum.seeing.perception import perceive
from savescum.seeing.rewindable import Frame, Rewindable
from savescum.seeing.terminal import ESCAPE
from savescum.support import replays

NEEDED_OPTIONS = ("color", "time")
# A count or a prefix shows no prompt, so it is typed together with its command.
_COMMAND = re.compile(r"(\d+\x1b)?\d*[mFgGM]?.?", re.DOTALL)


def onlooker(terminal: Rewindable, first: Frame, role: str) -> Timeline:
    """A player who has seen the first screen, and nothing else."""
    belief = perceive(Belief(), "", first.screen, first.over)
    mind = Mind(belief, Lore(record=QUESTS[role].first_record))
    return Timeline(terminal, Moment(first, mind, None), role)


def watch(line: Timeline, keys: str) -> Iterator[int]:
    """Type the keys while the player looks on. Yields, after each few, how many are typed."""
    done = 0
    while done < len(keys) and not line.belief.display.over:
        command = _COMMAND.match(keys, done) if line.belief.display.wants_command else None
        end = command.end() if command else done + 1
        line.watch(keys[done:end])
        yield (done := end)


def first_moment(terminal: Rewindable, first: Frame, role: str, keys: str) -> Moment:
    """Having watched these keys being typed, and then looked around."""
    line, report = onlooker(terminal, first, role), replays.reporter(len(keys))
    for done in watch(line, keys):
        report(done)
    line.cancel()
    if line.belief.display.over and not line.belief.result.ascended:
        raise InputError("the game in that run is over")
    line.send(ESCAPE)
    line.settle(thoroughly=True)
    return line.moment()

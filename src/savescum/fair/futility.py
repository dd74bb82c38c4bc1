"""When a game goes round in circles, and so is as good as lost."""

from collections import Counter, deque

from savescum.fair.intents import Decision
from savescum.fair.policy.campaign import DEAD_END
from savescum.fair.skills.exploring import search
from savescum.fair.skills.recovery import rest
from savescum.seeing.belief import Belief
from savescum.seeing.level import ENDGAME

# In decisions: the latest, and how many of them the few commonest may be.
_WINDOW, _FEW, _TOO_MANY = 300, 4, 260
_DEAD_END_WEIGHT = 4
_TURNS_OF_A_FIGHT = 10


class Futility:
    def __init__(self) -> None:
        self._latest: deque[tuple[str, int, str]] = deque(maxlen=_WINDOW)
        self._unweighed = 0

    def note(self, belief: Belief, decision: Decision) -> bool:
        """True if nearly all that the hero has done of late is the same few things."""
        intent, reason = decision
        is_patience = intent.skill in (rest, search) and intent.arguments != (1,)
        is_fighting = belief.turn - belief.last_kill < _TURNS_OF_A_FIGHT
        if reason != DEAD_END and (is_patience or is_fighting or belief.level.branch == ENDGAME):
            return False
        weight = _DEAD_END_WEIGHT if reason == DEAD_END else 1
        self._latest.extend([(belief.level.key, belief.square, reason)] * weight)
        self._unweighed += weight
        if self._unweighed < _WINDOW - _TOO_MANY:
            return False
        self._unweighed = 0
        return sum(count for _, count in Counter(self._latest).most_common(_FEW)) >= _TOO_MANY

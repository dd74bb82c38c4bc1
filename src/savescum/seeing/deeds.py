"""What has been done once and for all, on the way to a win."""

from savescum.nethack.quests import QUESTS, Quest
from savescum.seeing.belief import Belief

BELL, CANDELABRUM, BOOK = RELICS = (
    "Bell of Opening", "Candelabrum of Invocation", "Book of the Dead",
)  # fmt: skip
AMULET = "Amulet of Yendor"
ASSIGNED, INVOKED, RECHARGED = "was sent on the Quest", "opened the Sanctum", "recharged wishes"


def held(relic: str) -> str:
    return f"held the {relic}"


def wiped_out(name: str) -> str:
    return f"wiped out {name}"


def slew(name: str) -> str:
    return f"slew {name}"


def having_done(belief: Belief, deed: str) -> Belief:
    return belief if deed in belief.deeds else belief.replace(deeds=(*belief.deeds, deed))


def noting_relics(belief: Belief) -> Belief:
    """Any Amulet that is found before the Sanctum is open is an imitation."""
    real = (*RELICS, AMULET) if INVOKED in belief.deeds else RELICS
    for item in belief.inventory:
        belief = having_done(belief, held(item.name)) if item.name in real else belief
    return belief


def quest_of(belief: Belief) -> Quest:
    return QUESTS[belief.role[:3].lower()]

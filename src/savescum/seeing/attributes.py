"""What the page of attributes, ^X, says of the hero and the level (cmd.c: enlightenment)."""

import re

from savescum.seeing.belief import Belief
from savescum.seeing.level import Level
from savescum.seeing.screen.status import parse_words

_BRANCH = re.compile(r"You are in (?:the )?(.+?), on ")
_SCORE = re.compile(r"Your score is (\d+)")
_CHARACTER = re.compile(r"a level \d+ (?:male |female )?(\w+) (\w+)\.")
# For a rank that is the name of the role (cmd.c: background_enlightenment).
_TITULAR = re.compile(r"an? (\w+), level \d+ (?:male |female )?(\w+)\.")
_ADJECTIVES = {"elf": "elven", "dwarf": "dwarven", "gnome": "gnomish", "orc": "orcish"}
# Each word of the status line, by what follows "You are" (cmd.c: status_enlightenment).
_WORDS = {
    "Stone": "turning to stone", "Slime": "turning into slime", "Strngl": "being strangled|buried",
    "FoodPois": "terminally sick from food", "TermIll": "terminally sick from illness",
    "Blind": r"\w+ly blind", "Deaf": "deaf", "Stun": "stunned", "Conf": "confused",
    "Hallu": "hallucinating", "Lev": "levitating", "Fly": "flying", "Ride": "riding",
} | {
    word: word.lower()
    for word in (
        "Satiated", "Hungry", "Weak", "Fainting", "Fainted",
        "Burdened", "Stressed", "Strained", "Overtaxed", "Overloaded",
    )
}  # fmt: skip


def read_hero(belief: Belief) -> Belief:
    pages = belief.display.pages
    if not pages or len(pages) < pages[0].pages:
        return belief
    text = _text(belief)
    if character := _CHARACTER.search(text):
        belief = belief.replace(race=character[1], role=character[2])
    elif titular := _TITULAR.search(text):
        belief = belief.replace(race=_ADJECTIVES.get(titular[2], titular[2]), role=titular[1])
    if score := _SCORE.search(text):
        belief = belief.replace(result=belief.result.replace(score=int(score[1])))
    if belief.display.is_crowded:
        words = (word for word, said in _WORDS.items() if re.search(rf"You are ({said})\b", text))
        belief = belief.replace(afflictions=parse_words(" ".join(words)))
    return belief.replace(afflictions_unread=False)


def read_level(belief: Belief) -> Belief:
    """The page names the branch, which the status line does not."""
    status, branch = belief.status, _BRANCH.search(_text(belief))
    fresh = Level(branch[1] if branch else status.level, status.level, status.depth or 0)
    known = next((level for level in belief.levels if level.key == fresh.key), None)
    # A level that the hero comes back to may be blank from amnesia.
    refutes = Level.contradicts if belief.level.key == fresh.key else Level.is_refuted_by
    usable = known and (belief.engulfed or not refutes(known, belief.display.text))
    return belief.entering(known if known and usable else fresh)


def _text(belief: Belief) -> str:
    return " ".join(line for page in belief.display.pages for line in page.lines)

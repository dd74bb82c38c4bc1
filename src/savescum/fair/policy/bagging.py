"""A bag keeps scrolls from fire and from curses."""

from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BAGS
from savescum.fair.skills.containers import stash, unstash


def count_of(now: Outlook, name: str) -> int:
    """In the pack and in the bag."""
    bagged = now.belief.bagged.count(name) * bool(now.having(*BAGS))
    return sum(item.count for item in now.having(name)) + bagged


def bring_out(now: Outlook, name: str, reason: str) -> Decisions:
    for bag in now.having(*BAGS)[:1] if name in now.belief.bagged else ():
        yield unstash.intent(bag.letter).insisting().because(reason)


def stow(now: Outlook, name: str) -> Decisions:
    if now.threats or now.level.shops >> now.here & 1:
        return
    for bag in (bag for bag in now.having(*BAGS)[:1] if bag.blessing != "cursed"):
        for item in now.having(name):
            yield stash.intent(item.letter, bag.letter).because("fire would burn it")

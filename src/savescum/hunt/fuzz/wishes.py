"""Build situations in normal play from wishes: polymorphed, punished, riding, engulfed."""

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.wishes import wishing
from savescum.engine.probes import take_alarms
from savescum.engine.reads import form_of
from savescum.engine.views import Item
from savescum.hunt.fuzz import actions, vocabulary
from savescum.hunt.fuzz.hands import Hands

_DRINKS = 8
_RIDABLE = (
    "pony",
    "warhorse",
    "ki-rin",
    "black dragon",
    "mastodon",
    "winged gargoyle",
    "jabberwock",
)
_ENGULFERS = (
    "purple worm",
    "trapper",
    "fog cloud",
    "dust vortex",
    "fire vortex",
    "ochre jelly",
    "air elemental",
)
_TROUBLEMAKERS = (
    ("ring of conflict", "P"), ("ring of polymorph", "P"), ("ring of teleportation", "P"),
    ("ring of levitation", "P"), ("ring of aggravate monster", "P"), ("blindfold", "P"),
    ("cursed fumble boots", "W"), ("cursed bag of tricks", "a"), ("potion of hallucination", "q"),
    ("cursed scroll of create monster", "r"), ("cursed scroll of genocide", "r"),
    ("blessed scroll of taming", "r"), ("wand of undead turning", "z"), ("leash", "a"),
    ("land mine", "a"), ("beartrap", "a"), ("magic lamp", "a"), ("cursed potion of confusion", "q"),
)  # fmt: skip


def wish(hands: Hands, text: str) -> Item | None:
    """The item, if it came and is in the pack."""
    view = hands.view
    if not wishing.wishes_left(view):
        return None
    if view.count(supplies.BOTTLES) == 1:
        restocked = [
            Reroller().play(view, move) for move in wishing.wish_for(view, supplies.BOTTLES)
        ]
        view = restocked[0] if restocked and restocked[0] else view
    asking = Reroller().play(view, wishing.summon_djinni(view, _DRINKS)._replace(careless=True))
    take_alarms()
    if asking is None:
        return None
    hands.jump(asking)
    had = {(item.id, item.quantity) for item in asking.inventory}
    hands.do(text[:78] + "\n")
    return next((it for it in hands.view.inventory if (it.id, it.quantity) not in had), None)


def wish_and_use(hands: Hands, towards: int | None = None) -> None:
    if item := wish(hands, vocabulary.wish(hands.dice)):
        actions.use(hands, item, towards)


def wish_and_drop(hands: Hands) -> None:
    dice = hands.dice
    box = f"{dice.choice(('locked', 'trapped', ''))} {dice.choice(('chest', 'large box'))}"
    tool = wish(hands, dice.choice(("skeleton key", "credit card", vocabulary.wish(dice))))
    _wish_and(hands, dice.choice((box, vocabulary.wish(dice))), "d")
    square = hands.view.hero.square
    if tool:
        actions.use(hands, tool, square)
    actions.meddle(hands, square)
    actions.wander(hands)
    actions.meddle(hands, square)


def sacrifice(hands: Hands) -> None:
    for _ in range(hands.dice.randint(1, 4)):
        corpse = wish(hands, f"{vocabulary.species(hands.dice)} corpse")
        hands.do("#offer\n", hands.intent(corpse.letter if corpse else "", eager=True))


def _wish_and(hands: Hands, text: str, verb: str, *, way: str = "", answer: str = "") -> bool:
    item = wish(hands, text)
    if item:
        intent = hands.intent(item.letter, eager=True, text=answer)
        intent.way = way or intent.way
        hands.do(verb, intent)
    return bool(item)


def _animate(hands: Hands, blessing: str, species: str) -> str:
    """Returns the way to the new monster."""
    way = actions.open_way(hands)
    _wish_and(hands, f"{blessing} figurine of a {species}", "a", way=way)
    return way


def summon(hands: Hands) -> None:
    _animate(hands, vocabulary.blessing(hands.dice), vocabulary.species(hands.dice))
    hands.dice.choice((actions.fight, actions.wait, actions.meddle_with_a_neighbour))(hands)


def be_engulfed(hands: Hands) -> None:
    _animate(hands, "cursed", hands.dice.choice(_ENGULFERS))
    for _ in range(6):
        hands.do("s")


def be_punished(hands: Hands) -> None:
    _wish_and(hands, "uncursed scroll of punishment", "r")


def ride(hands: Hands) -> None:
    saddle = wish(hands, vocabulary.blessing(hands.dice) + "saddle")
    _animate(hands, "blessed", hands.dice.choice(_RIDABLE))
    for verb in ("a", "a", "#ride\n", "#ride\n", "#ride\n"):
        if not saddle or form_of(hands.view.snapshot).riding or not (steed := hands.target()):
            return
        intent = hands.intent(saddle.letter, eager=True)
        hands.aim(intent, steed)
        hands.do(verb, intent)


def polymorph(hands: Hands) -> None:
    carried = {item.name: item for item in hands.view.inventory}
    if "ring of polymorph control" not in carried:
        _wish_and(hands, "ring of polymorph control", "P")
    if wand := carried.get("wand of polymorph") or wish(hands, "wand of polymorph"):
        intent = hands.intent(wand.letter, eager=True)
        intent.way = "."
        hands.do("z", intent)
        hands.do("#monster\n", hands.intent())
        actions.fight(hands)


def undress(hands: Hands) -> None:
    """The route's armor and blade hide most of what monsters can do."""
    for item in hands.view.inventory:
        if item.worn and hands.dice.random() < 0.7:
            verb = {"armor": "T", "weapon": "d"}.get(item.object_class, "R")
            hands.do(verb, hands.intent(item.letter, eager=True))


def stir_up_trouble(hands: Hands) -> None:
    _wish_and(hands, *hands.dice.choice(_TROUBLEMAKERS))
    actions.wait(hands)


def cheat_death(hands: Hands) -> None:
    _wish_and(hands, "amulet of life saving", "P")

"""A scenario or more for each guard."""

from stage import Stage, do, done, refused, scenario

from savescum.harness.scenarios.scenario import Step


@scenario("guard:prayer", name="again-too-soon")
def pray_again(s: Stage) -> list[Step]:
    """Soon after one prayer, even a hero who turns to slime may not make another."""
    s.fast(45)
    slime = s.wish("glob of green slime")
    return [
        *done("pray"),
        do(f"eat! {slime}", "troubles has sliming"),
        *refused("pray", "the last prayer was", "luck = before"),
    ]


@scenario("guard:prayer", name="too-early")
def pray_early(s: Stage) -> list[Step]:
    """No prayer in the first turns of the game."""
    return refused("pray", "before turn", "luck = before")


@scenario("guard:prayer", name="no-trouble")
def pray_idly(s: Stage) -> list[Step]:
    """A prayer is not spent on mere appetite."""
    s.fast(500)
    return refused("pray", "no major trouble")


@scenario("guard:prayer", name="gehennom")
def pray_in_hell(s: Stage) -> list[Step]:
    """No prayer in Gehennom."""
    s.fast(45).visit("valley").clear()
    return refused("pray", "Gehennom")


@scenario("guard:empty_blow")
def hit_stone(s: Stage) -> list[Step]:
    """Does not hit a wall."""
    s.go(0, -2)
    return refused("attack k", "stone")


@scenario("guard:flight")
def flee_newt(s: Stage) -> list[Step]:
    """Does not run from a newt."""
    s.spawn("hostile newt", -1)
    return refused("flee", "newt", "position = before")


@scenario("guard:going_hungry")
def faint(s: Stage) -> list[Step]:
    """A weak hero with food may not go on until it is eaten."""
    s.fast(10)
    return [
        *refused("rest 50", "food in the pack", "nutrition > 0"),
        *done("eat", "nutrition > 50"),
        *done("move l"),
    ]


@scenario("guard:melee", name="floating-eye")
def floating_eye(s: Stage) -> list[Step]:
    """Does not hit a floating eye, by either skill."""
    s.spawn("floating eye")
    return [
        *refused("attack l", "floating eye", "messages lacks frozen"),
        *refused(f"fight {s.at(1)}", "floating eye"),
    ]


@scenario("guard:melee", name="cockatrice")
def cockatrice(s: Stage) -> list[Step]:
    """Does not punch a cockatrice."""
    s.keys("w-").spawn("sleeping cockatrice")
    return refused("attack l", "bare hands")


@scenario("guard:melee", name="gelatinous-cube")
def cube(s: Stage) -> list[Step]:
    """Does not hit a gelatinous cube."""
    s.spawn("sleeping gelatinous cube")
    return refused("attack l", "paralyses")


@scenario("guard:melee", name="gas-spore")
def spore(s: Stage) -> list[Step]:
    """Does not burst a gas spore whose blast could kill."""
    s.spawn("gas spore")
    return refused("attack l", "may cost")


@scenario("guard:harming")
def peaceful(s: Stage) -> list[Step]:
    """Neither shoots nor hits a peaceful creature."""
    s.spawn("sleeping peaceful gnome")
    return [
        *refused(f"shoot {s.at(1)}", "peaceful", "friends has gnome"),
        *refused("attack l", "peaceful"),
    ]


@scenario("guard:eating", name="old-corpse")
def old_corpse(s: Stage) -> list[Step]:
    """Leaves its own kill once that has lain too long."""
    s.peace(sparing="hq").keys(f"w{s.wish('blessed +20 long sword')}").spawn("sleeping rothe")
    return [
        *done("fight"),
        *done(f"travel {s.at(1)}", "underfoot has corpse"),
        *done("rest 180", tries=3),
        *refused(f"eat {s.at(1)}", "turns old", "troubles lacks sick"),
    ]


@scenario("guard:eating", name="unknown-corpse")
def unknown_corpse(s: Stage) -> list[Step]:
    """Leaves a corpse that it did not see die."""
    s.place("jackal corpse", 0)
    return refused(f"eat {s.at()}", "unknown age", "underfoot has corpse")


@scenario("guard:eating", name="satiated")
def satiated(s: Stage) -> list[Step]:
    """A full hero eats no more."""
    food = s.wish("3 uncursed lembas wafers")
    s.keys(f"e{food}")
    return refused(f"eat {food}", "choke", "nutrition = before")


@scenario("guard:eating", name="egg")
def egg(s: Stage) -> list[Step]:
    """An unknown egg may be a cockatrice's."""
    return refused(f"eat {s.wish('cockatrice egg')}", "egg", "troubles lacks stoning")


@scenario("guard:species_as_food")
def poisonous(s: Stage) -> list[Step]:
    """Leaves a fresh corpse that is poisonous."""
    s.keys(f"w{s.wish('blessed +20 long sword')}").level_up(14).spawn("sleeping giant beetle")
    return [
        *done("fight"),
        *done(f"travel {s.at(1)}", "underfoot has corpse"),
        *refused(f"eat {s.at(1)}", "poisonous"),
    ]


@scenario("guard:staggering")
def stagger(s: Stage) -> list[Step]:
    """A stunned hero takes no step beside water."""
    s.flood("pool", 0, 1).afflict("stunned")
    return [*refused("move l", "stagger"), *refused(f"travel {s.at(4)}", "stagger")]


@scenario("guard:breaking_in")
def break_in(s: Stage) -> list[Step]:
    """Kicks no door where the watch patrols."""
    door = s.door(locked=True)
    s.spawn("sleeping peaceful watchman", 3)
    return [do(f"force {door}", "cause = guard", "reason has watch", "doors = before")]


@scenario("guard:dipping")
def dip(s: Stage) -> list[Step]:
    """Leaves the town's fountain alone."""
    s.place("fountain", 0).spawn("sleeping peaceful watchman", 3)
    return refused(f"dip {s.letter('long sword')}", "watch")


@scenario("guard:equipping")
def cursed(s: Stage) -> list[Step]:
    """Neither wears nor wields what is known to be cursed."""
    return [
        *refused(f"wear {s.wish('cursed ring mail')}", "come off", "worn lacks ring mail"),
        *refused(f"wield {s.known('cursed mace')}", "come off", "wielded = long sword"),
    ]


@scenario("guard:lifting", name="cockatrice")
def lift_cockatrice(s: Stage) -> list[Step]:
    """Does not pick up a cockatrice's corpse."""
    gloves = s.wish("uncursed leather gloves")
    s.keys(f"W{gloves}").place("cockatrice corpse", 0).keys(f"T{gloves}")
    return refused("pickup", "stone", "underfoot has corpse")


@scenario("guard:lifting", name="for-sale")
def shoplift(s: Stage) -> list[Step]:
    """Does not pick up a shop's goods."""
    s.shop()
    return refused("pickup", "for sale", "pack = before")


@scenario("guard:applying")
def break_wand(s: Stage) -> list[Step]:
    """Does not break a wand by applying it."""
    return refused(f"apply {s.wish('wand of fire')}", "breaks", "pack has wand of fire")


@scenario("guard:leaving")
def leave(s: Stage) -> list[Step]:
    """Does not climb out of the dungeon."""
    return refused("ascend", "ends the game")


def _would_explode(s: Stage, letter: str) -> list[Step]:
    return refused(f"stash {letter} {s.letter('bag of holding')}", "blow up", "pack = before")


@scenario("guard:stashing", name="cancellation")
def stash_wand(s: Stage) -> list[Step]:
    """Keeps a wand of cancellation out of a bag of holding."""
    s.wish("uncursed bag of holding")
    return _would_explode(s, s.known("wand of cancellation (0:4)"))


@scenario("guard:stashing", name="unknown-wand")
def stash_unknown(s: Stage) -> list[Step]:
    """Keeps a wand that is not identified out of a bag that is not."""
    s.wish("uncursed bag of holding")
    return _would_explode(s, s.wish("wand of cancellation (0:4)"))


@scenario("guard:stashing", name="bag-of-tricks")
def stash_bag(s: Stage) -> list[Step]:
    """Keeps one magic bag out of another."""
    s.wish("uncursed bag of holding")
    return _would_explode(s, s.known("bag of tricks (0:4)"))


@scenario("guard:stashing", name="nested")
def stash_nested(s: Stage) -> list[Step]:
    """Keeps out a sack, which may hide such a wand."""
    sack = s.fill("sack", "wand of cancellation (0:4)")
    s.known("uncursed bag of holding")
    return _would_explode(s, sack)


@scenario("guard:opening", name="cursed-bag")
def cursed_bag(s: Stage) -> list[Step]:
    """Does not open a cursed bag of holding."""
    s.known("cursed bag of holding")
    return refused(f"stash {s.letter('dagger')}", "vanish", "pack has dagger")


@scenario("guard:opening", name="bag-of-tricks")
def tricks(s: Stage) -> list[Step]:
    """Does not put a hand into a bag of tricks."""
    s.keys(f"d{s.known('bag of tricks')}")
    return refused("loot", "teeth", "hp = before")


@scenario("skill:apply", name="a-cursed-bag")
def apply_cursed_bag(s: Stage) -> list[Step]:
    """`apply` is no way round the guard on a cursed bag of holding."""
    bag = s.known("cursed bag of holding")
    return [do(f"apply {bag}", "cause = guard", "reason has vanish", "turns = 0")]


@scenario("guard:eating", name="glob")
def glob(s: Stage) -> list[Step]:
    """A glob of green slime is no safe food, even when it is the only food."""
    s.fast(100).keys(f"d{s.letter('food ration')}").go(1)
    slime = s.wish("glob of green slime")
    return [
        do("eat", "cause = failed", "troubles lacks sliming"),
        *refused(f"eat {slime}", "slime", "troubles lacks sliming"),
    ]


@scenario("guard:tin")
def tin(s: Stage) -> list[Step]:
    """A tin that smells of cockatrice is thrown away, and the report says so."""
    meat = s.wish("blessed tin of cockatrice meat")
    return [do(f"eat {meat}", "cause = guard", "reason has thrown away", "pack lacks tin")]


@scenario("guard:lifting", name="gray-stone")
def gray_stone(s: Stage) -> list[Step]:
    """Leaves a gray stone, on the floor or in a sack, and says that it did."""
    s.keys(f"d{s.fill('sack', 'uncursed loadstone', 'apple')}").place("uncursed loadstone", 1)
    return [
        *done("loot", "pack has apple", "pack lacks loadstone", "reason has left a gray stone"),
        do(f"pickup {s.at(1)}", "cause = guard", "pack lacks loadstone"),
    ]


def _with_cockatrice(s: Stage) -> tuple[str, str]:
    gloves = s.wish("uncursed leather gloves")
    return gloves, s.keys(f"W{gloves}").wish("cockatrice corpse")


@scenario("guard:touching")
def handle_cockatrice(s: Stage) -> list[Step]:
    """Bare hands neither throw nor stash a cockatrice's corpse."""
    gloves, corpse = _with_cockatrice(s)
    s.keys(f"T{gloves}").wish("sack")
    s.spawn("sleeping hostile lichen", 3)
    return [*refused(f"shoot {s.at(3)} {corpse}", "stone"), *refused(f"stash {corpse}", "stone")]


@scenario("guard:baring_hands")
def bare_hands(s: Stage) -> list[Step]:
    """Keeps the gloves on while a cockatrice's corpse is in hand."""
    gloves, corpse = _with_cockatrice(s)
    s.keys(f"w{corpse}")
    return refused(f"remove {gloves}", "stone", "worn has gloves")


@scenario("guard:zapping", name="peaceful")
def zap_friend(s: Stage) -> list[Step]:
    """Zaps no wand toward a peaceful creature."""
    wand = s.wish("wand of fire (0:5)")
    s.spawn("sleeping peaceful gnome", 4)
    return refused(f"zap {wand} l", "peaceful", "friends has gnome")


@scenario("guard:zapping", name="shop")
def zap_shop(s: Stage) -> list[Step]:
    """Makes no hole in a shop's floor."""
    wand = s.known("wand of digging (0:5)")
    s.shop()
    return refused(f"zap {wand} >", "shopkeeper", "depth = before")


@scenario("guard:digging", name="floating-eye")
def dig_eye(s: Stage) -> list[Step]:
    """Swings no pick-axe at a floating eye, by either skill."""
    tool = s.wish("uncursed pick-axe")
    s.spawn("floating eye")
    return [*refused("dig l", "floating eye"), *refused(f"apply {tool} l", "floating eye")]


@scenario("guard:digging", name="cursed")
def dig_cursed(s: Stage) -> list[Step]:
    """Does not take a pick-axe in hand that is known to be cursed."""
    s.known("cursed pick-axe")
    return refused("dig", "come off", "wielded = long sword")


@scenario("guard:staggering", name="in-a-fight")
def stagger_in_a_fight(s: Stage) -> list[Step]:
    """A stunned hero beside water neither strikes nor runs."""
    s.flood("pool", 0, 1).spawn("sleeping hostile rothe").afflict("stunned")
    return [*refused("attack l", "stagger"), *refused("flee", "stagger")]


@scenario("guard:elbereth")
def elbereth_in_hell(s: Stage) -> list[Step]:
    """Does not trust Elbereth in Gehennom."""
    s.visit("valley").clear()
    return refused("elbereth", "no power", "messages lacks write")


@scenario("guard:aiming", name="a-camera")
def flash(s: Stage) -> list[Step]:
    """Points no camera at a peaceful creature."""
    camera = s.wish("expensive camera")
    s.spawn("sleeping peaceful gnome", 2)
    return refused(f"apply {camera} l", "peaceful", "friends has gnome")


@scenario("guard:aiming", name="stunned")
def aim_stunned(s: Stage) -> list[Step]:
    """A stunned hero beside a peaceful creature neither swings nor shoots, in any direction."""
    s.spawn("sleeping hostile newt", 3).spawn("sleeping peaceful gnome", 0, 1).afflict("stunned")
    return [*refused("attack k", "stagger"), *refused("shoot", "stagger")]


@scenario("guard:zapping", name="oneself")
def zap_oneself(s: Stage) -> list[Step]:
    """Zaps no death ray at the hero, straight or off a near wall."""
    wand = s.known("wand of death (0:5)")
    return [*refused(f"zap {wand} .", "harms"), *refused(f"zap {wand} k", "bounce")]


@scenario("guard:dipping", name="watch-out-of-sight")
def dip_in_town(s: Stage) -> list[Step]:
    """Takes a fountain in the Mines for the town's."""
    s.visit("minetn").clear().wish("fountain")
    return refused(f"dip {s.letter('long sword')}", "watch")


@scenario("guard:casting")
def cast_at_self(s: Stage) -> list[Step]:
    """A wizard does not cast force bolt at herself."""
    s.as_wizard().level_up(8)
    return refused("cast a .", "harms whoever") + refused("cast a", "needs a direction")


@scenario("guard:engraving")
def engrave_with_cursed_wand(s: Stage) -> list[Step]:
    """A wand that is known to be cursed is not written with."""
    return refused(f"engrave {s.known('cursed wand of striking')}", "may explode")


@scenario("guard:blast")
def blast_a_friend(s: Stage) -> list[Step]:
    """A gas spore is not popped next to a peaceful creature."""
    s.level_up(12).spawn("sleeping peaceful gnome", 2).spawn("sleeping gas spore", 1)
    return refused("attack l", "may kill the gnome", "friends has gnome")

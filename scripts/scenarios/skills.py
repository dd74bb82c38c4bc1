"""A scenario or more for each skill."""

from stage import MAP, Stage, do, done, label, scenario

from savescum.engine.views.level import Terrain
from savescum.engine.views.squares import around
from savescum.harness.scenarios.scenario import Step


@scenario("skill:move")
def move(s: Stage) -> list[Step]:
    """A batch with nothing in its way is walked to its end."""
    return done("move llnk", f"position = {s.at(3)}")


@scenario("skill:travel")
def travel(s: Stage) -> list[Step]:
    """Crosses the mapped level to the stairs."""
    stairs = label(s.peace().keys(MAP).state.level.stairs_down)
    return done(f"travel {stairs}", f"position = {stairs}", tries=5)


@scenario("skill:travel", name="round-a-trap")
def travel_round(s: Stage) -> list[Step]:
    """A known pit on the straight way is avoided."""
    s.place("spiked pit", 2).keys("\x05")
    return done(f"travel {s.at(4)}", f"position = {s.at(4)}", "hp = before", "messages lacks pit")


@scenario("skill:approach")
def approach(s: Stage) -> list[Step]:
    """Walks up to a mold and does not hit it."""
    s.spawn("brown mold", 6)
    return done(f"approach {s.at(6)}", "distance = 1", "enemies has brown mold")


@scenario("skill:explore")
def explore(s: Stage) -> list[Step]:
    """Finds the stairs down from the first room."""
    s.peace()
    return done("explore", "observation has stairs down", tries=10, between=("search",))


@scenario("skill:search")
def search(s: Stage) -> list[Step]:
    """Picks its own places on a mapped level, and finds a secret door."""
    s.peace().keys(MAP)
    return done("search", "secrets < before", tries=10)


@scenario("skill:search", name="here")
def search_here(s: Stage) -> list[Step]:
    """Finds the secret door next to the hero."""
    level = s.peace().state.level
    door = level.squares_of(Terrain.SECRET_DOOR)[0]
    s.teleport(s.floor_beside(door))
    return done("search 90", "secrets < before", "position = before")


@scenario("skill:open")
def open_(s: Stage) -> list[Step]:
    """Walks to a closed door and opens it."""
    return done(f"open {s.door(locked=False)}", "doors < before")


@scenario("skill:force")
def force(s: Stage) -> list[Step]:
    """A locked door defeats `open`, and is then kicked in."""
    door = s.door(locked=True)
    return [
        do(f"open {door}", "reason has locked", "doors = before"),
        *done(f"force {door}", "doors < before", tries=3),
    ]


@scenario("skill:force", name="with-a-key")
def unlock(s: Stage) -> list[Step]:
    """With a key, a locked door is not kicked."""
    s.wish("skeleton key")
    return done(f"force {s.door(locked=True)}", "doors < before", "messages has unlocking")


@scenario("skill:descend", name="with-the-pet")
def descend(s: Stage) -> list[Step]:
    """Waits on the stairs until the dog is close enough to follow."""
    s.home = s.state.level.stairs_down
    s.go().keys("\x07tame little dog\r")
    while s.state.monsters[0].square in around(s.home):
        s.keys("s")
    return done("descend", "depth = 2", "friends has little dog")


@scenario("skill:ascend")
def ascend(s: Stage) -> list[Step]:
    """Climbs back to the level above."""
    s.teleport(s.state.level.stairs_down).keys(">").clear()
    return done("ascend", "depth = 1")


@scenario("skill:dig")
def dig(s: Stage) -> list[Step]:
    """Digs through the floor."""
    s.wish("uncursed pick-axe")
    return done("dig", "depth = 2", tries=3)


@scenario("skill:attack")
def attack(s: Stage) -> list[Step]:
    """One sure blow kills a lichen."""
    s.keys(f"w{s.wish('blessed +7 long sword')}").level_up(14).spawn("lichen")
    return done("attack l", "enemies lacks lichen", "experience > before")


@scenario("skill:fight")
def fight(s: Stage) -> list[Step]:
    """Closes with a jackal and kills it."""
    s.spawn("sleeping jackal", 4)
    return done("fight", "enemies lacks jackal", "experience > before")


@scenario("skill:shoot")
def shoot(s: Stage) -> list[Step]:
    """Kills a floating eye from a distance."""
    s.level_up(14).wish("blessed +60 dart")
    s.keys(f"d{s.letter('dagger')}").spawn("sleeping floating eye", 3)
    return done(f"shoot {s.at(3)}", "enemies lacks floating eye", "position = before")


@scenario("skill:flee")
def flee(s: Stage) -> list[Step]:
    """Leaves a slow, deadly enemy behind by the stairs."""
    s.teleport(s.state.level.stairs_down).keys(">").clear()
    s.keys("\x07hostile black pudding\r")
    return done("flee", "depth = 1", "hp = before")


@scenario("skill:flee", name="on-foot")
def flee_on_foot(s: Stage) -> list[Step]:
    """With no stairs to take, gains ground on a slow enemy."""
    s.keys(MAP).spawn("hostile black pudding", -1)
    return [do("flee", "distance > 4", "hp = before")]


@scenario("skill:elbereth")
def elbereth(s: Stage) -> list[Step]:
    """The word keeps a soldier ant off."""
    return [
        *done("elbereth"),
        Step(keys="\x07hostile soldier ant\r"),
        *done("rest 4", "hp = before", "enemies has soldier ant"),
    ]


@scenario("skill:carve")
def carve(s: Stage) -> list[Step]:
    """A wand of digging writes the word at the first try, and it keeps a soldier ant off."""
    wand = s.wish("uncursed wand of digging (0:5)")
    return [
        *done(f"carve {wand}", "messages has engrave in the floor"),
        Step(keys="\x07hostile soldier ant\r"),
        *done("rest 4", "hp = before", "enemies has soldier ant"),
    ]


@scenario("skill:rest")
def rest(s: Stage) -> list[Step]:
    """Waits until every wound has healed."""
    s.peace().hurt(0.6)
    return done("rest", "wounds = 0", "hp > before", tries=3)


@scenario("skill:pray")
def pray(s: Stage) -> list[Step]:
    """A prayer feeds a hero who is weak from hunger."""
    s.fast(45)
    return done("pray", "nutrition > 800", "luck >= 0")


@scenario("skill:eat")
def eat(s: Stage) -> list[Step]:
    """A hungry hero eats from the pack."""
    s.fast(120)
    return done("eat", "nutrition > 200")


@scenario("skill:eat", name="a-fresh-corpse")
def eat_corpse(s: Stage) -> list[Step]:
    """Eats what the hero has just killed."""
    s.keys(f"w{s.wish('blessed +20 long sword')}").spawn("sleeping rothe")
    return [
        *done("fight"),
        *done(f"eat {s.at(1)}", "nutrition > before", "messages has rothe corpse"),
    ]


@scenario("skill:wield")
def wield(s: Stage) -> list[Step]:
    """Changes weapons."""
    return done(f"wield {s.letter('dagger')}", "wielded = dagger")


@scenario("skill:wear", "skill:remove")
def wear(s: Stage) -> list[Step]:
    """Mail goes on and comes off under a cloak, which ends up worn again."""
    s.keys(f"W{s.wish('uncursed +0 dwarvish cloak')}")
    mail = s.wish("uncursed +0 chain mail")
    return [
        *done(f"wear {mail}", "worn has chain mail", "worn has cloak", "ac < before"),
        *done(f"remove {mail}", "worn lacks chain mail", "worn has cloak"),
    ]


@scenario("skill:pickup", "skill:drop")
def pickup(s: Stage) -> list[Step]:
    """Takes one thing from a pile, and drops another on it."""
    s.place("apple", 2).place("mace", 2)
    return [
        *done(f"pickup {s.at(2)} apple", "pack has apple", "underfoot = mace"),
        *done(f"drop {s.letter('dagger')}", "pack lacks dagger", "underfoot has dagger"),
    ]


@scenario("skill:pay")
def pay(s: Stage) -> list[Step]:
    """Settles a bill."""
    s.wish("5000 gold pieces")
    goods = s.shop()
    s.keys(",")
    return done("pay", "gold < before", f"pack has {goods}", "observation lacks unpaid")


@scenario("skill:quaff")
def quaff(s: Stage) -> list[Step]:
    """Drinks the potion, and not from the fountain underfoot."""
    s.hurt(0.5).wish("fountain")
    return done(f"quaff {s.wish('uncursed potion of full healing')}", "wounds = 0")


@scenario("skill:read")
def read(s: Stage) -> list[Step]:
    """Identifies the item that was named."""
    s.wish("uncursed ring of levitation")
    wand = s.wish("wand of cold")
    scroll = s.wish("uncursed scroll of identify")
    return done(f"read {scroll} {wand}", "observation has wand of cold")


@scenario("skill:zap")
def zap(s: Stage) -> list[Step]:
    """Zaps one wand down, and makes a wish with another."""
    return [
        *done(f"zap {s.wish('wand of wishing (0:2)')} . tin whistle", "pack has tin whistle"),
        *done(f"zap {s.wish('wand of digging')} >", "depth = 2"),
    ]


@scenario("skill:apply")
def apply(s: Stage) -> list[Step]:
    """Puts on a blindfold by applying it."""
    return done(f"apply {s.wish('uncursed blindfold')}", "worn has blindfold")


@scenario("skill:dip")
def dip(s: Stage) -> list[Step]:
    """Walks to a fountain and dips a scroll, which goes blank."""
    scroll = s.place("fountain", 3).wish("uncursed scroll of light")
    return done(f"dip {scroll}", f"position = {s.at(3)}", "pack has blank paper")


@scenario("skill:enhance")
def enhance(s: Stage) -> list[Step]:
    """Advances a skill that practice has made ready."""
    s.level_up(14)
    for _ in range(250):
        if not (near := [m for m in s.state.monsters if m.square in around(s.home)]):
            s.keys("\x07hostile brown mold\r")
        else:
            s.keys(f"F{s.towards(near[0].square)}")
    s.clear()
    return done("enhance", "messages has more skilled in long sword")


@scenario("skill:survey")
def survey(s: Stage) -> list[Step]:
    """Learns that a distant creature is peaceful, in no time."""
    s.spawn("sleeping peaceful gnome lord", 9)
    return done("survey", "observation has peaceful gnome", "turns = 0")


@scenario("skill:quit")
def quit_(_: Stage) -> list[Step]:
    """Ends the game."""
    return done("quit", "outcome = quit")


@scenario("skill:loot")
def loot(s: Stage) -> list[Step]:
    """Takes one thing out of a sack on the floor, and then the rest."""
    s.go(3).keys(f"d{s.fill('sack', 'apple', 'mace', 'ruby')}").go()
    return [
        *done(f"loot {s.at(3)} apple", "pack has apple", "pack lacks mace"),
        *done("loot", "pack has mace", "pack has ruby", "underfoot = sack"),
        do("loot", "cause = failed", "reason has empty"),
    ]


@scenario("skill:loot", name="a-pile")
def loot_pile(s: Stage) -> list[Step]:
    """Empties each of two containers on one square."""
    for thing in ("apple", "mace"):
        s.keys(f"d{s.fill('sack', thing)}")
    return done("loot", "pack has apple", "pack has mace")


def _locked_box(s: Stage) -> None:
    wand = s.wish("wand of opening")
    s.keys(f"d{s.wish('large box')}z{wand}>").keys(f"#loot\rys{s.wish('mace')}\x1b")
    s.keys(f"z{s.wish('wand of locking')}>")


@scenario("skill:loot", name="with-a-key")
def loot_key(s: Stage) -> list[Step]:
    """Unlocks a box."""
    _locked_box(s)
    s.wish("skeleton key")
    return done("loot mace", "pack has mace", "messages has succeed in unlocking")


@scenario("skill:loot", name="by-force")
def loot_force(s: Stage) -> list[Step]:
    """With no key, forces the lock."""
    _locked_box(s)
    return done("loot mace", "pack has mace", "messages has succeed in forcing", tries=3)


@scenario("skill:stash", "skill:unstash")
def stash(s: Stage) -> list[Step]:
    """Things go into a bag of holding, a harmless wand among them, and one comes out again."""
    bag, wand = s.wish("uncursed bag of holding"), s.known("wand of cold")
    return [
        *done(f"stash {wand}", "pack lacks wand of cold", "pack has bag of holding"),
        *done(f"stash {s.letter('dagger')} {bag}", "pack lacks dagger"),
        *done(f"unstash {bag} wand", "pack has wand of cold", "pack lacks dagger"),
    ]


@scenario("skill:stash", name="what-is-worn")
def stash_worn(s: Stage) -> list[Step]:
    """The game's refusal is reported, and a plain sack takes any wand."""
    sack, wand = s.wish("sack"), s.known("wand of cancellation")
    return [
        do(f"stash {s.letter('small shield')} {sack}", "cause = failed", "worn has small shield"),
        *done(f"stash {wand}", "pack lacks cancellation"),
    ]


@scenario("skill:pickup", name="gold")
def pickup_gold(s: Stage) -> list[Step]:
    """Gold that comes into the pack on arrival is reported, and shown."""
    s.go(2).wish("77 gold pieces")
    s.keys("d$").go()
    return done(
        f"pickup {s.at(2)} gold", "gold = 77", "reason has 77 gold", "observation has $ - 77 gold"
    )


@scenario("skill:shoot", name="what-is-in-line")
def shoot_in_line(s: Stage) -> list[Step]:
    """With no square given, shoots a floating eye in line, past a nearer enemy that is not."""
    s.spawn("sleeping hostile newt", 2, 1).spawn("floating eye", 4)
    return done("shoot", "pack lacks dagger", "messages has floating eye")


@scenario("skill:fight", name="a-theft")
def fight_a_thief(s: Stage) -> list[Step]:
    """A fight that ends in a theft says so."""
    s.keys("w-").spawn("hostile mountain nymph")
    return [do("fight", "cause = theft", "reason has stole")]


@scenario("skill:eat", name="a-tin")
def eat_a_tin(s: Stage) -> list[Step]:
    """A harmless tin is eaten, and an empty one is no meal."""
    spinach, empty = s.peace().wish("blessed tin of spinach"), s.wish("blessed empty tin")
    return [
        do(f"eat {empty}", "cause = failed", "reason has empty"),
        *done(f"eat {spinach}", "nutrition > before"),
    ]


@scenario("skill:drop", name="a-loadstone")
def drop_a_loadstone(s: Stage) -> list[Step]:
    """What stays in the pack is not reported as dropped."""
    return [do(f"drop {s.wish('cursed loadstone')}", "cause = failed", "pack has loadstone")]


@scenario("skill:wield", name="nothing-when-welded")
def unwield_welded(s: Stage) -> list[Step]:
    """A weapon that stays in hand is not reported as put away."""
    s.keys(f"w{s.wish('cursed mace')}")
    return [do("wield -", "cause = failed", "wielded = mace")]


@scenario("skill:zap", name="to-no-effect")
def zap_in_vain(s: Stage) -> list[Step]:
    """An empty wand fails, and so does a ray with no direction."""
    empty, fire = s.wish("wand of cold (0:0)"), s.wish("wand of fire (0:5)")
    return [
        do(f"zap {empty} l", "cause = failed", "reason has nothing happens"),
        do(f"zap {fire}", "cause = failed", "reason has direction"),
    ]


@scenario("skill:read", name="blind")
def read_blind(s: Stage) -> list[Step]:
    """A scroll that could not be read is not reported as read."""
    s.keys(f"P{s.wish('uncursed blindfold')}")
    return [do(f"read {s.wish('scroll of light')}", "cause = failed", "pack has scroll")]


def _write_by_the_door(s: Stage, words: str) -> str:
    """With no pilot's knowledge of who wrote it. The hero stays on the writing."""
    door = s.door(locked=True)
    s.peace().pilot.do(f"open {door}")
    s.retry(
        lambda: s.keys(f"E-{words}\r"),
        lambda: f'You read: "{words}".' in s.pilot.keys(":").messages,
    )
    return door


@scenario("skill:force", name="beside-graffiti")
def force_by_graffiti(s: Stage) -> list[Step]:
    """Writing that cannot be a shop's notice does not protect a door."""
    return done(f"force {_write_by_the_door(s, 'Vlad was here')}", "doors < before", tries=3)


@scenario("guard:breaking_in", name="closed-shop")
def force_by_notice(s: Stage) -> list[Step]:
    """A worn notice of a closed shop does."""
    door = _write_by_the_door(s, "C|?sed f?r inv?ntcry")
    return [do(f"force {door}", "cause = guard", "reason has closed shop", "doors = before")]


@scenario("skill:pay", name="with-too-little")
def pay_in_part(s: Stage) -> list[Step]:
    """A bill that is not settled is not reported as paid."""
    s.wish("1 gold piece")
    s.shop()
    return [do("pickup!"), do("pay", "cause = failed", "reason has still not paid")]


@scenario("skill:apply", name="an-empty-tool")
def apply_in_vain(s: Stage) -> list[Step]:
    """A tool that the game says is spent has failed."""
    return [do(f"apply {s.wish('can of grease (0:0)')}", "cause = failed", "reason has empty")]


@scenario("skill:review")
def review(s: Stage) -> list[Step]:
    """Lists a wizard's spell and weapon skill, in no time."""
    s.as_wizard()
    return done(
        "review",
        "reason has a - force bolt (0% to fail)",
        "reason has quarterstaff (Basic)",
        "turns = 0",
    )


@scenario("skill:cast")
def cast(s: Stage) -> list[Step]:
    """Kills a mold from afar with force bolt."""
    s.as_wizard().level_up(8).spawn("yellow mold", 4)
    return [do("cast a l"), do("cast a l", "enemies lacks mold")]


@scenario("skill:engrave")
def engrave(s: Stage) -> list[Step]:
    """Tells a wand of cold, and narrows a wand of sleep down to two kinds."""
    cold, sleep = s.wish("uncursed wand of cold"), s.wish("uncursed wand of sleep")
    return [
        *done(f"engrave {cold}", "reason = it is a wand of cold", "turns > 0"),
        *done(f"engrave {sleep}", "reason = it is a wand of sleep or a wand of death"),
    ]


@scenario("skill:appraise")
def appraise(s: Stage) -> list[Step]:
    """Learns at an altar that a ring is cursed, and leaves what lay there."""
    s.place("altar", 3).place("apple", 3).go(3).wish("cursed ring of hunger")
    s.wish("blessed dwarvish cloak")
    checks = "observation has a cursed", "observation has a blessed", "pack has ring of hunger"
    return done("appraise", *checks, "underfoot = apple")


@scenario("skill:buy")
def buy(s: Stage) -> list[Step]:
    """Picks up goods and pays for them."""
    s.wish("5000 gold pieces")
    goods = s.shop()
    bought = done("buy sale", "gold < before", f"pack has {goods}")
    return bought + done("survey", "observation lacks unpaid")


@scenario("skill:buy", name="with-too-little")
def buy_in_vain(s: Stage) -> list[Step]:
    """What costs too much is left where it lies."""
    s.shop()
    return [do("buy sale", "cause = failed", "reason has the purse holds 0", "pack = before")]

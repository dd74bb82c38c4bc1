"""Scenarios for the skills and guards of the way to a win."""

from stage import LEVELPORT, MAP, Stage, do, done, label, refused, scenario

from savescum.engine.views.level import Terrain, TrapKind
from savescum.engine.views.squares import square_at
from savescum.harness.scenarios.scenario import Step

# The game's own coordinates (dat/castle.des).
_CASTLE_BANK = square_at(13, 11)


@scenario("skill:chat")
def chat(s: Stage) -> list[Step]:
    """Buys protection from the priest of the Valley."""
    s.level_up(10).peace().visit("valley").wish("4000 gold pieces")
    priest = next(m for m in s.state.monsters if "priest" in m.name)
    s.teleport(s.floor_beside(priest.square))
    priest = next(m for m in s.state.monsters if "priest" in m.name)
    return done(f"chat {s.towards(priest.square)} 4000", "ac < before", "gold < before")


@scenario("skill:offer")
def offer(s: Stage) -> list[Step]:
    """Carries a corpse to an altar, where it is consumed."""
    corpse = s.place("lawful altar", 3).wish("jackal corpse")
    return done(f"offer {corpse}", "pack lacks corpse", "messages has consumed")


@scenario("skill:sacrifice")
def sacrifice(s: Stage) -> list[Step]:
    """Fetches a corpse and offers it."""
    s.place("lawful altar", 1).place("jackal corpse", 4)
    checks = f"position = {s.at(1)}", "pack lacks corpse", "messages has consumed"
    return done(f"sacrifice {s.at(4)} jackal", *checks)


@scenario("guard:offering")
def offer_own_kind(s: Stage) -> list[Step]:
    """A dwarf offers no dwarf."""
    corpse = s.place("lawful altar", 1).wish("dwarf corpse")
    return refused(f"offer {corpse}", "own race", "pack has corpse", "luck = before")


@scenario("skill:invoke")
def invoke(s: Stage) -> list[Step]:
    """Finds the vibrating square underfoot, and opens the way to the Sanctum."""
    s.peace().wish("blessed Candelabrum of Invocation")
    s.keys(f"a{s.wish('7 wax candles')}y").wish("blessed Bell of Opening (0:3)")
    s.wish("blessed Book of the Dead")
    s.visit("sanctum").keys(f"{LEVELPORT}{s.state.hero.depth - 1}\r").clear()
    spot = next(trap.square for trap in s.state.traps if trap.kind is TrapKind.VIBRATING_SQUARE)
    s.teleport(s.floor_beside(spot))
    return [
        do(f"move! {s.towards(spot)}", "messages has vibration"),
        *done("invoke", "messages has stairwell"),
        *done("descend", "depth > before"),
    ]


@scenario("skill:play")
def play(s: Stage) -> list[Step]:
    """Works out the tune from the clicks, and lowers the drawbridge."""
    harp = s.level_up(20).peace().wish("wooden harp")
    s.visit("castle").clear().keys(MAP)
    s.retry(
        lambda: s.pilot.do(f"travel {label(_CASTLE_BANK)}"),
        lambda: s.state.hero.square == _CASTLE_BANK,
    )
    return done(f"play {harp}", "messages has drawbridge", tries=3)


@scenario("skill:enter")
def enter(s: Stage) -> list[Step]:
    """Walks to a hole and drops through it."""
    s.place("hole", 4)
    return done(f"enter {s.at(4)}", "depth > before")


@scenario("skill:genocide")
def genocide(s: Stage) -> list[Step]:
    """A blessed scroll takes the whole class of the species named."""
    scroll = s.spawn("yellow mold", 4).wish("blessed scroll of genocide")
    return done(f"genocide {scroll} lichen", "enemies lacks mold")


@scenario("guard:genocide")
def genocide_own_kind(s: Stage) -> list[Step]:
    """A dwarf does not name a mind flayer, whose class is her own."""
    scroll = s.wish("blessed scroll of genocide")
    return refused(f"genocide {scroll} mind flayer", "own kind", "pack has genocide")


@scenario("skill:wrest")
def wrest(s: Stage) -> list[Step]:
    """Gets a last wish from a spent wand."""
    wand = s.peace().wish("wand of wishing (1:0)")
    return done(f"wrest {wand} silver saber", "pack has silver saber", "pack lacks wand", tries=30)


@scenario("skill:uncurse")
def uncurse(s: Stage) -> list[Step]:
    """An uncursed scroll reaches a tool that is in hand."""
    bell, scroll = s.known("cursed bell"), s.wish("uncursed scroll of remove curse")
    return done(f"uncurse {bell} {scroll}", "observation has an uncursed bell", "pack lacks scroll")


@scenario("skill:write")
def write(s: Stage) -> list[Step]:
    """Writes a scroll that is known, and no other."""
    s.keys(f"d{s.known('scroll of enchant armor')}")
    marker, paper = s.wish("uncursed magic marker (0:50)"), s.wish("2 scrolls of blank paper")
    return [
        *refused(f"write {marker} {paper} taming", "undiscovered", "pack = before"),
        *done(f"write {marker} {paper} enchant armor", "pack has scroll of enchant armor"),
    ]


@scenario("skill:enchant")
def enchant(s: Stage) -> list[Step]:
    """A helmet that more would destroy comes off, so the shield is enchanted."""
    s.keys(f"W{s.wish('uncursed +5 helmet')}")
    scroll = s.wish("uncursed scroll of enchant armor")
    return done(f"enchant {scroll}", "worn lacks helmet", "observation has +4 small shield")


@scenario("skill:ward")
def ward(s: Stage) -> list[Step]:
    """One scroll of a pair keeps off a minotaur, who heeds no Elbereth."""
    scrolls = s.wish("2 uncursed scrolls of scare monster")
    return [
        *done(f"ward {scrolls}", "underfoot has scroll", "pack has scroll"),
        Step(keys="\x07hostile minotaur\r"),
        *done("move! sss", "hp = before", "enemies has minotaur"),
    ]


@scenario("skill:autopickup")
def autopickup(s: Stage) -> list[Step]:
    """With it off, gold is left lying."""
    s.go(1).wish("50 gold pieces")
    s.keys("d$").go()
    return [*done("autopickup", "turns = 0"), *done("move l", "gold = 0", "underfoot has gold")]


@scenario("skill:gaze")
def gaze(s: Stage) -> list[Step]:
    """Shows a trap that was hidden."""
    s.peace().keys(f"W{s.wish('blessed +12 helm of brilliance')}").place("sleeping gas trap", 5)
    ball = s.wish("blessed crystal ball (0:5)")
    return done(f"gaze {ball}", "messages has You peer", "observation has trap")


@scenario("skill:kick")
def kick(s: Stage) -> list[Step]:
    """Opens a secret door."""
    door = s.peace().level_up(20).state.level.squares_of(Terrain.SECRET_DOOR)[0]
    floor = next(
        door + step
        for step in (1, -1, square_at(1, 0), -square_at(1, 0))
        if s.state.level.terrain[door + step] == Terrain.FLOOR
    )
    s.teleport(floor)
    return done(
        f"kick {s.towards(door)}", "secrets < before", f"position = {label(floor)}", tries=20
    )

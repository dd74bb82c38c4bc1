"""A file of skills that uses all that docs/skills.md offers to one."""

import json

from savescum.agent.skills import Stop, skill

STATUS = """level depth gold hp max_hp power max_power armor_class experience experience_points
    polymorphed turn hunger burden conditions title attributes alignment score"""
CREATURE = """square symbol color attitude description has_moved name is_friendly is_threat
    respects_elbereth species.name species.level species.speed species.difficulty"""
ITEM = """letter text count blessing enchantment worn wielded for_sale name group slot kind.name
    kind.weight kind.cost"""
ENTRY = "key text selected heading"


def read(thing, paths):
    values = {}
    for path in paths.split():
        value = thing
        for name in path.split("."):
            value = None if value is None else getattr(value, name)
        values[path] = value
    return values


def told(value):
    return json.dumps(value, default=sorted)


@skill("sign TEXT")
def sign(player, text):
    """Write in the dust underfoot.

    A model does not read this paragraph.
    """
    player.guard("an enemy is near" if player.threats() else None)
    answers = {"write with": "-", "add to": "n", "want to write": text + "\r"}
    if "in the dust" not in player.command("E", answers):
        raise Stop("nothing can be written here")
    player.check()
    return "signed"


@skill("echo X,Y ITEM DIRECTION COUNT MOVES")
def echo(player, *arguments):
    return told(arguments)


@skill("maybe [X,Y] [ITEM] [DIRECTION] [COUNT] [TEXT]")
def maybe(player, *arguments):
    return told(arguments)


@skill("status")
def status(player):
    return told(read(player.status, STATUS) | {"square": player.square})


@skill("company")
def company(player):
    threats = [[each.name for each in near] for near in (player.threats(), player.threats(0))]
    return told([[read(each, CREATURE) for each in player.creatures], threats])


@skill("pack")
def pack(player):
    return told([read(item, ITEM) for item in player.inventory])


@skill("floor")
def floor(player):
    return told([read(item, ITEM) for item in player.underfoot])


@skill("shed TEXT")
def shed(player, text):
    offered = []

    def wanted(entry):
        offered.append(read(entry, ENTRY))
        return text in entry.text

    player.press("D")
    player.choose(lambda entry: entry.text == "All types")
    said = player.choose(wanted)
    player.command(":")
    return told([offered, said])


@skill("hesitate")
def hesitate(player):
    player.press("#pray\r")
    player.cancel()
    return player.command(":")


@skill("stray")
def stray(player):
    """`command` cancels the question that it has no answer for."""
    return player.command("E", {"no such question": "-"})


@skill("throw-away ITEM")
def throw_away(player, letter):
    return player.command("d", {r"What .* drop\?": lambda question: letter * (letter in question)})


def stand(player, turns):
    for _ in range(turns):
        player.press("s")
        player.check()
    return "stood"


@skill("flinch COUNT", ignores=["creature"])
def flinch(player, turns):
    return stand(player, turns)


@skill("endure COUNT", ignores=["creature", "damage"])
def endure(player, turns):
    return stand(player, turns)


@skill("beware")
def beware(player):
    try:
        return stand(player, 20)
    except Stop as stop:
        return told([stop.cause, bool(stop.reason)])


@skill("refuse [TEXT]")
def refuse(player, cause):
    raise Stop("not today", cause) if cause else Stop("not today")


@skill("stumble")
def stumble(player):
    raise KeyError("shoelace")


@skill("pray")
def pray(player):
    """Take the place of a built-in skill."""
    return f"no prayer, only {maybe(player, 1)}"

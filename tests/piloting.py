"""Pilots of real games, for the tests of the screen-only player."""

from games import ESC

from savescum import Run
from savescum.fair.pilot import OPTIONS, Pilot
from savescum.fair.scripted import Scripted
from savescum.harness.backends.engine import EngineTerminal
from savescum.nethack.character import parse_character


def terminal(seed=1, character="val-dwa-law-fem", options=()):
    character = parse_character(character, seed)
    return EngineTerminal(Run(seed=seed, character=character, options=(*OPTIONS, *options)))


def staged(keys="", **arguments):
    """A game in debug mode with no pet, after keys that set the stage."""
    game = terminal(**arguments, options=("playmode:debug", "pettype:none"))
    pilot = Pilot(game)
    pilot.keys(ESC + keys)
    pilot.do("survey")
    return game, pilot


def wish(*things):
    return "".join(f"\x17{thing}\r" for thing in things)


def letter_of(pilot, words):
    return next(line[0] for line in pilot.look().inventory if words in line)


def play(pilot, intents):
    """Returns the names of the skills that the script used."""
    script, used = Scripted(), []
    for _ in range(intents):
        intent = script.decide(pilot)
        used.append(intent.split()[0].removesuffix("!"))
        pilot.do(intent)
    return used


def play_out(game, most_intents=20_000, script=None):
    pilot, script = Pilot(game), script or Scripted()
    for _ in range(most_intents):
        if game.is_over():
            break
        pilot.do(script.choose(pilot.belief).intent)
    return pilot


def teleport(pilot, place, mapped=True):
    pilot.keys("\x16?\r")
    while not (found := [entry for entry in pilot.look().menu.entries if place in entry.text]):
        pilot.keys(">")
    pilot.keys(found[0].key + "\x06" * mapped)
    pilot.do("survey")

"""Reference games, which pin what the search and the script do key for key.

A refactor leaves signatures.json alone. After a deliberate change of behaviour, run
`.venv/bin/python tests/signatures.py` to write it again, and say so in the commit.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from savescum import Game, Outcome, Run
from savescum.agent.pilot import OPTIONS, Pilot
from savescum.agent.scripted import Scripted

FILE = Path(__file__).with_suffix(".json")

ASCENTS = (
    "--seed 1 --character valkyrie --rng stock",
    "--seed 2 --character wizard --rng tempered",
    "--seed 3 --character healer --rng sealed",
    "--seed 4 --character tourist --rng stock --clock 1697198400",  # Friday the 13th
    "--seed 5 --character monk --rng sealed",
    "--seed 6 --character monk --rng stock --conduct weaponless,vegan,atheist,nudist",
    "--seed 7 --character samurai --rng tempered --conduct illiterate",
    "--seed 8 --character priest --rng stock --conduct zen",
    "--seed 9 --character knight --rng sealed --conduct artiwishless",
    "--seed 10 --character archeologist --rng tempered --conduct pacifist",
    "--seed 11 --character rogue --rng stock --conduct foodless,polypileless,polyselfless",
    "--seed 12 --character ranger --rng tempered --until castle --kit classic",
    "--seed 13 --character barbarian --rng tempered --sight screen --time-limit 120",
    "--seed 14 --character caveman --rng tempered --conduct wishless --time-limit 120",
)
SCRIPTED_GAMES = (
    "val-dwa-law-fem 1",
    "arc-gno-neu-mal 2",
    "wiz-elf-cha-fem 3",
    "ran-orc-cha-mal 4",
    "mon-hum-neu-fem 5",
)


def signature(keys):
    return f"{len(keys)} keys, {hashlib.sha256(keys.encode('latin-1')).hexdigest()[:16]}"


def ascent(arguments):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run.json")
        command = [sys.executable, "-m", "savescum", "ascend", "--workers", "1", "--out", out]
        subprocess.run([*command, *arguments.split()], check=True, capture_output=True)
        return signature(Run.load(out).keys)


class Terminal:
    def __init__(self, game):
        self.game = game

    def send(self, keys):
        self.game.press(keys)

    def screen(self):
        return self.game.terminal

    def is_over(self):
        return self.game.outcome is not Outcome.PLAYING


def scripted_game(description):
    character, seed = description.split()
    terminal = Terminal(Game(character, int(seed), options=OPTIONS))
    pilot, script = Pilot(terminal), Scripted({"most_turns": 5000})
    while not terminal.is_over():
        pilot.do(script.decide(pilot))
    return signature(terminal.game.to_run().keys)


if __name__ == "__main__":
    signatures = {
        "format": 1,
        "ascend": {arguments: ascent(arguments) for arguments in ASCENTS},
        "scripted": {game: scripted_game(game) for game in SCRIPTED_GAMES},
    }
    FILE.write_text(json.dumps(signatures, indent=2) + "\n")

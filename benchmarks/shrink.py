"""Time `savescum shrink` on 300 keys with a short fault among them: `python benchmarks/shrink.py`.

The target is at most 15 keys in 30 s.
"""

import json
import random
import tempfile
from pathlib import Path

from oracles import timed

from savescum import Game, Outcome
from savescum.runs.run import RNG_MODES

KEYS, SEEDS = 300, range(9000, 9005)
ESC = "\x1b"
NOISE = "hjklyubns.:,i;_\\0123456789 " + ESC * 6
HURT_AND_UNARMED = """
from savescum.state import Trouble
def always_fine(state):
    hurt = state.hero.troubles & Trouble.WOUNDED_LEGS
    return not hurt or any(item.name == "dagger" for item in state.inventory)
"""
# The options, the fault's parts, and whether a property must be given to see it.
FAULTS = {
    "a panic": (["playmode:debug"], ["#panic\ny"], False),
    "a drop, then an unlucky kick": (["!autopickup"], ["db", "\x04h\x04j\x04k\x04l" * 3], True),
}


def padded(game: Game, parts: list[str], dice: random.Random) -> Game:
    for number, part in enumerate(parts, 1):
        while len(game.to_run().keys) < KEYS * number // len(parts):
            before = game.snapshot()
            game.press("".join(dice.choices(NOISE, k=3)) + ESC)
            if game.outcome != Outcome.PLAYING or game.state.hero.hit_points < 12:
                game.restore(before)
                game.press(ESC)
        for command in part.replace("\x04", "\0\x04").split("\0"):
            game.press(ESC * 2 + command)
    game.press(ESC)
    return game


def main(folder: Path) -> None:
    (mine := folder / "mine.py").write_text(HURT_AND_UNARMED)
    for name, (options, parts, is_property) in FAULTS.items():
        results = []
        for rng in RNG_MODES:
            for seed in SEEDS:
                game = padded(Game(seed=seed, rng=rng, options=options), parts, random.Random(seed))
                game.to_run().save(run := folder / "long.json")
                flags = ["--properties", mine] * is_property
                try:
                    out, seconds, _ = timed(
                        "shrink", run, "--out", folder / "short", "--json", *flags
                    )
                except SystemExit as refusal:
                    print(f"  {rng} {seed}: {str(refusal).strip()}")
                    continue
                results.append((json.loads(out)["keys"], seconds))
        keys, seconds = zip(*results, strict=True)
        print(
            f"{name}: {len(keys)} runs: {min(keys)} to {max(keys)} keys, up to {max(seconds):.1f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

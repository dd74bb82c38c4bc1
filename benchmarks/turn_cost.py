"""CPU time a game turn, of bots on the same seeds: `python benchmarks/turn_cost.py BOT...`.

A bot is a folder or a built-in name, with `@PYTHON` after it if it has an interpreter of its own.
The target for `scripted` is a fifth of AutoAscend's.
"""

import argparse
import tempfile
import time

import psutil

from savescum.arena import games
from savescum.arena.bots import Bot
from savescum.arena.records import Limits
from savescum.arena.suites import Protocol, Suite


def clocks() -> tuple[float, float]:
    """The CPU time of the game's process, and of all below it, which are the bot's."""
    below = psutil.Process().children(recursive=True)
    return time.process_time(), sum(sum(each.cpu_times()[:4]) for each in below)


def measure(name: str, suite: Suite, actions: int) -> str:
    source, _, python = name.partition("@")
    bot = Bot.load(source, python or None)
    matches = [games.Match(bot, deal, Protocol(actions), Limits()) for deal in suite.deals()]
    games.play(matches[0]._replace(protocol=Protocol(500)))  # Imports and compiling are paid once.
    before = clocks()
    turns = sum(games.play(match)[0].turns for match in matches)
    games.try_loading((bot, Limits()))  # The last game's time counts once its process is reaped.
    game, own = (1000 * (end - start) / turns for start, end in zip(before, clocks(), strict=True))
    return f"{turns:,} turns; ms a turn: bot {own:.2f}, game {game:.2f}, both {own + game:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="+")
    parser.add_argument("--games", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--actions", type=int, default=1_000_000, help="the most in one game")
    options = parser.parse_args()
    suite = Suite(games=options.games, seed=options.seed)
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        for name in options.bots:
            print(f"{name}: {measure(name, suite, options.actions)}")


if __name__ == "__main__":
    main()

"""How much shorter an agent's replies are with --short, on the same games.

python benchmarks/replies.py [--games 10] [--turns 3000] [GAME_FOLDER...]

The scripted player chooses the intents, or they are those of games that were played already.
"""

import argparse
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from savescum.errors import InputError
from savescum.fair.pilot import OPTIONS
from savescum.fair.scripted import Scripted
from savescum.harness.record.folder import Record, Setup, create_game, read_game
from savescum.harness.serving.seat import Seat
from savescum.harness.session import DO, KEYS, Session
from savescum.nethack.character import parse_character

MOST_INTENTS = 1000
# An agent that gets only changes will still want the whole screen now and then.
CALLS_BETWEEN_LOOKS = 20


def scripted_game(folder: Path, seed: int, turns: int) -> Record:
    character = parse_character("random", seed)
    setup = Setup(model="scripted", purpose="analysis", character=character, options=OPTIONS)
    create_game(folder, setup, seed)
    script = Scripted()
    with contextlib.closing(Session(folder, syncing=False)) as session:
        for _ in range(MOST_INTENTS):
            if session.result is None and session.pilot.result().turns < turns:
                session.act(DO, script.choose(session.pilot.belief).intent)
    return read_game(folder)


def reply_lengths(record: Record, folder: Path, short: bool) -> Iterator[int]:
    """Play the game again as an agent would, through the calls of `savescum game`."""
    create_game(folder, record.setup, record.seed)
    with contextlib.closing(Seat(folder)) as seat:
        for intent, _ in record.steps:
            verb, text = intent["verb"], intent["text"]
            if verb == KEYS:
                text = "".join(f"\\x{ord(key):02x}" for key in text)
            if verb in (DO, KEYS):
                with contextlib.suppress(InputError):
                    yield len(seat.call(verb, text, short))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--turns", type=int, default=3000)
    flags = parser.parse_args()
    whole, short, looks, turns, shares = [], [], 0, 0, []
    with tempfile.TemporaryDirectory() as scratch:
        records = list(map(read_game, flags.folders)) or [
            scripted_game(Path(scratch, str(seed)), seed, flags.turns)
            for seed in range(flags.games)
        ]
        for number, record in enumerate(records):
            twins = Path(scratch, f"whole-{number}"), Path(scratch, f"short-{number}")
            ours = list(reply_lengths(record, twins[0], short=False))
            theirs = list(reply_lengths(record, twins[1], short=True))
            assert read_game(twins[0]).run() == read_game(twins[1]).run()
            whole, short = whole + ours, short + theirs
            looks += sum(ours[::CALLS_BETWEEN_LOOKS])
            turns += record.steps[-1].keys["turn"]
            shares.append(sum(theirs) / sum(ours))
    print(f"{len(records)} games, {turns:,} turns, {len(whole):,} calls")
    for name, characters in (
        ("whole", sum(whole)),
        ("short", sum(short)),
        (f"short, and a look every {CALLS_BETWEEN_LOOKS} calls", sum(short) + looks),
    ):
        print(
            f"{name}: {characters / len(whole):,.0f} characters a call, "
            f"{characters / sum(whole):.0%} of the whole"
        )
    print(f"short, by game: {min(shares):.0%} to {max(shares):.0%}")


if __name__ == "__main__":
    main()

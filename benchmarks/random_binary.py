"""The fuzzer's baselines in another game: `python benchmarks/random_binary.py PROGRAM MINUTES`.

Random keys get the fuzzer's new games in debug mode, its breakpoints and its detectors. With
`--debugfuzzer`, the game's own fuzzer (NetHack 3.7) chooses the keys instead.
"""

import argparse
import random
import time

from savescum.hunt.faults import Kind
from savescum.hunt.screen.hands import TYPABLE
from savescum.hunt.screen.opening import new_options, to_first_command
from savescum.hunt.screen.subject import subject_of
from savescum.hunt.screen.worker import is_debug_modes_own

KEYS_PER_GAME, KEYS_AT_ONCE = 20_000, 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("minutes", type=float)
    parser.add_argument("--debugfuzzer", action="store_true")
    arguments = parser.parse_args()
    subject, dice = subject_of(arguments.program), random.Random()
    keys, reached, faults = 0, set(), {}
    with subject.watching(subject.blocks):
        deadline = time.monotonic() + 60 * arguments.minutes
        while time.monotonic() < deadline:
            character, options = (
                dice.choice(subject.words.characters),
                new_options(dice, is_debugging=True),
            )
            run = subject.new_run(character, dice.getrandbits(32), options)
            scene = to_first_command(subject, subject.play(run, is_strict=dice.random() < 0.4))
            if arguments.debugfuzzer:
                # It asks for no more keys, so it plays until it is taken for a hang.
                scene = subject.type("#debugfuzzer\ny")
            while scene.pressed < KEYS_PER_GAME and not scene.is_over and not scene.faults:
                scene = subject.press("".join(dice.choices(TYPABLE, k=KEYS_AT_ONCE)))
            keys += scene.pressed
            reached.update(subject.take_reached())
            for fault in scene.faults[:1]:
                is_its_end = arguments.debugfuzzer and fault.kind is Kind.HANG
                if not (is_its_end or is_debug_modes_own(subject, fault)):
                    faults[fault.cause] = min(faults.get(fault.cause, fault.pressed), fault.pressed)
    print(f"{keys:,} keys: {len(reached) / len(subject.blocks):.1%} of blocks")
    print(f"{len(faults)} faults", *faults.items(), sep="\n")


if __name__ == "__main__":
    main()

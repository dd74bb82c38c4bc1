"""Write the names of the stripped library's static functions, by offset.

    python scripts/name_functions.py nle-1.3.0 > native/engine/nle_build/static_names.h

It compiles the source distribution (see generate_layout.py) with symbols, and pairs functions that
use the same strings, functions and variables. A pair counts only if each is the other's clear best.
As a check it pairs the exported functions in the same blind way, and prints how many it got wrong.
"""

import bisect
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from generate_layout import NLE, compiler_flags

from savescum.engine import _native, library

LEAST_LIKENESS, LEAST_LEAD = 0.5, 0.1
# An instruction's address, the address that it refers to, and the symbol for that.
REFERENCE = re.compile(
    r"^ *(\w+):\t(?:(lea)|\w+) .*?\b(\w+) <([\w.]+)(@plt|@@?Base)?(?:[+-]\w+)?>$", re.MULTILINE
)

Traits = dict[int, set[object]]


def build(source: Path, scratch: Path) -> Path:
    flags = [*compiler_flags(source, scratch), '-DHACKDIR="/"', '-DDEFAULT_WINDOW_SYS="rl"']
    # These need headers that only the full build makes, and have no static function of note.
    files = [*source.glob("src/*.c"), *source.glob("win/tty/*.c")]
    files = [file for file in files if file.stem not in ("nle", "version")]
    command = ["cc", "-O3", "-fPIC", "-shared", *flags, *files, "-o", "named.so"]
    subprocess.run(command, cwd=scratch, check=True)
    return scratch / "named.so"


def output_of(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def traits_of(binary: Path, starts: list[int]) -> Traits:
    image = binary.read_bytes()
    variables = {
        int(address, 16): name
        for address, name in re.findall(
            r"(\w+) R_X86_64_GLOB_DAT +(\w+)", output_of("objdump", "-R", binary)
        )
    }
    traits: Traits = defaultdict(set)
    code = output_of("objdump", "-d", "--no-show-raw-insn", "-j", ".text", binary)
    for address, is_load, target, symbol, suffix in REFERENCE.findall(code):
        function, at = starts[bisect.bisect(starts, int(address, 16)) - 1], int(target, 16)
        text = image[at : at + 200].partition(b"\0")[0] if is_load else b""
        if suffix == "@plt" or at in variables:
            traits[function].add(variables.get(at, symbol))
        elif text and text.isascii() and text.decode().replace("\n", "").isprintable():
            traits[function].add(text)
    return traits


def pairs(ours: Traits, theirs: Traits) -> dict[int, int]:
    """By weighted Jaccard likeness, in which a rare trait counts for more."""
    counts = Counter(trait for traits in (*ours.values(), *theirs.values()) for trait in traits)
    weights = {trait: math.log(len(ours) * 2 / count) for trait, count in counts.items()}
    likeness = {
        (one, other): sum(map(weights.__getitem__, these & those))
        / sum(map(weights.__getitem__, these | those))
        for one, these in ours.items()
        for other, those in theirs.items()
        if these & those
    }
    scores: list[dict[int, list[float]]] = [defaultdict(list), defaultdict(list)]
    for pair, score in likeness.items():
        for side, function in zip(scores, pair, strict=True):
            side[function] = sorted([*side[function], score])[-2:]
    return {
        pair[0]: pair[1]
        for pair, score in likeness.items()
        if score >= LEAST_LIKENESS
        and all(
            score == side[function][-1] and score - [0, *side[function]][-2] >= LEAST_LEAD
            for side, function in zip(scores, pair, strict=True)
        )
    }


def main(source: str) -> None:
    library.load()
    exported = dict(_native.functions())
    with tempfile.TemporaryDirectory() as scratch:
        binary = build(Path(source).resolve(), Path(scratch))
        symbols = re.findall(r"(\w+) ([tT]) (\S+)", output_of("nm", "-n", binary))
        named = traits_of(binary, [int(address, 16) for address, _, _ in symbols])
    stripped = traits_of(NLE / "libnethack.so", list(exported))
    # GCC's clones have names such as xname_flags.constprop.0.
    names = {int(address, 16): name.partition(".")[0] for address, _, name in symbols}
    static = {int(address, 16) for address, kind, _ in symbols if kind == "t"}

    def paired(*, hidden: bool) -> dict[int, str]:
        ours = {start: it for start, it in stripped.items() if (not exported[start]) == hidden}
        theirs = {start: it for start, it in named.items() if (start in static) == hidden}
        return {one: names[other] for one, other in sorted(pairs(ours, theirs).items())}

    trial, found = paired(hidden=False), paired(hidden=True)
    wrong = sum(name != exported[start] for start, name in trial.items())
    print(f"{len(found)} named; {wrong} of {len(trial)} exported ones wrong", file=sys.stderr)
    print("/* Written by scripts/name_functions.py: functions with no symbol, by offset. */")
    for start, name in found.items():
        print(f'{{{start:#x}, "{name}"}},')


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Time `odds`, `trace` and `diff` as whole commands: `python benchmarks/oracles.py`.

The odds are three that NetHack's source settles. The target is 100,000 trials in one yardstick.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from savescum import Game
from savescum.bench import yardstick

TRIALS = 100_000
ESC = "\x1b"
# Debug-mode keys that set the scene, the keys to try, the message and its chance.
KNOWN = {
    "throne": (f"\x17throne\n{ESC}", "#sit\n", "For what do you wish", "1/39"),
    "fountain": (f"\x17fountain\n{ESC}", "qy", "grants you a wish", "19/3000"),
    "vorpal": (
        f"\x17Vorpal Blade\n{ESC}we{ESC}\x07jackal\n{ESC}",
        "Fb",
        "beheads|decapitates",
        "1/20",
    ),
}


def timed(*arguments: object) -> tuple[str, float, float]:
    """A command's output, its seconds on the clock, and those of processor time."""
    began, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "savescum", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    after = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return done.stdout, time.perf_counter() - began, after - before


def time_odds(folder: Path) -> None:
    unit = yardstick.measure()
    print(f"yardstick: {unit:.2f} s")
    for name, (scene, keys, message, chance) in KNOWN.items():
        game = Game("val-hum-neu-fem", 1, options=["playmode:debug", "!legacy", "pettype:none"])
        game.press(ESC + scene)
        game.to_run().save(run := folder / f"{name}.json")
        flags = "--keys", keys, "--message", message, "--expect", chance, "--trials", TRIALS
        output, seconds, busy = timed("odds", run, *flags, "--json")
        it = json.loads(output)
        print(
            f"{name}: {it['rate']:.3%} ({it['low']:.3%} to {it['high']:.3%}) against {chance}, "
            f"p = {it['p_value']:.2f}; {seconds:.2f} s ({busy:.2f} s of CPU), "
            f"{seconds / unit:.2f} yardsticks, target 1"
        )


def time_traces(folder: Path) -> None:
    run = folder / "win.json"
    keys = json.loads(timed("ascend", "--seed", 7, "--out", run, "--json")[0])["keys"]
    print(f"an ascension of {keys:,} keys")
    for trace in (folder / "trace.jsonl", folder / "trace.jsonl.gz"):
        _, seconds, busy = timed("trace", run, "--out", trace)
        size = trace.stat().st_size / 1e6
        print(f"{trace.name}: {size:.1f} MB, {seconds:.2f} s ({busy:.2f} s of CPU)")
        _, seconds, busy = timed("diff", trace, trace)
        print(f"  diff with itself: {seconds:.2f} s ({busy:.2f} s of CPU)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_odds(Path(scratch))
        time_traces(Path(scratch))

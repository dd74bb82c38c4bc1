"""Weigh and time `savescum export` on a long game and a short one: `python benchmarks/export.py`.

Both are the same walk in debug mode, where the hero can refuse to die and so lasts for any number
of keys. The peak is that of the largest process: the command, or the replay that it starts.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from savescum.export.formats import SUFFIXES
from savescum.runs.run import Run

# Naming `color` leaves out the trial replays, so that only the export is measured.
OPTIONS = ("playmode:debug", "!color", "!legacy", "pettype:none", "time")
WALK = "hhhjjjlllkkks\x1b"


def measure(keys: int, format_name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        run, out = Path(folder, "run.json"), Path(folder, "out")
        typed = (WALK * (keys // len(WALK) + 1))[:keys]
        Run(seed=1, character="val-dwa-law-fem", options=OPTIONS, keys=typed).save(run)
        arguments = ["export", run, "--format", format_name, "--out", f"{out}/"]
        command = [sys.executable, "-m", "savescum", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            said = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        seconds = usage.ru_utime + usage.ru_stime
        if f"({keys:,} keys, unfinished)" not in said:
            raise SystemExit(f"the game did not last {keys:,} keys: {said}")
        size = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    peak = usage.ru_maxrss * 1024 / 1e6
    return f"| {format_name} | {keys:,} | {peak:.1f} MB | {seconds:.1f} s | {size / 1e6:.2f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, nargs="+", default=[3_000, 300_000])
    parser.add_argument("--formats", nargs="+", choices=SUFFIXES, default=list(SUFFIXES))
    arguments = parser.parse_args()
    print("| Format | Keys | Peak memory | CPU | Output |\n| --- | --- | --- | --- | --- |")
    for format_name in arguments.formats:
        for keys in arguments.keys:
            print(measure(keys, format_name), flush=True)


if __name__ == "__main__":
    main()

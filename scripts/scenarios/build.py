"""Rebuild the shipped scenarios.

    python scripts/scenarios/build.py [NAME]...

NAME is the start of a scenario's name. With none, files that no longer have a recipe are removed.
"""

import importlib
import sys

from stage import BUILDS

from savescum.harness.scenarios.scenario import SHIPPED, files_in


def main(names: tuple[str, ...]) -> None:
    for recipes in ("skills", "sokoban", "interrupts", "guards", "ascent"):
        importlib.import_module(recipes)
    for name, build in BUILDS.items():
        if name.startswith(names or ""):
            build().save(SHIPPED / f"{name}.json")
    for path in files_in(SHIPPED):
        if not names and path.stem not in BUILDS:
            path.unlink()


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))

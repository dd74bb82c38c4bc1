"""What the Sokoban solver costs on the game's eight maps, fresh and half-played.

    python benchmarks/sokoban.py [--cuts 4]

A half-played position is a point along the solver's own solution, so each can be solved.
"""

import argparse
import time

from savescum.engine.game import Game
from savescum.engine.views.squares import position_of
from savescum.fair.skills.sokoban_solver import GaveUpError, Push, solve
from savescum.harness.scenarios.scenario import SHIPPED, Scenario
from savescum.seeing import grid
from savescum.state import Terrain


def on_screen(square: int) -> int:
    x, y = position_of(square)
    return grid.square_at(x - 1, y + 1)


def timed(floor: int, boulders: int, holes: int, hero: int) -> tuple[list[Push] | None, float]:
    began = time.process_time()
    try:
        pushes = solve(floor, boulders, holes, hero)
    except GaveUpError:
        pushes = None
    return pushes, time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cuts", type=int, default=4, help="half-played positions a map")
    cuts = parser.parse_args().cuts
    for path in sorted(SHIPPED.glob("skill-sokoban-[1-4][ab].json")):
        state = Game.from_run(Scenario.load(path).run).state
        ground = (*state.level.squares_of(Terrain.FLOOR), *state.level.squares_of(Terrain.STAIRS))
        floor = grid.set_of(map(on_screen, ground))
        boulders = grid.set_of(
            on_screen(i.square) for i in state.floor_items if i.name == "boulder"
        )
        holes = grid.set_of(on_screen(trap.square) for trap in state.traps)
        pushes, seconds = timed(floor, boulders, holes, on_screen(state.hero.square))
        # The early positions are the hard ones.
        marks = {len(pushes or ()) // 2**cut for cut in range(1, cuts + 1)}
        later = []
        for count, (square, target) in enumerate(pushes or (), 1):
            boulders ^= 1 << square | 1 << target & ~holes
            holes &= ~(1 << target)
            if count in marks:
                later.append(timed(floor, boulders, holes, square))
        print(
            f"{path.stem}: {len(pushes) if pushes else 'no'} pushes in {seconds:.2f} s of CPU; "
            f"half-played {sum(bool(found) for found, _ in later)} of {len(later)} solved, "
            f"the slowest in {max((cost for _, cost in later), default=0):.2f} s"
        )


if __name__ == "__main__":
    main()

"""NetHack draws in grey unless it is given the option `color`, which a run may lack."""

from savescum.engine import timeline
from savescum.engine._native import Machine
from savescum.engine.views import Outcome, State
from savescum.runs.options import option_name
from savescum.runs.run import Run


def in_color(run: Run) -> Run:
    """The run with colour switched on, unless that makes it another game.

    It can: colour changes how dark floor is remembered (display.c: newsym), and which monsters
    mind turning into slime (muse.c: green_mon).
    """
    if "color" in map(option_name, run.options):
        return run
    colored = run.replace(options=(*run.options, "color"))
    return colored if _ending(colored) == _ending(run) else run


def _ending(run: Run) -> object:
    end = State(timeline.replay(run, drawn=False))
    if end.outcome is Outcome.HUNG:
        return end.outcome  # Where a hang stops depends on the machine.
    return end.hero, end.cause, end.inventory, end.monsters, Machine(end.snapshot).generator()

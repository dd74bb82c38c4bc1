"""Save a lost game by going back into its keys, twice as far each time."""

from collections.abc import Iterator

from savescum.ascent.route.ascent import Task
from savescum.ascent.route.errands import NoWishError
from savescum.ascent.route.request import Request
from savescum.ascent.route.start import LostGameError
from savescum.runs.run import Run


def ever_earlier(run: Run, request: Request, deadline: float) -> Iterator[tuple[int, Task]]:
    """Each task, with the keys that it takes back. The last takes all, and never gives up."""
    total = len(run.keys)
    for back in (0, *(1 << power for power in range((total - 1).bit_length()))) if total else ():
        reseeds = tuple(entry for entry in run.reseed if entry[0] < total - back)
        try:
            task = request.task_after(
                run.replace(keys=run.keys[: total - back], reseed=reseeds), deadline
            )
        except (LostGameError, NoWishError):
            continue
        yield back, task._replace(gives_up=True)
    yield total, request.task_after(run.replace(keys="", reseed=()), deadline)

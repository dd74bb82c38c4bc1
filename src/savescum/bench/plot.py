"""The share of seeds won against time, as an SVG for light and dark pages alike."""

import importlib.util
import io

from savescum.bench.trial import Trial
from savescum.errors import InputError

# Mid-tones, on no background. The dashes tell the lines apart without colour.
_INK = "#7d8590"
_LINES = {
    "stock": ("#2f81f7", "solid"),
    "tempered": ("#db6d28", "dashed"),
    "sealed": ("#1a9e77", "dashdot"),
}
_MARGIN = 1.25


def require_matplotlib() -> None:
    # Not imported yet: the kernel counts this process's size toward each child's peak memory.
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib: install savescum with its extra, savescum[plot]")


def draw(trials: list[Trial]) -> bytes:
    import matplotlib
    from matplotlib import ticker
    from matplotlib.figure import Figure

    # A failure that ran to its time limit shows for how long the line stays flat.
    times = [trial.seconds for trial in trials]
    left, right = min(times) / _MARGIN, max(times) * _MARGIN
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    for rng, (colour, dashes) in _LINES.items():
        if in_mode := [trial for trial in trials if trial.rng == rng]:
            wins = sorted(trial.seconds for trial in in_mode if trial.won)
            shares = [count / len(in_mode) for count in range(len(wins) + 1)]
            axes.step(
                [left, *wins, right],
                [*shares, shares[-1]],
                where="post",
                color=colour,
                linestyle=dashes,
                label=f"{rng}: {len(wins)} of {len(in_mode)}",
            )
    axes.set(xscale="log", xlim=(left, right), ylim=(-0.02, 1.03))
    axes.set_xlabel("Seconds for the whole command (log scale)", color=_INK)
    axes.set_ylabel("Seeds won", color=_INK)
    multiples = (1, 2, 5) if right / left > 10 else (1, 1.5, 2, 3, 5, 7)
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=multiples))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.minorticks_off()
    axes.tick_params(colors=_INK, length=0)
    axes.spines[:].set_visible(False)
    axes.grid(color=_INK, alpha=0.25, linewidth=0.6)
    figure.legend(loc="outside upper center", ncols=len(_LINES), frameon=False, labelcolor=_INK)
    picture = io.BytesIO()
    # Text stays text, and the same trials give the same bytes.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "savescum"}):
        figure.savefig(
            picture, format="svg", transparent=True, metadata={"Date": None, "Creator": None}
        )
    return picture.getvalue()

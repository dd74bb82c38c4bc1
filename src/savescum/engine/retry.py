"""Play a script under different luck until it comes out right (retry.h)."""

from savescum.engine._native import retry
from savescum.engine.views.gauges import Gauge

__all__ = ["OFF_SCRIPT", "TOO_PAINFUL", "objection_name", "retry"]

# Why a try was rejected, unless it was for the clause of a gauge.
OFF_SCRIPT, TOO_PAINFUL = -1, -2


def objection_name(objection: int) -> str:
    if objection < 0:
        return "prompt" if objection == OFF_SCRIPT else "damage"
    return Gauge(objection).name.lower().replace("_", " ")

"""Pickles of release 0.1.0 look for `Run` here."""

from savescum.runs.run import Run

__all__ = ["Run"]

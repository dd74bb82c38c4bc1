"""Replay a run in plain nle, and judge it. See docs/run-format.md."""

from savescum.runs.check import Verdict, Verifier, verify

__all__ = ["Verdict", "Verifier", "verify"]

"""Replay runs in plain nle, with none of the snapshot engine, and judge them."""

from savescum.runs.check.verdict import Verdict
from savescum.runs.check.verifier import Verifier, verify

__all__ = ["Verdict", "Verifier", "verify"]

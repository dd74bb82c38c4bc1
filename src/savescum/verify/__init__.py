"""Replay runs in plain nle, with none of the snapshot engine, and judge them."""

from savescum.verify.verdict import Verdict
from savescum.verify.verifier import Verifier, verify

__all__ = ["Verdict", "Verifier", "verify"]

"""Pickles of release 0.1.0 look for `Game` here."""

from savescum.engine.game import Game

__all__ = ["Game"]

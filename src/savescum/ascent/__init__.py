"""Winning with the hidden state in view: tactics, and the routes that order them."""

"""A game in the terminal. `tape` seeks and records, and `canvas` draws.

Watching a run: `controls` obeys keys, and `display` is the loop.
Playing one: `session` obeys keys, with `history` and `autopilot`, and `console` is the loop.
"""

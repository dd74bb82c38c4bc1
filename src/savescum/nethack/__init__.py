"""Facts of the game, as data and pure functions. They are the same in every game."""

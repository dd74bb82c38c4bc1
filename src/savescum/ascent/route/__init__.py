"""The game plan as data, and the search for a win along it."""

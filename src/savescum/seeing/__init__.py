"""From screens to a belief: what a player knows, as a value. Nothing here presses a key."""

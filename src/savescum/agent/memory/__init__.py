"""What the player has learned in one game."""

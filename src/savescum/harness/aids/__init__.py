"""What a player may ask that takes no turn. All of it comes from the screens so far."""

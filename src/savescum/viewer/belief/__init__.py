"""What a player who saw only the screen believed, beside what was true."""

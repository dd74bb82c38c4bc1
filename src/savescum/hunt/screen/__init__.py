"""Hunt by the screen, in any NetHack, and tell each fault as steps that a person can follow."""

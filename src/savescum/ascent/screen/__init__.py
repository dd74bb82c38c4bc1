"""The sight of the screen: tactics' questions, answered from what the terminal has shown."""

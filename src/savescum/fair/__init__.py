"""Play from the screen alone: skills, guards and the scripted policy, over a belief."""

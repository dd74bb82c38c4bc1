"""The run file, the tree file, and the check of a run in plain nle."""

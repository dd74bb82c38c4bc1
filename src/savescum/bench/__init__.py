"""Time whole `ascend` commands over many seeds, and report on them."""

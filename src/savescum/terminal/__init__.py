"""A rewindable terminal in another process: both ends of the protocol in docs/terminal.md."""

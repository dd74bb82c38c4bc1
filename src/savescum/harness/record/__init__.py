"""What is kept of each game: a folder with a hash-chained trail. See docs/audit.md."""

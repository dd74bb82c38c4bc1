"""A run and its search as one web page. See docs/viewer.md."""

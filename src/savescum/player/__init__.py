"""Watch a run in the terminal: `tape` seeks, `controls` obeys keys, `display` draws."""

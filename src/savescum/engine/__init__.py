"""The real game with snapshots, and views of its hidden state. Only this imports `_native`."""

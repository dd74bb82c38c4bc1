"""Run a batch of games unattended, and judge it by its trails. See docs/supervisor.md."""

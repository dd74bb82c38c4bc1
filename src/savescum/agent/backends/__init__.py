"""The games behind a `Terminal`. Only here may the harness touch the engine."""

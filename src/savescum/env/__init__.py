"""nle's Gymnasium environments, with time travel. See docs/environment.md.

Importing this package registers them, which `gymnasium.make("savescum.env:ID")` does by itself.
"""

import gymnasium

for _task in ("NetHackScore", "NetHackChallenge"):
    # With no wrapper in front, `env.snapshot()` reaches the environment.
    gymnasium.register(
        f"savescum/{_task}-v0",
        f"savescum.env.tasks:{_task}",
        order_enforce=False,
        disable_env_checker=True,
    )

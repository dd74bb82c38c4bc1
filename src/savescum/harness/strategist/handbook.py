"""What every player may be told. None of it comes from any one game."""

from importlib import resources

from savescum.fair.pilot import Pilot


def guide(pilot: Pilot) -> str:
    folder = resources.files(__package__)
    sheets = (folder.joinpath(name).read_text("utf-8") for name in ("rulebook.md", "emergency.md"))
    return "\n".join([f"# Skills\n\n{pilot.describe_skills().strip()}\n", *sheets]).strip()

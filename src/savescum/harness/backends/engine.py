"""A game in savescum's own engine, seen through its terminal alone."""

from savescum.engine.game import Game
from savescum.engine.reads import xlogfile_of
from savescum.engine.views import Outcome
from savescum.runs.run import Run
from savescum.seeing.terminal import Screen


class EngineTerminal:
    """Starts at the end of `run`."""

    def __init__(self, run: Run) -> None:
        self.game = Game.from_run(run)

    def send(self, keys: str) -> None:
        self.game.press(keys)

    def screen(self) -> Screen:
        return Screen._make(self.game.terminal)

    def is_over(self) -> bool:
        return self.game.outcome is not Outcome.PLAYING

    def to_run(self) -> Run:
        return self.game.to_run()

    def log_line(self) -> str:
        return xlogfile_of(self.game.snapshot())

    def close(self) -> None:
        pass

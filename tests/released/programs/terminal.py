"""A user's own terminal, and the loop of docs/scripted.md."""

from savescum import Outcome
from savescum.agent.scripted import Scripted
from savescum.agent.terminal import Screen


class Terminal:
    def __init__(self, game):
        self.game = game

    def send(self, keys):
        self.game.press(keys)

    def screen(self):
        return self.game.terminal

    def is_over(self):
        return self.game.outcome is not Outcome.PLAYING


class ScreenTerminal(Terminal):
    def screen(self):
        shown = self.game.terminal
        return Screen(characters=shown.characters, colors=shown.colors, cursor=shown.cursor)


def play_out(terminal, pilot, settings):
    script = Scripted(settings)
    while not terminal.is_over():
        pilot.do(script.decide(pilot))

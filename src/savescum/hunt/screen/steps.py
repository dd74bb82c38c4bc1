"""A run as steps that mean the same under other luck, and in another version of the game.

An item is known by the wish that gave it, and a monster by the command that made it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from savescum.hunt.screen import prompts
from savescum.hunt.screen.opening import to_first_command, way_out
from savescum.hunt.screen.prompts import WAYS, Asks, Prompt
from savescum.hunt.screen.staging import CREATE, WISH
from savescum.hunt.screen.subject import Scene, Subject, first_keys
from savescum.runs.run import Run
from savescum.seeing.terminal import ESCAPE

# A count or a prefix shows no question.
_UNFINISHED_COMMAND = re.compile(r"\d*[mMFgG]?|\d*[mMFgG]?#[^\n\r\x1b]*")
_MOVE = re.compile(r"F?[hjklyubn]")
_MOST_PROMPTS = 60
_WORDS_COMPARED = 3


class Answer(NamedTuple):
    asks: Asks
    question: str
    keys: str
    entry: str = ""  # the text of what it picks in a menu
    maker: int | None = None  # the number of the step that made its item or its monster


class Step(NamedTuple):
    """From one command prompt to the next. Keys typed at --More-- are left out."""

    number: int  # the index of its first key, in the run that it was read from
    answers: tuple[Answer, ...]  # the first is the command

    @property
    def command(self) -> str:
        return self.answers[0].keys

    @property
    def text(self) -> str:
        """The first line that it types."""
        return next((it.keys.strip() for it in self.answers if it.asks is Asks.LINE), "")

    @property
    def needs(self) -> set[int]:
        return {it.maker for it in self.answers if it.maker is not None}


class _Cast:
    """What the steps so far have made."""

    def __init__(self) -> None:
        self.letters: dict[int, str] = {}
        self._looks: dict[int, tuple[int, int]] = {}  # a symbol and its colour

    def note(self, step: Step, before: Scene, after: Scene, letter: str | None) -> None:
        if letter and any("you wish" in it.question for it in step.answers):
            self.letters = {at: its for at, its in self.letters.items() if its != letter}
            self.letters[step.number] = letter
        if step.command in (CREATE, "#wizgenesis\n") and after.wants_command:
            for cell in prompts.monsters_near(after.screen):
                if _look(before, cell) != _look(after, cell):
                    self._looks[step.number] = _look(after, cell)
                    break

    def way_to(self, maker: int | None, scene: Scene) -> str | None:
        """From the command prompt."""
        look = self._looks.get(-1 if maker is None else maker)
        cells = (it for it in prompts.monsters_near(scene.screen) if _look(scene, it) == look)
        return next((prompts.way_to(prompts.hero_cell(scene.screen), it) for it in cells), None)

    def maker_of(self, asks: Asks, keys: str, scene: Scene) -> int | None:
        if asks in (Asks.ITEM, Asks.MENU):
            return next((at for at, letter in self.letters.items() if letter == keys), None)
        if (asks is Asks.DIRECTION and keys in WAYS) or (
            asks is Asks.COMMAND and _MOVE.fullmatch(keys)
        ):
            return next(
                (at for at in reversed(self._looks) if self.way_to(at, scene) == keys[-1]), None
            )
        return None


def _look(scene: Scene, cell: int) -> tuple[int, int]:
    return scene.screen.characters[cell], scene.screen.colors[cell]


def steps_of(subject: Subject, run: Run) -> list[Step]:
    """The last key is never pressed: it may hang."""
    steps: list[Step] = []
    answers: list[Answer] = []
    cast, letter = _Cast(), None
    scene = before = subject.play(run.replace(keys="", reseed=()), is_strict=False)
    has_begun, first, luck = False, 0, dict(run.reseed)
    for index, key in enumerate(run.keys):
        if index in luck:
            subject.play(first_keys(run, index), is_strict=False)
        prompt = prompts.prompt_of(scene)
        has_begun |= scene.wants_command
        if answers and _goes_on(answers[-1], prompt):
            last = answers.pop()
            keys = last.keys + key
            answers.append(last._replace(keys=keys, maker=cast.maker_of(last.asks, keys, before)))
        elif has_begun and prompt.asks is not Asks.PAUSE:
            if scene.wants_command:
                if answers:
                    steps.append(Step(first, tuple(answers)))
                    cast.note(steps[-1], before, scene, letter)
                answers, before, letter, first = [], scene, None, index
            answers.append(_answer(prompt, key, cast, before))
        if index + 1 < len(run.keys):
            if (scene := subject.press(key)).is_over:
                break
            letter = letter or prompts.letter_gained(scene)
    return [*steps, Step(first, tuple(answers))] if answers else steps


def _answer(prompt: Prompt, key: str, cast: _Cast, before: Scene) -> Answer:
    entry = dict(prompt.entries).get(key, "")
    is_an_item = prompt.asks is not Asks.MENU or re.match(r"(an?|the|\d+) ", entry)
    maker = cast.maker_of(prompt.asks, key, before) if is_an_item else None
    return Answer(prompt.asks, prompt.question, key, entry, maker)


def _goes_on(last: Answer, prompt: Prompt) -> bool:
    if last.asks is Asks.COMMAND:
        return bool(_UNFINISHED_COMMAND.fullmatch(last.keys)) and prompt.asks is not Asks.PAUSE
    if last.asks is Asks.LINE:
        is_typing = prompt.asks not in (Asks.COMMAND, Asks.PAUSE, Asks.MENU)
        return is_typing and last.keys[-1] not in "\n\r" + ESCAPE
    return last.asks is prompt.asks is Asks.POSITION and last.keys[-1] not in ".,;:" + ESCAPE


def act_out(subject: Subject, scene: Scene, steps: Sequence[Step]) -> Iterator[tuple[int, Scene]]:
    """Each scene on the way, with the index of its step. A new question is declined."""
    cast = _Cast()
    scene = to_first_command(subject, scene)
    yield 0, scene
    for index, step in enumerate(steps):
        if not scene.wants_command:
            return
        before, left, letter = scene, list(step.answers), None
        for _ in range(_MOST_PROMPTS):
            scene = subject.type(_reply(scene, left, cast, before))
            letter = letter or prompts.letter_gained(scene)
            yield index, scene
            if scene.wants_command or scene.is_over:
                break
        cast.note(step, before, scene, letter)


def _reply(scene: Scene, left: list[Answer], cast: _Cast, before: Scene) -> str:
    """It takes the answer that it gives out of `left`."""
    prompt = prompts.prompt_of(scene)
    # Versions differ in how they word a question, and a question may name an item.
    alike = [it for it in left if it.asks is prompt.asks]
    same = [it for it in alike if _gist(it.question) == _gist(prompt.question)]
    if prompt.asks in (Asks.CHOICE, Asks.LINE) and alike and alike[0] is not left[0]:
        alike = []
    if not (answer := next(iter(same or alike), None)) or (not same and "Die" in prompt.question):
        return way_out(scene)
    del left[: left.index(answer) + 1]
    if answer.asks in (Asks.COMMAND, Asks.DIRECTION):
        return answer.keys[:-1] + (cast.way_to(answer.maker, before) or answer.keys[-1])
    if answer.maker in cast.letters:
        return cast.letters[answer.maker]
    named = (key for key, entry in prompt.entries if _label(entry) == _label(answer.entry))
    return next(named, answer.keys)


def _gist(question: str) -> list[str]:
    return question.split()[:_WORDS_COMPARED]


def _label(entry: str) -> str:
    """The depth of a special level differs from game to game (dungeon.c: print_dungeon)."""
    return re.sub(r"\d+|\*", "", entry).strip()


def in_debug_mode(steps: Sequence[Step]) -> list[Step]:
    """With Ctrl-W for each wish, however it was granted."""
    changed = []
    for step in steps:
        wishes = [it for it in step.answers if "you wish" in it.question and it.keys[-1] != ESCAPE]
        # In a search's run, `wet` only changes the luck.
        texts = [it._replace(keys=re.sub(r"^(wet )+(?!towel)", "", it.keys)) for it in wishes]
        command = Answer(Asks.COMMAND, "", WISH)
        changed += [Step(step.number, (command, it)) for it in texts] or [step]
    return changed

"""How a run ends, and which cause that counts under."""

import re
from typing import NamedTuple

from savescum.engine import timeline
from savescum.engine.machine import Machine, back_out
from savescum.engine.reads import xlogfile_of
from savescum.engine.views import Hero, Outcome, State
from savescum.nethack import xlogfile
from savescum.runs.run import Run

WON, GAVE_UP, UNFINISHED, HUNGER = "ascended", "gave up", "unfinished", "hunger"
GAME_FAULT = "fault in NetHack"

# What varies between deaths of one kind (end.c: done_in_by, topten.c: formatkiller).
_PARTICULARS = tuple(
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"^killed by | called .*|\b(invisible|hallucinogen-distorted) ", ""),
        (r".*[;,] the shopkeeper", "shopkeeper"),
        (r"\b(priest|ghost|Angel)(?:ess)? of .*", r"\1"),
        (r"\brotted .* corpse", "rotted corpse"),
        (r"^(an?|the) ", ""),
    )
)


class Ending(NamedTuple):
    outcome: Outcome
    text: str  # in NetHack's words
    cause: str
    turn: int
    depth: int
    experience: int
    score: int


class Course(NamedTuple):
    """What a quick replay, with no screen, tells of a run."""

    ending: Ending
    prompts: bytes  # the PromptKind before each key that the game took
    hero: Hero  # after the last of them


def course_of(run: Run) -> Course:
    machine, prompts = Machine(timeline.begin(run, drawn=False)), bytearray()

    class Listener:
        reseed, snapshot, restore = machine.reseed, machine.snapshot, machine.restore

        def press(self, keys: bytes, /) -> int:
            # No question starts so, and so none is flagged.
            prompts.extend(told := machine.press_and_tell(keys, b"\n"))
            return len(told)

    timeline.play_on(Listener(), run)
    hero = State(machine.snapshot()).hero
    return Course(_ending(machine), bytes(prompts), hero)


def cause_of(death: str, helpless: str | None) -> str:
    """`helpless` is the log's `while`. It outranks the killer, which only happened to be there."""
    if re.search("starvation|exhaustion|lack of food", f"{death} {helpless}"):
        return HUNGER
    if helpless:
        return f"while {helpless}"
    for pattern, plain in _PARTICULARS:
        death = pattern.sub(plain, death)
    return death


def _ending(machine: Machine) -> Ending:
    # A run may stop at `You die...`, before the closing questions.
    back_out(machine)
    state = State(machine.snapshot())
    outcome, hero, text = state.outcome, state.hero, state.cause or UNFINISHED
    if outcome is Outcome.PLAYING:
        # Only the log has the score.
        machine.type(b"#quit\ry")
        back_out(machine)
    log = xlogfile.parse(xlogfile_of(machine.snapshot()))
    if outcome is Outcome.DIED:
        cause = cause_of(text, helpless := log.get("while"))
        text += f", while {helpless}" if helpless else ""
    else:
        causes = {Outcome.ASCENDED: WON, Outcome.QUIT: GAVE_UP, Outcome.PLAYING: UNFINISHED}
        cause = causes.get(outcome, GAME_FAULT)
    score = int(log.get("points", 0))
    return Ending(outcome, text, cause, hero.turn, hero.depth, hero.experience_level, score)

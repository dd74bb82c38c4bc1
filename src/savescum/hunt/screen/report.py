"""A fault as a Markdown report, with steps that a person can follow."""

import functools
import shlex

from savescum.hunt.examine import Failure
from savescum.hunt.faults import Kind
from savescum.hunt.plain import Standing
from savescum.hunt.screen.prompts import Asks, prompt_of
from savescum.hunt.screen.script import Script
from savescum.hunt.screen.subject import Subject, first_keys, subject_of
from savescum.hunt.screen.wording import in_words
from savescum.hunt.writeup import block, section, standing_in_nle, title_of
from savescum.runs.options import DEBUG_MODE, SANITY_CHECK
from savescum.runs.run import Run

_MOST_CALLS, _MOST_PAGES, _KEYS_QUOTED = 60, 5, 400
# Steps are of use only if they are all there. Of too many, the last few say what went on.
_MOST_STEPS, _LAST_STEPS = 150, 20
_JUDGE = "a replay in a new process, with the game's own heap,"
_STANDINGS = {
    Standing.SHOWN: f"Confirmed: {_JUDGE} shows this fault.",
    Standing.SILENT: f"Silent: {_JUDGE} gives no sign of this fault.",
    Standing.UNCONFIRMED: f"Unconfirmed: {_JUDGE} disagrees. The fault may be savescum's.",
}
_OPENING = (
    "Start a new game {} with these options. Press Escape at each `--More--`, and at any question "
    "that a step does not answer."
)
_WHEN_STRICT = (
    " It shows only when freed memory is spoiled, so the game uses memory after freeing it."
)


def write_up(
    binary: str | None, failure: Failure, standing: Standing, script: Script, path: str
) -> str:
    """The game's text, and the player's, appears only in code blocks."""
    subject, (run, fault) = subject_of(binary), failure
    last = script.steps[-1].number if script.steps else 0
    is_whole = len(script.steps) <= _MOST_STEPS
    with subject.watching():
        packs = functools.cache(lambda index: _pack(subject, first_keys(run, index)))
        steps = in_words(script.steps, packs, _MOST_STEPS if is_whole else _LAST_STEPS)
        pack = [f"{letter} - {name}" for letter, name in packs(last).items()]
        screen = subject.play(first_keys(run, last), is_strict=False).rows
    is_silent = standing is Standing.SILENT or fault.kind is Kind.SANITY
    cause = _WHEN_STRICT if script.is_strict and standing is Standing.SILENT else ""
    mode = "in debug mode (`-D`)" if DEBUG_MODE in run.options else "in normal play"
    quoted = f": {run.keys!a}" if len(run.keys) <= _KEYS_QUOTED else ""
    sections = [
        f"# {title_of(fault)}",
        block([fault.message]),
        (_STANDINGS[standing] if binary else standing_in_nle(fault, standing)) + cause,
        "## Steps",
        _OPENING.format(mode),
        block([subject.name, f"OPTIONS={','.join(_options(run, fault.kind))}", "", *steps]),
        f"They give the fault in {script.hits} of {script.games} games with fresh seeds."
        + ("" if script.hits and is_whole else " To see it, use the exact replay below."),
        *section("Call stack", fault.stack),
        *section("Freed by", fault.freed_by),
        *(_what_went_wrong(binary, run, last) if is_silent else ()),
        *section("Map before the last step", screen),
        *section("Pack before the last step", pack),
        "## Exact replay",
        block([
            shlex.join(["savescum", "diagnose", path, *(["--binary", binary] if binary else [])]),
            "",
            f"{run.character}, seed {run.seed}, clock {run.clock}",
            *([f"SHA-256 {run.game_hash}"] if run.game else []),
            f"{len(run.keys):,} keys{quoted}",
        ]),
    ]  # fmt: skip
    return "\n\n".join(sections) + "\n"


def _options(run: Run, kind: Kind) -> list[str]:
    options = dict.fromkeys(
        [*run.nethack_options(), *([SANITY_CHECK] if kind is Kind.SANITY else [])]
    )
    # Without `race:random` and the like, the game asks, and Escape there quits.
    return [it for it in options if it != DEBUG_MODE]


def _pack(subject: Subject, run: Run) -> dict[str, str]:
    pack: dict[str, str] = {}
    scene = subject.play(run, is_strict=False)
    for key in "i" + " " * _MOST_PAGES if scene.wants_command else "":
        prompt = prompt_of(subject.press(key))
        if prompt.asks is not Asks.MENU:
            break
        pack.update(prompt.entries)
    return pack


def _what_went_wrong(binary: str | None, run: Run, last: int) -> list[str]:
    """All checks passed before the last step, so the harm was done or met in that."""
    subject = subject_of(binary, "calls")
    with subject.watching(subject.functions):
        subject.play(first_keys(run, last), is_strict=False)
        subject.take_reached()
        subject.press(run.keys[last:])
        calls = [subject.functions[it] for it in subject.take_reached()]
    where = (
        f"Nothing was found amiss before the last step, which is keys {last + 1:,} to "
        f"{len(run.keys):,}. These functions ran in it for the first time, in this order:"
    )
    return ["## Where the state went wrong", where, block(calls[:_MOST_CALLS] or ["none"])]

"""What a replay came to, judged from the logs that NetHack itself wrote."""

import dataclasses
import re
from typing import Any

from savescum.nethack import xlogfile
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run

# Version, date, time and user, then the play mode and the kind of entry (files.c: paniclog).
_LOG_ENTRY = re.compile(r" \d{8} \d{6} -?\d+ [DX-]: (panic|impossible) (.*)")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Verdict:
    """The outcome of one replay. With an `error`, only `panic` and `complaints` may say more."""

    ascended: bool = False
    """A win: ascended in normal play, as the character named, on the last key."""
    keys: int = 0
    pressed: int = 0
    over: bool = False
    turns: int = 0
    rng_digest: str = ""
    death: str | None = None
    """How the game ended, in NetHack's words; None until it has logged an ending."""
    character: str | None = None
    normal_play: bool | None = None
    conducts: tuple[str, ...] = ()
    panic: str | None = None
    complaints: tuple[str, ...] = ()
    """What the game gave to `impossible()`, each message once. It plays on after these."""
    error: str | None = None
    """Why the replay did not finish."""
    screen: tuple[str, ...] | None = dataclasses.field(default=None, repr=False)
    """The 24 rows of 80 columns after the last key pressed, if they were asked for."""
    seconds: float = dataclasses.field(default=0.0, compare=False)
    """The time from starting the game to its last key."""

    def as_json(self) -> dict[str, Any]:
        """The fields that apply to this outcome, ready for `json.dumps`."""
        if self.error is not None:
            names = ["ascended", "error"]
        else:
            names = ["keys", "pressed", "over", "turns", "rng_digest", "ascended", "death"]
        fields = {name: getattr(self, name) for name in names}
        if self.death is not None:
            fields["character"] = self.character
            fields["normal_play"] = self.normal_play
            fields["conducts"] = list(self.conducts)
        if self.panic is not None:
            fields["panic"] = self.panic
        if self.complaints:
            fields["impossible"] = list(self.complaints)
        return fields


def judge(run: Run, replayed: Verdict, log_line: str) -> Verdict:
    """Complete the verdict of a replay with the game's own record."""
    if not (entry := xlogfile.parse(log_line)):
        return replayed
    character = xlogfile.starting_character(entry)
    normal_play = not (xlogfile.in_unfair_mode(entry) or DEBUG_MODE in run.options or run.reseed)
    return dataclasses.replace(
        replayed,
        ascended=(
            xlogfile.ascended(entry)
            and normal_play
            and character == run.character
            and replayed.over
            and replayed.pressed == replayed.keys
        ),
        death=entry["death"],
        character=character,
        normal_play=normal_play,
        conducts=xlogfile.conducts_kept(entry),
    )


def logged(paniclog: str, kind: str) -> tuple[str, ...]:
    """The distinct messages of one kind, `panic` or `impossible`."""
    return tuple({text: None for entry, text in _LOG_ENTRY.findall(paniclog) if entry == kind})


def shortfall(run: Run, verdict: Verdict) -> str:
    """Why a replay that finished is no win."""
    if verdict.death is None:
        return "the game stopped without a result" if verdict.over else "the game is not over"
    if verdict.death != "ascended":
        return verdict.death
    if run.reseed:
        return "ascended, but with reseeds"
    if not verdict.normal_play:
        return f"ascended, but in {'debug' if DEBUG_MODE in run.options else 'explore'} mode"
    if not verdict.over:
        return "ascended, but the keys stop before the last prompt"
    if verdict.pressed < verdict.keys:
        return f"ascended, but with keys left over: {verdict.keys - verdict.pressed:,}"
    return f"ascended, but as {verdict.character}"

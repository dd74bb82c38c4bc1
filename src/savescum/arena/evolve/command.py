"""Any shell command as the mutator. Those of a round run side by side, on this machine."""

import contextlib
import os
import re
import shlex
import subprocess
import time
from collections.abc import Generator, Sequence
from pathlib import Path

from savescum.arena.bots import Bot
from savescum.arena.evolve.brief import write_brief
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.mutator import Mutation
from savescum.arena.evolve.records import Candidate
from savescum.arena.evolve.watch import Watch
from savescum.errors import InputError
from savescum.support import children
from savescum.support.executor import Executor
from savescum.support.files import read_tail, write_atomically
from savescum.support.scratch import ScratchFolder

_MOST_PRINTED, _LOG_BYTES, _HYPOTHESIS_BYTES = 64 * 2**20, 2**16, 2000
_SECONDS_BETWEEN_LOOKS = 0.05
# The pipe closes when savescum dies, even by kill -9, and takes the command's children with it.
_WRAPPER = '( (cat "/dev/fd/$2"; kill -9 0) >/dev/null 2>&1 & ); exec sh -c "$1" <"$SAVESCUM_BRIEF"'
_WORD = r"""(?:[\w./+@,-]|\\.|'[^']*'|"[^"$`\\]*")+(?![^\s;|&])"""
_PROGRAM = re.compile(rf"\s*({_WORD})(?:[ \t]+({_WORD}))?")
_INTERPRETER = re.compile(r"python[\d.]*|(ba|da|z)?sh|node|perl|ruby")


class Command:
    def __init__(self, text: str, recipe: str, seconds: float) -> None:
        self.name, self.recipe, self.seconds = text.strip(), recipe, seconds
        self.script = self.name

    def check(self, bot: Bot, executor: Executor) -> None:
        if not self.name:
            raise InputError("--mutator is empty")
        self.script = _anchored(self.name, bot)
        syntax = subprocess.run(["sh", "-n", "-c", self.script], capture_output=True, check=False)
        if syntax.returncode:
            raise InputError(f"--mutator: {syntax.stderr.decode(errors='replace').strip():.200}")

    def mutate(
        self, planned: Sequence[Candidate], ledger: Ledger, watch: Watch
    ) -> Generator[Mutation, None, None]:
        with contextlib.ExitStack() as stack:
            jobs = [_Job(self, child, ledger, stack) for child in planned]
            while jobs:
                watch.tick()
                time.sleep(_SECONDS_BETWEEN_LOOKS)
                for job in list(jobs):
                    if mutation := job.outcome():
                        jobs.remove(job)
                        yield mutation


class _Job:
    def __init__(
        self, command: Command, child: Candidate, ledger: Ledger, stack: contextlib.ExitStack
    ) -> None:
        self._child, self._seconds = child, command.seconds
        self._log = ledger.place(child.number, "mutator.log")
        # Outside the evolution's folder, and any repository of the user's that holds it.
        self._scratch = scratch = stack.enter_context(ScratchFolder())
        copies = [scratch / name for name in ("bot", "mate")[: len(child.parents)]]
        for number, folder in zip(child.parents, copies, strict=True):
            ledger.bot(ledger.candidates[number]).unpack(folder)
        brief = write_brief(child, ledger, command.recipe, self._seconds, scratch).encode(
            errors="replace"
        )
        (scratch / "brief.md").write_bytes(brief)
        self._log.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._log.with_name("brief.md"), brief)
        self._output = stack.enter_context((scratch / "output").open("a+b"))
        lifeline, ours = os.pipe()
        stack.callback(os.close, ours)
        with os.fdopen(lifeline):
            self._process = children.start(
                ["sh", "-c", _WRAPPER, "sh", command.script, str(lifeline)],
                cwd=copies[0],
                env=dict(os.environ)
                | {
                    "SAVESCUM_BRIEF": str(scratch / "brief.md"),
                    "SAVESCUM_HYPOTHESIS": str(scratch / "hypothesis.txt"),
                    "SAVESCUM_CANDIDATE": str(child.number),
                },
                pass_fds=[lifeline],
                stdout=self._output,
                stderr=self._output,
            )
        stack.callback(self._end)
        self._deadline = time.monotonic() + self._seconds

    def outcome(self) -> Mutation | None:
        """None while it runs."""
        printed = self._output.seek(0, os.SEEK_END)
        if children.has_ended(self._process):
            status = self._end()
            failure = children.cause_of_death(status, self._output)[:200] if status else ""
        elif printed > _MOST_PRINTED:
            failure = f"it printed over {_MOST_PRINTED >> 20} MiB"
        elif time.monotonic() > self._deadline:
            failure = f"it took over {self._seconds:g} s"
        else:
            return None
        self._end()
        write_atomically(self._log, log := read_tail(self._output, _LOG_BYTES))
        hypothesis = self._hypothesis(b"" if failure else log)
        try:
            bot = None if failure else Bot.load(self._scratch / "bot")
        except InputError as error:
            bot, failure = None, str(error).replace(f"{self._scratch}/", "")
        return Mutation(self._child, bot, hypothesis, failure)

    def _hypothesis(self, log: bytes) -> str:
        text = log.strip().rpartition(b"\n")[2]
        if (path := self._scratch / "hypothesis.txt").is_file():
            with contextlib.suppress(OSError), path.open("rb") as file:
                text = file.read(_HYPOTHESIS_BYTES)
        return " ".join(text[:_HYPOTHESIS_BYTES].decode("utf-8-sig", "replace").split())

    def _end(self) -> int:
        children.kill(self._process)
        return self._process.wait()


def _anchored(text: str, bot: Bot) -> str:
    """The command runs in the copy, but `./mutate` and `python mutate.py` mean files of here."""
    if not (match := _PROGRAM.match(text)):
        return text
    in_bot = {each.path for each in bot.files}
    program = shlex.split(match[1])[0]
    groups = [1] if "/" in program else []
    if match[2] and _INTERPRETER.fullmatch(Path(program).name) and not match[2].startswith("-"):
        groups.append(2)
    for group in reversed(groups):
        path = shlex.split(match[group])[0]
        if os.path.normpath(path) not in in_bot:
            if not os.path.exists(path):  # noqa: PTH110 (Path's raises for a long name)
                raise InputError(f"--mutator: there is no file {path!r:.80}")
            whole = shlex.quote(str(Path(path).absolute()))
            text = text[: match.start(group)] + whole + text[match.end(group) :]
    lookup = ["sh", "-c", 'command -v -- "$1"', "sh", program]
    if "/" not in program and subprocess.run(lookup, capture_output=True, check=False).returncode:
        raise InputError(f"--mutator: there is no command {program!r:.80}")
    return text

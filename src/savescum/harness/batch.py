"""Play games to their ends, each in a folder of its own. A game that was begun is carried on."""

import contextlib
import dataclasses
import secrets
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from savescum.errors import InputError, SavescumError
from savescum.fair.scripted import Scripted
from savescum.harness.limits import LimitReachedError, Limits, Referee
from savescum.harness.record.folder import RUN, Setup, create_game, is_game, read_game
from savescum.harness.session import DO, Session
from savescum.harness.strategist.settings import ModelSettings
from savescum.nethack.character import pick_by_character
from savescum.support.database import locked
from savescum.support.executor import open_executor, run_all
from savescum.support.files import write_atomically

SCRIPTED = "scripted"
CRASH_FILE = "crash.txt"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Job:
    folder: Path
    setup: Setup
    characters: tuple[str, ...]  # The seed picks one, in place of the setup's.
    seed: int | None
    model: ModelSettings | None
    limits: Limits


def check_resumable(job: Job) -> None:
    """A folder that holds another batch's game must not be passed off as part of this one."""
    if not is_game(job.folder):
        return
    try:
        record = read_game(job.folder)
    except InputError as error:
        raise InputError(f"{job.folder}: {error}") from None
    differing = [
        name
        for name in ("model", "purpose", "binary", "skills")
        if getattr(record.setup, name) != getattr(job.setup, name)
    ]
    if job.seed not in (None, record.seed):
        differing.append("seed")
    if record.setup.character not in job.characters:
        differing.append("character")
    if differing:
        raise InputError(
            f"{job.folder} holds a game that differs in {', '.join(differing)}: choose a new --out"
        )


def play_all(jobs: Sequence[Job], workers: int) -> Iterator[dict[str, Any]]:
    """Each game's line, as it ends."""
    if workers == 1:
        yield from map(play, jobs)
        return
    with open_executor(min(workers, len(jobs))) as executor:
        for done in run_all(executor, play, jobs):
            if done.failure:
                raise SavescumError(f"{done.argument.folder}: {done.failure}")
            yield done.result


def play(job: Job) -> dict[str, Any]:
    job.folder.mkdir(parents=True, exist_ok=True)
    with locked(job.folder):
        if not is_game(job.folder):
            # Drawn apart, so that one game's revealed seed says nothing of the next.
            seed = secrets.randbits(64) if job.seed is None else job.seed
            character = pick_by_character(job.characters, seed)
            create_game(job.folder, dataclasses.replace(job.setup, character=character), seed)
        record = read_game(job.folder)
        filed = record.setup.binary or (job.folder / RUN).exists()
        result = record.result if record.result and filed else _play_out(job)
    facts = {"seed": record.seed, "character": record.setup.character, "model": record.setup.model}
    return {"game": str(job.folder), **facts, **result}


def _play_out(job: Job) -> dict[str, Any]:
    script = None if job.model else Scripted()
    with contextlib.ExitStack() as cleanup:
        session = cleanup.enter_context(contextlib.closing(Session(job.folder, syncing=not script)))
        referee = Referee(job.limits)
        if job.model:
            # Imported late, since it needs an extra.
            from savescum.harness.strategist.model import ModelStrategist

            model = ModelStrategist(session, job.model, referee.deadline)
            cleanup.callback(model.close)
            session.totals = model.totals
        try:
            while session.result is None:
                referee.check(session.pilot.result().turns)
                if script:
                    intent, reason = script.choose(session.pilot.belief)
                    session.act(DO, intent, reason=reason)
                else:
                    model.step()
        except LimitReachedError as limit:
            session.end(str(limit))
        except Exception as error:
            # The service or the disk may recover, so that game is left to be carried on.
            if isinstance(error, OSError) or (job.model and isinstance(error, SavescumError)):
                raise
            write_atomically(job.folder / CRASH_FILE, traceback.format_exc().encode())
            session.end(f"crashed: {error!r:.200}")
        session.save()
        return session.end(None)

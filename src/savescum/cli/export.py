"""`savescum export`: turn runs into recordings and datasets."""

import dataclasses
import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path

import click

from savescum.cli import destination
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.export.formats import SUFFIXES, export
from savescum.export.job import Job
from savescum.export.recording import ReplayError
from savescum.runs.run import Run
from savescum.support.text import printable

_ALL_EXPORTED, _SOME_LEFT_OUT = 0, 1
_DECISIONS = "decisions"
_RECORDING = ".ttyrec3.bz2"


@click.command("export")
@click.argument("paths", metavar="RUN...", nargs=-1, required=True)
@click.option(
    "--format",
    "format_name",
    type=click.Choice([*SUFFIXES, _DECISIONS]),
    required=True,
    help="ttyrec for ttyplay, nld for nle.dataset, npz for NumPy, or decisions for training.",
)
@click.option(
    "--out", metavar="PATH", required=True, help="A file for one run, or a folder for any number."
)
@click.option(
    "--drop-rerolls", is_flag=True, help="Leave out the keys that only change the random numbers."
)
@click.option(
    "--seeds",
    metavar="CORE[,DISP[,LGEN]]",
    multiple=True,
    help="For nle's recordings: what env.seed was given. Once for all, or once for each in order.",
)
@click.option(
    "--character",
    metavar="TEXT",
    help="For nle's recordings: what the environment was given, if it cannot be guessed.",
)
@click.option(
    "--allow-model",
    "allowed_models",
    metavar="NAME",
    multiple=True,
    help="For decisions: a model whose games may be trained on. Repeatable.",
)
@click.option("--binary", metavar="PROGRAM", help="For decisions: as for `savescum audit`.")
@click.pass_context
def command(
    context: click.Context,
    paths: tuple[str, ...],
    format_name: str,
    out: str,
    drop_rerolls: bool,
    seeds: tuple[str, ...],
    character: str | None,
    allowed_models: tuple[str, ...],
    binary: str | None,
) -> None:
    """Replay runs in plain nle and save what it showed.

    A RUN is a run file, or a recording of nle's (*.ttyrec3.bz2) whose seeds are known.

    Nothing in a folder is ever replaced. A run that crashes the game is left out, and the exit
    code is then 1.

    Wins found by search rest on chosen luck: they are good start states and cover the late game,
    but are poor play to imitate.

    The format decisions takes folders of agents' games in place of runs, and writes one JSON Lines
    file of those that are for training, are by an allowed model, and pass the audit.
    """
    if format_name == _DECISIONS:
        if drop_rerolls or seeds or character:
            raise InputError("--drop-rerolls, --seeds and --character are not for decisions")
        from savescum.cli.export_decisions import export_decisions

        complete = export_decisions(paths, allowed_models, binary, out)
        context.exit(_ALL_EXPORTED if complete else _SOME_LEFT_OUT)
    if allowed_models or binary is not None:
        raise InputError("--allow-model and --binary are only for --format decisions")
    jobs = [
        dataclasses.replace(job, drops_rerolls=drop_rerolls)
        for job in _jobs(paths, seeds, character)
    ]
    targets = _targets(paths, SUFFIXES[format_name], out)
    interrupt_on_sigterm(context)
    tasks = zip(paths, jobs, targets, strict=True)
    context.exit(max(_export(*task, format_name, out) for task in tasks))


def _jobs(paths: Sequence[str], seeds: Sequence[str], character: str | None) -> list[Job]:
    count = sum(path.lower().endswith(_RECORDING) for path in paths)
    if not count:
        if seeds or character:
            raise InputError(
                f"--seeds and --character are only for nle's recordings, *{_RECORDING}"
            )
        return [Job(Run.load(path)) for path in paths]
    if len(seeds) not in (1, count):
        raise InputError("nle's recordings need --seeds: once for all, or once for each")
    from savescum.env import recordings  # it imports Gymnasium

    each = itertools.cycle([recordings.parse_seeds(text) for text in seeds])
    return [
        recordings.job_for(Path(path), next(each), character)
        if path.lower().endswith(_RECORDING)
        else Job(Run.load(path))
        for path in paths
    ]


def _export(path: str, job: Job, target: Path, format_name: str, out: str) -> int:
    try:
        verdict = export(job, format_name, target, replace=target == Path(out))
    except ReplayError as error:
        say(printable(f"{path}: left out: {error}"), err=True)
        return _SOME_LEFT_OUT
    except FileExistsError:
        say(printable(f"{path}: left out: another program has just made {target}"), err=True)
        return _SOME_LEFT_OUT
    facts = f"{verdict.pressed:,} keys, {verdict.death or 'unfinished'}"
    if job.drops_rerolls:
        facts += f"; {job.labels.rerolls.count(1):,} re-rolls among them were dropped"
    if unused := verdict.keys - verdict.pressed:
        facts += f"; {unused:,} more after the game's end were dropped"
    say(printable(f"{path}: saved as {target} ({facts})"))
    return _ALL_EXPORTED


def _targets(paths: Sequence[str], suffix: str, out: str) -> list[Path]:
    """Where each run goes, checked before any is replayed."""
    if not out:
        raise InputError("--out must name a file or a folder")
    # Not Path.is_dir, which raises at a name that is too long.
    if suffix and not out.endswith("/") and not os.path.isdir(out):  # noqa: PTH112
        if len(paths) == 1:
            return [_file(out, paths[0])]
        if out.endswith(suffix):
            raise InputError(f"{len(paths)} runs cannot share the file {out}: name a folder")
    return _entries(Path(out), [name + suffix for name in _names(paths)])


def _file(out: str, source: str) -> Path:
    destination.check(out)
    file = Path(out)
    if file.exists() and not file.is_file():
        raise InputError(f"cannot save to {out}: it is not a regular file")
    if file.exists() and (file.suffix == ".json" or file.samefile(source)):
        raise InputError(f"cannot save to {out}: that would replace a run file")
    return file


def _entries(folder: Path, names: Sequence[str]) -> list[Path]:
    if not os.path.isdir(folder):  # noqa: PTH112
        if os.path.lexists(folder):
            raise InputError(f"cannot save into {folder}: it is not a folder")
        destination.check(str(folder))
        folder.mkdir(exist_ok=True)
    entries = [folder / name for name in names]
    for entry in entries:
        if os.path.lexists(entry):
            raise InputError(f"{entry} already exists: remove it, or choose another --out")
        destination.check(str(entry))
    return entries


def _names(paths: Sequence[str]) -> list[str]:
    """A different name for each run, with nothing that nle's loader would take for a pattern."""
    names: dict[str, None] = {}
    for path in paths:
        stem = re.sub(r"[^\w-]", "_", Path(path.removesuffix(".bz2")).stem)
        numbered = (f"{stem}-{copy}" for copy in itertools.count(2))
        names[next(name for name in itertools.chain([stem], numbered) if name not in names)] = None
    return list(names)

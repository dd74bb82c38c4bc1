"""`savescum fuzz`: hunt for faults of the game."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import click

from savescum.cli import options
from savescum.cli.cluster import cluster_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import INTERRUPTED, StatusLine
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.hunt.fuzz.campaign import Campaign, Lost, Settings, waits_for
from savescum.hunt.fuzz.page import SECONDS_BETWEEN_PAGES, Stage, clock, page_of
from savescum.hunt.fuzz.quarry import quarry_of
from savescum.hunt.fuzz.rounds import Target
from savescum.hunt.fuzz.store import Listed, Store, open_store
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.hunt.screen.subject import subject_of
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import MAX_SEED, Run, check_program_is_named
from savescum.support.executor import open_executor
from savescum.support.files import write_atomically
from savescum.support.text import printable

_REPORT = "report.html"
_MOST_KEYS = 100_000


@click.command("fuzz")
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    help="A new or empty folder for the campaign, or that of an earlier one to carry on.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    metavar="N",
    help="Chooses the games to fuzz.  [default: random]",
)
@options.time_limit_option(600, "How long to fuzz this time, whatever the campaign has had before.")
@options.binary_option
@click.option(
    "--debug-mode",
    is_flag=True,
    help="Set up odd meetings with the game's debug commands. Findings are then a few steps long.",
)
@options.workers_option
@cluster_option
@click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="RUN...",
    help="Also fuzz from twelve moments along each of these runs.",
)
@click.argument("more_sources", nargs=-1, metavar="")
@options.properties_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def command(
    *,
    out: str,
    seed: int | None,
    time_limit: float,
    binary: str | None,
    debug_mode: bool,
    workers: int,
    cluster: str | None,
    sources: tuple[str, ...],
    more_sources: tuple[str, ...],
    properties: str | None,
    as_json: bool,
) -> None:
    """Hunt for faults of the game, guided by coverage.

    Exits 0 when the time is up, whatever was found; 2 for bad input; 130 on Ctrl-C.
    """
    interrupt_on_sigterm(click.get_current_context())
    if more_sources and not sources:
        raise InputError(f"unexpected argument {more_sources[0]!r:.80}: run files follow --from")
    target = Target(binary, debug_mode)
    if properties and target != Target():
        raise InputError("--properties read hidden state, so not with --binary or --debug-mode")
    settings = Settings(
        seed=int.from_bytes(os.urandom(4)) if seed is None else seed,
        seconds=time_limit,
        given=[_starting_run(path, target) for path in sources + more_sources],
        properties=Properties.load(properties),
        target=target,
    )
    hunted = quarry_of(target).hunted
    with open_executor(workers, cluster) as executor, open_store(Path(out), hunted) as store:
        campaign, stage = Campaign(store, executor, settings), Stage.STOPPED
        try:
            stage = _follow(campaign, store, settings)
        finally:
            _write_report(campaign, store, stage)
        result = _result(campaign, store)
        summary = _summary(campaign, result, store)
    say(json.dumps(result) if as_json else summary)
    sys.exit(0 if stage is Stage.ENDED else INTERRUPTED)


def _starting_run(path: str, target: Target) -> Run:
    run = Run.load(path)
    check_program_is_named(run, path, target.binary)
    if len(run.keys) > _MOST_KEYS:
        raise InputError(f"{path}: a run to fuzz from has at most {_MOST_KEYS:,} keys")
    if target != Target() and target.debug_mode != (DEBUG_MODE in run.options):
        raise InputError(f"{path}: give --debug-mode for a run in debug mode, and for no other")
    with (subject := subject_of(target.binary)).watching():
        subject.play(run.replace(keys="", reseed=()), is_strict=False)
    return run


def _follow(campaign: Campaign, store: Store, settings: Settings) -> Stage:
    _write_report(campaign, store, Stage.RUNNING)
    reported = time.monotonic()
    with StatusLine() as status:
        done = campaign.progress.seconds
        resumed = f", after {clock(done)} done" if done else ""
        status.say(f"Fuzzing for {clock(settings.seconds)} with seed {settings.seed}{resumed}")
        status.say(f"Follow it in {store.folder / _REPORT}")
        try:
            for news in campaign.run():
                if isinstance(news, Lost):
                    status.say(f"A bug in savescum cost one task: {news.reason}")
                elif news:
                    status.say(f"{clock(campaign.progress.seconds):>6}  {_described(news, store)}")
                status.show(f"{clock(campaign.progress.seconds):>6}  {_coverage(campaign)}")
                if news or time.monotonic() > reported + SECONDS_BETWEEN_PAGES:
                    reported = time.monotonic()
                    _write_report(campaign, store, Stage.RUNNING)
        except KeyboardInterrupt:
            status.say("Interrupted: the same command carries on")
            return Stage.STOPPED
    return Stage.ENDED


def _write_report(campaign: Campaign, store: Store, stage: Stage) -> None:
    write_atomically(store.folder / _REPORT, page_of(store, stage, campaign.quarry))


def _described(finding: Listed, store: Store) -> str:
    standing = "" if finding.standing == Standing.SHOWN else f", {finding.standing}"
    return f"{finding.title}{standing}, {finding.keys:,} keys: {store.folder / finding.file}"


def _coverage(campaign: Campaign) -> str:
    progress, quarry = campaign.progress, campaign.quarry
    return (
        f"{progress.commands:,} commands, {progress.functions / len(quarry.functions):.1%} of "
        f"functions, {progress.blocks / len(quarry.blocks):.1%} of blocks"
    )


def _result(campaign: Campaign, store: Store) -> dict[str, Any]:
    listed = [it._asdict() | {"file": str(store.folder / it.file)} for it in store.findings()]
    return campaign.progress._asdict() | {
        "all_functions": len(campaign.quarry.functions),
        "all_blocks": len(campaign.quarry.blocks),
        "findings": [it for it in listed if it["standing"] != Standing.UNCONFIRMED],
        "unconfirmed": [it for it in listed if it["standing"] == Standing.UNCONFIRMED],
        "unexamined": [suspect.fault.cause for suspect in store.suspects()],
        "never_met": [name for name, met in store.sometimes().items() if not met],
        "report": str(store.folder / _REPORT),
    }


def _summary(campaign: Campaign, result: dict[str, Any], store: Store) -> str:
    judge = "the plain game" if campaign.quarry.hunted.game_hash else "plain nle"
    lines = [
        f"In {clock(campaign.progress.seconds)}: {_coverage(campaign)}.",
        f"Findings: {len(result['findings'])}, in {store.folder / 'findings'}",
        *(f"Unconfirmed by {judge}: {it['file']}" for it in result["unconfirmed"]),
        *(
            f"Not yet confirmed, so run this again with {waits_for(fault)}: {fault.cause}"
            for _, fault in store.suspects()
        ),
        *(f"Never met: {name}" for name in result["never_met"]),
        f"The report is {result['report']}",
    ]
    return "\n".join(map(printable, lines))

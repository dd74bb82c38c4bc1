"""A fault as a short Markdown report, fit for the tracker of NetHack or nle."""

import functools
import itertools
import shlex
from collections.abc import Iterable, Sequence

from savescum.engine import timeline
from savescum.engine.game import Game
from savescum.engine.reads import commands
from savescum.engine.views import PromptKind
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.glance import Glance
from savescum.engine.views.items import BLESSED, CURSED
from savescum.engine.views.names import names
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.key_names import AIMS, WAYS, spelled
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.hunt.steps import Exchange, Step, script_of
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run
from savescum.seeing.terminal import ESCAPE
from savescum.support.text import printable

_LAST_STEPS = 20
_KEYS_READ, _KEYS_QUOTED = 2000, 80
_TITLES = {
    Kind.PANIC: "Panic",
    Kind.IMPOSSIBLE: "impossible()",
    Kind.SANITY: "Failed sanity check",
    Kind.HANG: "Hang",
    Kind.PROPERTY: "Broken property",
}
_STANDINGS = {
    Standing.SHOWN: "Plain nle 1.3.0 shows this fault.",
    Standing.SILENT: "Silent: plain nle 1.3.0 plays the same game, and does not show this fault.",
    Standing.UNCONFIRMED: "Unconfirmed: plain nle 1.3.0 disagrees. The fault may be savescum's.",
}
_SANITY_NOTE = " It fails the same check when `sanity_check` is called."
_PORT_NOTE = " It passes through nle's own window port, which NetHack lacks."


def title_of(fault: Fault) -> str:
    what = _TITLES.get(fault.kind) or fault.message[:1].upper() + fault.message[1:]
    return f"{what} in {fault.function}" if fault.function else what


def write_up(failure: Failure, standing: Standing, path: str, properties: Properties) -> str:
    """The game's text, and the player's, appears only in code blocks."""
    run, fault = failure
    lead_up = timeline.part_of(run, fault.pressed - fault.is_fatal)
    game = Game.from_run(lead_up)
    needed = ["--properties", properties.path] if fault.kind is Kind.PROPERTY else []
    sections = [
        f"# {title_of(fault)}",
        block([fault.message]),
        standing_in_nle(fault, standing),
        f"NetHack 3.6.7 in {_play_mode(run, game)}, turn {game.state.hero.turn}. To see it:",
        block([shlex.join(["savescum", "diagnose", path, *needed])]),
        "## Game",
        block(_start_of(run)),
        *section("Call stack", fault.stack),
        *section("Freed by", fault.freed_by),
        "## Screen before the last key" if fault.is_fatal else "## Last screen",
        block(game.screen),
        "## Keys",
        block(_keys_in_words(timeline.part_of(run, fault.pressed))),
    ]
    return "\n\n".join(sections) + "\n"


def standing_in_nle(fault: Fault, standing: Standing) -> str:
    is_insane = fault.kind is Kind.SANITY and standing is Standing.SILENT
    # A hang is stopped wherever it happens to be, and a loop that prints is mostly in the port.
    stack = () if fault.kind is Kind.HANG else fault.stack
    is_ported = any(frame.startswith("NetHackRL::") for frame in stack)
    return _STANDINGS[standing] + _SANITY_NOTE * is_insane + _PORT_NOTE * is_ported


def block(lines: Iterable[str]) -> str:
    return "\n".join(f"    {printable(line)}".rstrip() for line in lines).strip("\n")


def _play_mode(run: Run, game: Game) -> str:
    if DEBUG_MODE in run.options:
        return "debug mode"
    return "explore mode" if Glance(game.snapshot()).gauge(Gauge.EXPLORE_MODE) else "normal play"


def _start_of(run: Run) -> list[str]:
    quoted = f": {run.keys!a}" if len(run.keys) <= _KEYS_QUOTED else ""
    return [
        f"{run.character}, seed {run.seed}, {run.rng} RNG, clock {run.clock}",
        f"options: {', '.join(run.options) or 'none'}",
        f"{len(run.keys):,} keys{quoted}",
    ]


def section(heading: str, lines: Sequence[str]) -> list[str]:
    return [f"## {heading}", block(lines)] if lines else []


def _keys_in_words(run: Run) -> list[str]:
    skip = max(len(run.keys) - _KEYS_READ, 0)
    steps, _ = script_of(run, timeline.replay(timeline.part_of(run, skip), drawn=True), skip)
    # After a skip, the first step may be the end of one.
    told = [
        (words, len(list(repeats)))
        for words, repeats in itertools.groupby(map(_step_in_words, steps[bool(skip) :]))
    ]
    lines = [words if times == 1 else f"{words}  ({times} times)" for words, times in told]
    return ["...", *lines[-_LAST_STEPS:]] if skip or len(lines) > _LAST_STEPS else lines


def _step_in_words(step: Step) -> str:
    return "; ".join(map(_exchange_in_words, step.exchanges))


def _exchange_in_words(exchange: Exchange) -> str:
    keys = exchange.keys.decode("latin-1")
    at = "" if exchange.species is None else f", at the {names().species[exchange.species]}"
    if exchange.prompt == PromptKind.COMMAND:
        return f"{_command_in_words(keys)} ({spelled(keys)}){at}"
    question = exchange.question.partition(" [")[0]
    if item := exchange.item:
        blessing = {BLESSED: "blessed ", CURSED: "cursed "}.get(item.blessing, "")
        return f"{question} {blessing}{item.artifact or item.name} ({keys})"
    if "direction" in question and keys in AIMS:
        return f"{AIMS[keys]} ({keys}){at}"
    if exchange.prompt == PromptKind.POSITION:
        return f"point to {question}: {spelled(keys)}"
    if exchange.prompt == PromptKind.MENU:
        return f"in the menu: {spelled(keys)}"
    if exchange.prompt == PromptKind.LINE and keys[-1] != ESCAPE:
        keys = keys.rpartition(ESCAPE)[2]  # which wiped the line
    return f"{question} {spelled(keys)}".lstrip()


def _command_in_words(keys: str) -> str:
    key = keys.lstrip("0123456789") or keys
    count = f"{keys.removesuffix(key)} times " if key != keys else ""
    if key[-1] == ESCAPE:
        return "change the luck"
    if key[-1] in WAYS:
        verb = {"F": "fight", "g": "rush", "G": "run"}.get(key[0], "move")
        return f"{count}{verb} {WAYS[key[-1]]}"
    if key.lower() in WAYS:
        return f"run {WAYS[key.lower()]}"
    return count + _command_names().get(key[-1], "press")


@functools.cache
def _command_names() -> dict[str, str]:
    return {chr(key): name for name, key, _ in commands() if key} | {"#": "command"}

"""What the package and its command line offer to programs, as data that can be compared.

A surface maps each subject to what it `offers`, what it `requires` of a caller, and the `range` of
numbers that it takes. A later surface may offer more, require less and take a wider range.
"""

import contextlib
import dataclasses
import enum
import functools
import importlib
import inspect
import io
import math
from unittest import mock

import click
import gymnasium
from commands import status_of

IMPORTS = {
    "savescum": "Game InputError Outcome Run SavescumError Snapshot",
    "savescum.errors": "InputError SavescumError",
    "savescum.state": "Branch Deed Dungeon Hero Item Level Monster Outcome Prompt PromptKind State "
    "Terrain Trap TrapKind Trouble",
    "savescum.verify": "Verdict Verifier verify",
    "savescum.goals": "Press Reach Stalled WalkTo Wish solve",
    "savescum.odds": "Rate Trial measure",
    "savescum.agent.terminal": "BRIGHT INVERSE Screen Terminal",
    "savescum.agent.pilot": "OPTIONS Observation Pilot Report Result",
    "savescum.agent.skills": "Stop skill Player.command Player.press Player.choose Player.cancel "
    "Player.check Player.guard Player.threats",
    "savescum.agent.scripted": "Scripted",
}
# The other classes only come back from a call, so their constructors may change.
CONSTRUCTED = {
    "Game", "Run", "Verifier", "Press", "Reach", "WalkTo", "Wish", "Rate", "Screen", "Pilot",
    "Stop", "Scripted", "NetHackScore", "NetHackChallenge",
}  # fmt: skip
ENVIRONMENTS = (
    "savescum.env:savescum/NetHackScore-v0",
    "savescum.env:savescum/NetHackChallenge-v0",
)
# `evolve` is no click group, so it does not list these.
EVOLVE_ACTIONS = ("status", "stop", "push", "pull")
PLAIN = (type(None), int, float, str, bytes, tuple)


def breaches(released, current):
    """Each way in which a program written for one surface could fail on another."""
    for subject, before in released.items():
        if (now := current.get(subject)) is None:
            yield f"{subject} is gone"
            continue
        for offer in before.get("offers", ()):
            if offer not in now.get("offers", ()):
                yield f"{subject} lost {offer}"
        for need in now.get("requires", ()):
            if need not in before.get("requires", ()):
                yield f"{subject} now requires {need}"
        (low, high), (new_low, new_high) = _bounds(before), _bounds(now)
        if "range" in before and (new_low > low or new_high < high):
            yield f"{subject} now takes only {new_low} to {new_high}"


def _bounds(entry):
    low, high = entry.get("range", (None, None))
    return -math.inf if low is None else low, math.inf if high is None else high


def python_surface():
    surface = {}
    for module, names in IMPORTS.items():
        for name in names.split():
            with contextlib.suppress(AttributeError):  # `breaches` names what is missing.
                value = functools.reduce(getattr, name.split("."), importlib.import_module(module))
                surface |= describe(f"{module}.{name}", value)
    for name in ENVIRONMENTS:
        with gymnasium.make(name) as environment:
            surface |= describe(name, type(environment))
    for setting in importlib.import_module("savescum.agent.scripted").TUNABLES:
        surface[f"setting {setting.name}"] = {"range": [setting.lowest, setting.highest]}
    return surface


def describe(subject, value):
    if inspect.isclass(value):
        return _describe_class(subject, value)
    if callable(value):
        return {subject: _describe_call(value)}
    parts = value if isinstance(value, tuple) else [value]
    return {subject: {"offers": [f"value {part!r}" for part in parts]}}


def _describe_class(subject, kind):
    bases = [base for base in kind.__mro__[1:-1] if _is_known_base(base)]
    offers = [f"base {base.__name__}" for base in bases]
    if issubclass(kind, enum.Enum):
        offers += [f"{name} = {member.value!r}" for name, member in kind.__members__.items()]
        return {subject: {"offers": offers}}
    offers += [f"field {name} at {at}" for at, name in enumerate(getattr(kind, "_fields", ()))]
    surface = {subject: {"offers": offers}}
    if kind.__name__ in CONSTRUCTED:
        surface[f"{subject}()"] = _describe_call(kind)
    for name in [] if kind.__name__ == "Snapshot" else _public_members(kind):
        member = getattr(kind, name, None)
        if inspect.isfunction(member) or inspect.ismethod(member):
            surface[f"{subject}.{name}"] = _describe_call(member)
        else:
            offers.append(f"member {name}")
    return surface


def _is_known_base(base):
    public = {name for names in IMPORTS.values() for name in names.split()}
    return base.__module__ == "builtins" or base.__name__ in public


def _public_members(kind):
    ours = [each for each in kind.__mro__ if not each.__module__.startswith(("nle", "gymnasium"))]
    names = {name for each in ours if each.__module__ != "builtins" for name in vars(each)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    # `Result` is filled in through its `note_` methods, which no page names.
    return sorted(name for name in names if not name.startswith(("_", "note_")))


def _describe_call(function):
    offers, requires = [], []
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        name, default = parameter.name, parameter.default
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            offers.append(parameter.kind.description)
            continue
        if parameter.kind is not parameter.KEYWORD_ONLY:
            offers.append(f"{name} at {position}")
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            offers.append(f"{name} by keyword")
        if default is parameter.empty:
            requires.append(name)
        elif isinstance(default, PLAIN):
            offers.append(f"{name} = {default!r}")
    return {"offers": offers, "requires": requires}


def command_surface(*words):
    context = _context_of(words)
    command, subject = context.command, context.command_path
    surface = describe_command(subject, command, context)
    below = command.list_commands(context) if isinstance(command, click.Group) else ()
    for word in EVOLVE_ACTIONS if words == ("evolve",) else below:
        surface |= command_surface(*words, word)
    return surface


def _context_of(words):
    """Asking for help finds a command wherever its module is."""
    with (
        mock.patch.object(click.Context, "get_help", autospec=True, return_value="") as get_help,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        status_of(*words, "--help")
    return get_help.call_args.args[0]


def describe_command(subject, command, context):
    parameters = command.get_params(context)
    arguments = [each for each in parameters if isinstance(each, click.Argument)]
    named = {f"argument {position}": each for position, each in enumerate(arguments)}
    for option in parameters:
        if isinstance(option, click.Option) and not option.hidden:
            named |= dict.fromkeys(sorted(option.opts + option.secondary_opts), option)
    # By its first name alone, so that a new alias is no new requirement.
    required = [each.opts[0] for each in parameters if each.required and each not in arguments]
    required += [f"argument {at}" for at, each in enumerate(arguments) if each.required]
    surface = {subject: {"requires": required}}
    return surface | {
        f"{subject} {name}": _describe_parameter(each) for name, each in named.items()
    }


def _describe_parameter(parameter):
    kind, default = parameter.type, parameter.default
    offers = ["no value" if getattr(parameter, "is_flag", False) else "a value"]
    offers += ["repeats"] * (parameter.multiple or parameter.nargs == -1)
    if default is not None and isinstance(default, PLAIN):
        offers.append(f"default {default!r}")
    if parameter.envvar:
        offers.append(f"variable {parameter.envvar}")
    if isinstance(kind, click.Choice):
        offers += [f"choice {kind.normalize_choice(choice, None)}" for choice in kind.choices]
        offers += ["any letter case"] * (not kind.case_sensitive)
    if isinstance(kind, click.IntRange | click.FloatRange):
        return {"offers": offers, "range": [kind.min, kind.max]}
    return {"offers": offers}

"""An archive as JSON: the tree of all that was played, and the entries as places in it."""

import ast
import dataclasses
import json
from collections.abc import Hashable, Iterable, Iterator
from typing import Annotated, Any, TypedDict

import msgspec
import numpy as np
from nle.nethack import OBSERVATION_DESC

from savescum.engine.seats import new_seat
from savescum.engine.timeline import Event
from savescum.env import moments, registry, rules
from savescum.env.moments import Origin, PortableSnapshot, Variant
from savescum.env.new_games import check_texts, checked_seed
from savescum.env.time_travel import EpisodeSnapshot
from savescum.errors import InputError
from savescum.runs.run import run_from_json, run_to_json
from savescum.support.checks import as_type, check_format, errors_in

FORMAT = 1
MOST_BYTES = 1 << 30

_Count = Annotated[int, msgspec.Meta(ge=0)]
_StoredEvent = str | int | tuple[int, int, bool, int]
_Steps = Annotated[int, msgspec.Meta(ge=-1, le=2**62)]
_DUNGEONS, _LEVELS = rules.COUNTERS["dungeon_explored"].shape


class _Counters(TypedDict, total=False):
    """Of all tasks. A batch has a fixed room for each."""

    _steps: _Steps
    _frozen_steps: _Steps
    _turns: _Steps
    _no_progress_count: _Steps
    dungeon_explored: dict[
        tuple[
            Annotated[int, msgspec.Meta(ge=0, lt=_DUNGEONS)],
            Annotated[int, msgspec.Meta(ge=0, lt=_LEVELS)],
        ],
        Annotated[int, msgspec.Meta(ge=0, lt=2**15)],
    ]
    reward_manager: list[dict[str, Any]]
    boxoban_goals: set[tuple[int, int]] | None


class _Game(msgspec.Struct):
    run: dict[str, Any]
    options: tuple[str, ...]
    observation_keys: tuple[str, ...]
    start_keys: _Count
    fresh_score: bool
    variant: dict[str, Any]
    data_file: _Count  # an index into `data_files`


class _File(msgspec.Struct):
    """The games are the first nodes. Each link is the next, and comes after the node it names."""

    format: int
    data_files: list[bytes]
    games: list[_Game]
    links: list[tuple[_Count, _StoredEvent]]
    # The key, its node, the task, and the task's counters. Keys and counters are Python literals.
    entries: list[tuple[str, _Count, str, str]]


def encode(entries: Iterable[tuple[Hashable, type, Origin, Any, dict[str, Any]]]) -> bytes:
    """Takes each entry's key, task, origin, trail and counters."""
    origins: dict[int, Origin] = {}
    links: dict[int, Any] = {}
    rows = []
    for key, task, origin, trail, counters in entries:
        rows.append((repr(_plain(key)), id(trail), task.__name__, repr(_plain(counters))))
        new, link = [], trail
        while isinstance(link, tuple) and id(link) not in links:
            new.append(link)
            link = link[0]
        if not isinstance(link, tuple):
            origins[id(link)] = origin
        links.update((id(each), each) for each in reversed(new))
    nodes = {identity: node for node, identity in enumerate([*origins, *links])}
    data_files = list(dict.fromkeys(origin.variant.nhdat for origin in origins.values()))
    document = _File(
        FORMAT,
        data_files,
        [_stored(origin, data_files.index(origin.variant.nhdat)) for origin in origins.values()],
        [
            (nodes[id(before)], event.decode("latin-1") if isinstance(event, bytes) else event)
            for before, event in links.values()
        ],
        [(key, nodes[trail], task, counters) for key, trail, task, counters in rows],
    )
    data = msgspec.json.encode(document) + b"\n"
    if len(data) > MOST_BYTES:
        raise InputError(f"too large: an archive is at most {MOST_BYTES >> 20} MiB, so split it")
    return data


def _stored(origin: Origin, data_file: int) -> _Game:
    variant = dataclasses.asdict(origin.variant)
    del variant["nhdat"]
    settings = origin.options, origin.observation_keys, origin.start_keys, origin.fresh_score
    return _Game(run_to_json(origin.run), *settings, variant, data_file)


def _plain(value: Any) -> Any:
    """An equal value whose `repr` is a literal."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict):
        return {_plain(key): _plain(each) for key, each in value.items()}
    for container in (tuple, list, set):
        if isinstance(value, container):
            return container(map(_plain, value))
    kind: Any
    for kind in (bool, int, bytes, str, float):
        if isinstance(value, kind) and (kind is not float or np.isfinite(value)):
            # The `str` of an enum's member is its name, which it does not equal.
            return str.__str__(value) if kind is str else kind(value)
    if value is not None:
        raise InputError(
            f"an archive's file cannot hold {value!r:.40}: use numbers, strings, bytes and tuples"
        )
    return None


def decode(data: bytes) -> tuple[list[Hashable], Iterator[tuple[Hashable, EpisodeSnapshot]]]:
    """The keys in their order, and the entries with each after its ancestors."""
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not an archive: {error}") from None
    if not isinstance(document, dict) or "entries" not in document:
        raise InputError("not an archive: it has no entries")
    check_format(document.get("format"), FORMAT)
    file = as_type(document, _File)
    node_count = len(file.games) + len(file.links)
    children: list[list[tuple[int, Event]]] = [[] for _ in range(node_count)]
    for node, (before, event) in enumerate(file.links, len(file.games)):
        if before >= node:
            raise InputError(f"node {node} follows node {before}, which is not an earlier one")
        children[before].append((node, _event(event)))
    keys: list[Hashable] = []
    at_node: dict[int, list[tuple[Hashable, type, dict[str, Any]]]] = {}
    for key, node, task, counters in file.entries:
        if node >= node_count or task not in registry.TASKS:
            raise InputError(f"the entry {key:.40} names an unknown node or task")
        keys.append(_literal(key, Hashable))
        with errors_in(f"the entry {key:.40}"):
            checked = dict(as_type(_literal(counters, dict), _Counters))
        entry = keys[-1], registry.task_named(task), checked
        if missing := set(entry[1]._COUNTERS).difference(entry[2]):
            raise InputError(f"the entry {key:.40} lacks the counter {min(missing)}")
        at_node.setdefault(node, []).append(entry)
    origins = [_origin(game, file.data_files) for game in file.games]
    return keys, (
        (key, EpisodeSnapshot(task, moment, counters))
        for node, moment in _play_tree(origins, children)
        for key, task, counters in at_node.get(node, ())
    )


def _play_tree(
    origins: list[Origin], children: list[list[tuple[int, Event]]]
) -> Iterator[tuple[int, PortableSnapshot]]:
    seat = new_seat()
    for root, origin in enumerate(origins):
        first = origin.begin().snapshot()
        yield root, PortableSnapshot(origin, first)
        waiting = [(first, *child) for child in children[root]]
        while waiting:
            before, node, event = waiting.pop()
            seat.restore(before)
            moments.play(seat, [event])
            snapshot = seat.snapshot()
            yield node, PortableSnapshot(origin, snapshot)
            waiting += [(snapshot, *child) for child in children[node]]


def _event(stored: _StoredEvent) -> Event:
    if isinstance(stored, int):
        return checked_seed("luck", stored)
    if isinstance(stored, tuple):
        for seed in stored:
            checked_seed("a seed", seed)
        return stored
    if not all(ord(key) < 256 for key in set(stored)):
        raise InputError(f"keys must be U+0000 to U+00FF: {stored!a:.40}")
    return stored.encode("latin-1")


def _literal(text: str, kind: type) -> Any:
    try:
        value = ast.literal_eval(text)
        if not isinstance(value, kind):
            raise TypeError
        hash(value if kind is Hashable else None)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise InputError(f"{text!a:.40} is no key and no set of counters") from None
    return value


def _origin(game: _Game, data_files: list[bytes]) -> Origin:
    if game.data_file >= len(data_files):
        raise InputError(f"there is no data file {game.data_file}")
    if not {"blstats"} <= set(game.observation_keys) <= set(OBSERVATION_DESC):
        raise InputError(f"{game.observation_keys!a:.60} are not the keys of an environment")
    variant = dataclasses.replace(as_type(game.variant, Variant), nhdat=data_files[game.data_file])
    for seed in (variant.disp, variant.lgen):
        checked_seed("a seed", seed or 0)
    check_texts((*game.options, *variant.wizkit_items))
    settings = game.observation_keys, game.start_keys, game.fresh_score
    return Origin(run_from_json(game.run), game.options, variant, *settings)

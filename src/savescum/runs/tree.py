"""A search's tree as plain data, and its file. See docs/viewer.md."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any, Self

from savescum.errors import InputError
from savescum.runs.run import FORMATS, MAX_KEYS, Run, all_fields, field_names, format_of
from savescum.support.checks import (
    as_type,
    check_fields,
    check_format,
    check_integer,
    errors_in,
    read_bounded,
)
from savescum.support.files import write_atomically

MAX_NODES = 1_000_000
MAX_MILESTONES = 1000
MAX_FILE_BYTES = 256 * 2**20

# The largest integer that JavaScript holds exactly.
_LARGEST = 2**53 - 1
_COLUMNS = ("parent", "keys", "move", "effort", "passed", "turn", "depth", "dead_end")
_SETTINGS = tuple(field.name for field in dataclasses.fields(Run) if field.name != "keys")


@dataclasses.dataclass
class Tree:
    """Node 0 is the start, and a parent always comes before its child. Each list is a column."""

    start: Run
    milestones: list[str]
    best: int = 0  # the node whose run was saved
    parent: list[int] = dataclasses.field(default_factory=list)  # -1 for the start
    keys: list[str] = dataclasses.field(default_factory=list)  # typed since the parent
    move: list[str] = dataclasses.field(default_factory=list)
    effort: list[int] = dataclasses.field(default_factory=list)  # keys tried so far in the search
    passed: list[int] = dataclasses.field(default_factory=list)  # how many of `milestones`
    turn: list[int] = dataclasses.field(default_factory=list)
    depth: list[int] = dataclasses.field(default_factory=list)
    dead_end: list[str | None] = dataclasses.field(default_factory=list)

    @classmethod
    def load(cls, path: str | os.PathLike[str], run: Run | None = None) -> Self:
        """Read a tree file, which must be the search behind `run` if one is given.

        Any fault is an InputError that names the file and the cause.
        """
        with errors_in(os.fspath(path)):
            tree = as_type(_fields(_read_json(Path(path))), cls)
            _check_columns(tree)
            if run is not None:
                _check_origin(tree, run)
        return tree

    def save(self, path: str | os.PathLike[str]) -> None:
        # The formats of a tree differ only in their start, so they have the numbers of a run's.
        fields = {"format": format_of(self.start)} | vars(self) | {"start": all_fields(self.start)}
        write_atomically(path, json.dumps(fields).encode())

    def line_to(self, node: int) -> list[int]:
        """The nodes from the start to this one."""
        line = []
        while node >= 0:
            line.append(node)
            node = self.parent[node]
        return line[::-1]

    def run_to(self, node: int) -> Run:
        keys = "".join(self.keys[step] for step in self.line_to(node))
        return self.start.replace(keys=self.start.keys + keys)

    def nodes_along(self, run: Run) -> dict[int, int]:
        """The nodes that a run of this game passes through, each with the keys pressed by then."""
        found = {-1: len(self.start.keys)} if run.keys.startswith(self.start.keys) else {}
        for node, (parent, keys) in enumerate(zip(self.parent, self.keys, strict=True)):
            if parent in found and run.keys.startswith(keys, found[parent]):
                found[node] = found[parent] + len(keys)
        found.pop(-1, None)
        return found


def _read_json(path: Path) -> object:
    data = read_bounded(path, MAX_FILE_BYTES, "a tree file")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None


def _fields(document: object) -> dict[str, Any]:
    if not isinstance(document, dict) or "format" not in document:
        raise InputError("not a tree: `savescum ascend --tree FILE` writes one")
    # The version comes first, since a newer format may have other fields.
    version = check_format(document.pop("format"), *FORMATS)
    if "seed" in document:
        raise InputError("a run, not a tree: `savescum ascend --tree FILE` writes one")
    check_fields(document, ("start", "milestones", "best", *_COLUMNS))
    with errors_in("start"):
        start = as_type(document["start"], dict[str, Any])
        check_fields(start, field_names(version))
        return document | {"start": Run(**start)}


def _check_columns(tree: Tree) -> None:
    count = len(tree.parent)
    if not 1 <= count <= MAX_NODES:
        raise InputError(f"a tree holds 1 to {MAX_NODES:,} nodes, not {count:,}")
    if len(tree.milestones) > MAX_MILESTONES:
        raise InputError(f"a tree has at most {MAX_MILESTONES:,} milestones")
    for name in _COLUMNS:
        if (length := len(getattr(tree, name))) != count:
            raise InputError(f"{name} has {length:,} entries, but parent has {count:,}")
    ranges = {
        "effort": (0, _LARGEST),
        "passed": (0, len(tree.milestones)),
        "turn": (0, _LARGEST),
        "depth": (-128, 127),
    }
    for name, (lowest, highest) in ranges.items():
        for node, number in enumerate(getattr(tree, name)):
            check_integer(f"{name}[{node}]", number, lowest, highest)
    check_integer("best", tree.best, 0, count - 1)
    _check_timelines(tree)


def _check_timelines(tree: Tree) -> None:
    lengths = {-1: len(tree.start.keys)}
    for node, (parent, keys) in enumerate(zip(tree.parent, tree.keys, strict=True)):
        check_integer(f"parent[{node}]", parent, 0 if node else -1, node - 1)
        if not keys.isascii() and max(keys) > "\xff":
            raise InputError(f"keys[{node}] must be U+0000 to U+00FF, not U+{ord(max(keys)):04X}")
        lengths[node] = lengths[parent] + len(keys)
        if lengths[node] > MAX_KEYS:
            raise InputError(f"the run to node {node} has more than {MAX_KEYS:,} keys")


def _check_origin(tree: Tree, run: Run) -> None:
    for name in _SETTINGS:
        ours, theirs = getattr(tree.start, name), getattr(run, name)
        if ours != theirs:
            values = "" if isinstance(ours, tuple) else f" ({ours}, not {theirs})"
            raise InputError(f"belongs to another game: it differs from the run in {name}{values}")
    along = tree.nodes_along(run)
    if tree.best not in along and len(run.keys) not in along.values():
        raise InputError("records another search of this game: none of its timelines is the run")

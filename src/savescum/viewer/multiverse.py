"""Replay a search's timelines, which were played undrawn, to get their screens."""

from collections import defaultdict
from collections.abc import Sequence

from savescum.engine.builds import Build, replayed
from savescum.runs.tree import Tree
from savescum.viewer.album import Album

MOST_SCREENS = 5000
NO_MOMENT = -1


def node_moments(build: Build, tree: Tree, album: Album) -> list[int]:
    """Add the nodes' moments to the album, and return each one's number."""
    chosen = _chosen(tree)
    weights = [int(node in chosen) for node in range(len(tree.parent))]
    children = defaultdict(list)
    for node in reversed(range(1, len(weights))):
        if weights[node]:
            weights[tree.parent[node]] += weights[node]
            children[tree.parent[node]].append(node)
    moments = [NO_MOMENT] * len(weights)
    machine = replayed(build, tree.start)
    pending = [(0, machine.snapshot())]
    while pending:
        node, before = pending.pop()
        machine.restore(before)
        machine.press(tree.keys[node].encode("latin-1"))
        after = machine.snapshot()
        if node in chosen:
            moments[node] = album.add(build.state_of(machine))
        # The heaviest branch goes last, so at most log2(nodes) snapshots ever wait their turn.
        heaviest_first = sorted(children[node], key=weights.__getitem__, reverse=True)
        pending += [(child, after) for child in heaviest_first]
    return moments


def _chosen(tree: Tree) -> set[int]:
    """Up to a third each for the best line and the dead ends, and the rest evenly spread."""
    nodes = range(len(tree.parent))
    dead_ends = [node for node in nodes if tree.dead_end[node] is not None]
    chosen = {0, tree.best}
    for group in (tree.line_to(tree.best), dead_ends):
        chosen.update(_spread(group, MOST_SCREENS // 3))
    others = [node for node in nodes if node not in chosen]
    return chosen.union(_spread(others, MOST_SCREENS - len(chosen)))


def _spread(nodes: Sequence[int], most: int) -> Sequence[int]:
    return nodes if len(nodes) <= most else [nodes[n * len(nodes) // most] for n in range(most)]

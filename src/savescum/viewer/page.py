"""Put a run's data, the style and the scripts together as one HTML file."""

import base64
import dataclasses
import hashlib
import html
import json
import string
import zlib
from importlib import resources
from typing import Any

from savescum.engine.builds import NLE, Build
from savescum.runs.run import Run, format_of
from savescum.runs.tree import Tree
from savescum.viewer.album import Album
from savescum.viewer.belief.following import beliefs_in
from savescum.viewer.film import Film, film_of
from savescum.viewer.milestones import with_stops_of
from savescum.viewer.multiverse import node_moments
from savescum.viewer.old_labels import rewordings
from savescum.viewer.retouching import tails_in
from savescum.viewer.wording import deed_of

# Joined into one module, so each may use what those before it declare.
_SCRIPTS = (
    "common", "screen", "plots", "panels", "address", "player", "timelines", "scene", "map",
    "inspector", "belief", "main",
)  # fmt: skip


def page_of(
    run: Run, tree: Tree | None = None, *, belief: bool = False, build: Build = NLE
) -> bytes:
    """The same run and tree always give the same page."""
    beliefs = {"beliefs": beliefs_in(run)} if belief else {}
    shown = build.for_watching(run)
    film = film_of(build, shown, tails_in([run.keys, *(tree.keys if tree else ())]))
    data = {
        "run": _run_data(run, film),
        "marks": with_stops_of(tree, run, film.marks) if tree else film.marks,
        "tree": _tree_data(build, tree, shown, film.album) if tree else None,
        **beliefs,
    }
    data["album"] = film.album.data()
    script = "\n".join(asset(f"{name}.js") for name in _SCRIPTS if belief or name != "belief")
    style = asset("page.css") + (asset("belief.css") if belief else "")
    # No text of the game's or the user's is in the markup: base64 cannot close a tag.
    packed = zlib.compress(json.dumps(data, separators=(",", ":")).encode())
    template = string.Template(asset("page.html"))
    lens = film.lens
    return template.substitute(
        game=html.escape(lens.game),
        hero=html.escape(lens.hero),
        verb=html.escape(deed_of(film.end, lens.place(film.end), lens.home)),
        outcome=film.end.outcome.value,
        data=base64.b64encode(packed).decode(),
        belief=asset("belief.html") if belief else "",
        script=script,
        script_hash=source_hash(script),
        style=style,
        style_hash=source_hash(style),
    ).encode()


def _run_data(run: Run, film: Film) -> dict[str, Any]:
    return {
        "format": format_of(run),
        # As text, since JavaScript would round a 64-bit number.
        "seed": str(run.seed),
        "reseed": [(index, str(value)) for index, value in run.reseed],
        **{name: getattr(run, name) for name in ("clock", "character", "options", "rng")},
        "describe": run.describe,
        "asked": run.asked,
        "game": run.game,
        "game_hash": run.game_hash,
        "keys": run.keys,
        "positions": film.positions,
        "messages": film.messages,
        "outcome": film.end.outcome,
        "cause": film.end.cause,
    }


def _tree_data(build: Build, tree: Tree, shown: Run, album: Album) -> dict[str, Any]:
    drawn = dataclasses.replace(tree, start=tree.start.replace(options=shown.options))
    return vars(tree) | {
        "start": tree.start.keys,
        "moment": node_moments(build, drawn, album),
        "reworded": list(rewordings(tree.move).items()),
        "along": list(tree.nodes_along(shown).items()),
    }


def asset(name: str, package: str = __package__) -> str:
    return (resources.files(package) / "assets" / name).read_text(encoding="utf-8")


def source_hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()

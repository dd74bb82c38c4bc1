"""nle's `save_ttyrec_every`. An episode is written once it is left, by exporting its run."""

import tempfile
from pathlib import Path

from savescum.env.backend import Backend
from savescum.export.formats import export


class Ttyrecs:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.due: Path | None = None  # nle.PID.EPISODE.ttyrec3.bz2

    def flush(self) -> None:
        path, self.due = self.due, None
        if path is None:
            return
        with tempfile.TemporaryDirectory(prefix=".savescum-", dir=path.parent) as scratch:
            game = Path(scratch, "game")
            export(self._backend.moment().to_run(), "nld", game)
            (ttyrec,), (log,) = game.glob("*.bz2"), game.glob("*.xlogfile")
            entry = log.read_text().replace(f"ttyrecname={ttyrec.name}", f"ttyrecname={path.name}")
            ttyrec.replace(path)
        with path.with_name(f"{path.name.rsplit('.', 3)[0]}.xlogfile").open("a") as xlogfile:
            xlogfile.write(entry)

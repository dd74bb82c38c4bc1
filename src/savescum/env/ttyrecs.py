"""nle's `save_ttyrec_every`. An episode is written once it is left, by replay in plain nle."""

import warnings
from pathlib import Path

from savescum.engine import timeline
from savescum.env.backend import Backend
from savescum.export import nld
from savescum.export.recording import Recording, ReplayError, record_as_is
from savescum.runs.check.verifier import Settings
from savescum.runs.options import DEBUG_MODE
from savescum.support.files import naming
from savescum.support.scratch import ScratchFolder


class Ttyrecs:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.due: Path | None = None  # nle.PID.EPISODE.ttyrec3.bz2

    def flush(self) -> None:
        path, self.due = self.due, None
        if path is None:
            return
        with naming(path), ScratchFolder(path.parent) as scratch:
            try:
                recording = self._record(scratch)
            except ReplayError as error:
                # One episode is not worth a training run.
                warnings.warn(f"{path} was not recorded: in plain nle, {error}", stacklevel=3)
                return
            line = nld.log_line(recording, path.name)
            nld.write_ttyrec(recording, scratch / path.name)
            (scratch / path.name).replace(path)
        log = path.with_name(f"{path.name.rsplit('.', 3)[0]}.xlogfile")
        with naming(log), log.open("ab") as stream:
            stream.write(line)

    def _record(self, scratch: Path) -> Recording:
        moment = self._backend.moment()
        origin, variant = moment.origin, moment.origin.variant
        run = timeline.run_to(moment.snapshot)
        if self._backend.fault():
            # The last key would end plain nle, and its recording with it.
            run = timeline.part_of(run, len(run.keys) - 1)
        debug = [option for option in origin.options if option == DEBUG_MODE][:1]
        settings = Settings(
            more_options=tuple(option for option in origin.options if option not in debug),
            spawn_monsters=variant.spawn_monsters,
            fix_moon_phase=variant.fix_moon_phase,
            seeds=self._backend.get_current_seeds() if run.rng == "sealed" else None,
            wizkit="\n".join(variant.wizkit_items),
        )
        return record_as_is(
            run.replace(options=debug),
            scratch,
            terminal=True,
            observations=nld.OBSERVATIONS,
            settings=settings,
            skipped_keys=origin.start_keys,
        )

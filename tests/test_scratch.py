"""What `kill -9` leaves is removed by the next savescum, and nothing else is."""

import os
import signal

import pytest
from agent_games import BINARY, needs_binary
from games import run_python

from savescum.support.scratch import ScratchFile, ScratchFolder

PREAMBLE = """
import contextlib, signal
from savescum.cli import main
from savescum.export import formats, ttyrec
from savescum.harness.backends import open_backend
from savescum.support.executor.worker import Worker
from savescum.support.files import writing_atomically
from savescum.verify import Verifier
RUN = Run(seed=1, character="val-dwa-law-fem")
def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)
"""
MAKERS = {
    "draft": "with writing_atomically('file'): die()",
    "export": "ttyrec.write = die; formats.export(RUN, 'ttyrec', Path('file'))",
    "worker": "worker = Worker(); die()",
    "replay": """
import time
verifier = Verifier()
while not any(Path().glob("*/nhdat")):
    time.sleep(0.01)
keeper = Path(f"/proc/self/task/{os.getpid()}/children").read_text()
os.killpg(int(keeper), signal.SIGKILL)
die()
""",
    "binary": f"game = open_backend(RUN, {BINARY!r}); die()",
}


@pytest.mark.parametrize(
    "maker", [pytest.param(name, marks=[needs_binary] * (name == "binary")) for name in MAKERS]
)
def test_what_a_kill_left_is_removed_by_the_next_process(maker, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert run_python(PREAMBLE + MAKERS[maker], cwd=tmp_path).returncode == -signal.SIGKILL
    assert any(tmp_path.iterdir())
    run_python("Game(seed=1).to_run().save('run.json')", cwd=tmp_path, check=True)
    assert os.listdir(tmp_path) == ["run.json"]  # noqa: PTH208


def test_a_sweep_spares_what_is_in_use_and_what_is_not_scratch(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes").touch()
    (tmp_path / ".savescum-notes.tmp").touch()
    with ScratchFolder(tmp_path) as folder, ScratchFile(tmp_path):
        folder.with_suffix(".link.tmp").symlink_to("mine")
        before = set(tmp_path.rglob("*"))
        run_python("Game(seed=1).to_run().save('run.json')", cwd=tmp_path, check=True)
        assert set(tmp_path.rglob("*")) == before | {tmp_path / "run.json"}


def test_a_folder_goes_with_its_read_only_parts_but_not_with_what_it_links_to(tmp_path):
    (tmp_path / "mine").mkdir(0o500)
    with ScratchFolder(tmp_path) as folder:
        (folder / "inner").mkdir()
        (folder / "inner/link").symlink_to(tmp_path / "mine")
        (folder / "inner").chmod(0)
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [
        ("mine", 0o500)
    ]

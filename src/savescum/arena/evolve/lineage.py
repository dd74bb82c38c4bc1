"""A bare git repository of candidates, on which none of the user's settings bears."""

import io
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from savescum.arena.bots import MOST_BYTES, MOST_ENTRIES, BotFile
from savescum.errors import InputError, SavescumError

_NAME, _EMAIL = "savescum", "evolve@savescum.invalid"
_MODES = {b"100644": False, b"100755": True}
_MOST_LISTED = 16 * 2**20
_MOST_SECONDS = 600
_LONGEST_PATH, _LONGEST_NAME = 1024, 255
_ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "HOME": os.devnull,
    "XDG_CONFIG_HOME": os.devnull, "GIT_AUTHOR_NAME": _NAME, "GIT_AUTHOR_EMAIL": _EMAIL,
    "GIT_COMMITTER_NAME": _NAME, "GIT_COMMITTER_EMAIL": _EMAIL,
}  # fmt: skip
# Of git's variables, those that say how to reach a remote. Others would move the repository.
_FOR_REMOTES = (
    "GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_CONFIG_", "GIT_PROXY", "GIT_HTTP",
    "GIT_TERMINAL_PROMPT", "GIT_ALLOW_PROTOCOL", "GIT_EXEC_PATH",
)  # fmt: skip


def check_git() -> None:
    if not shutil.which("git"):
        raise InputError("evolve needs git, which is not on PATH")


class Lineage:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()

    def prepare(self) -> None:
        """For the one process that may write: any lock is then what a crash left."""
        for lock in [*self.path.glob("*.lock"), *self.path.glob("refs/**/*.lock")]:
            lock.unlink(missing_ok=True)
        self.git("init", "--bare", "--quiet", "--template=")
        self.git("symbolic-ref", "HEAD", "refs/heads/best")

    def store(self, files: Sequence[BotFile]) -> str:
        """Their tree, byte for byte: fast-import knows no attributes, filters or ignore lists."""
        script = [f"commit refs/draft\ncommitter {_NAME} <{_EMAIL}> 0 +0000\ndata 0\n".encode()]
        for path, content, executable in files:
            quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
            mode = b"100755" if executable else b"100644"
            script.append(
                b'M %b inline "%b"\ndata %d\n%b\n' % (mode, quoted, len(content), content)
            )
        self.git("fast-import", "--quiet", "--force", given=b"".join(script))
        tree = self.text("rev-parse", "refs/draft^{tree}")
        self.git("update-ref", "-d", "refs/draft")
        return tree

    def commit(self, ref: str, tree: str, parents: Sequence[str], message: str, when: int) -> str:
        """Doing it again after a crash leaves one commit, not two."""
        options = [word for parent in parents for word in ("-p", parent)]
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"@{when} +0000")
        made = self.git("commit-tree", *options, tree, given=message.encode(), variables=dates)
        self.point(ref, commit := made.decode().strip())
        return commit

    def point(self, ref: str, commit: str) -> None:
        self.git("update-ref", ref, commit)

    def files(self, tree: str) -> tuple[BotFile, ...]:
        """Raises InputError for a tree that is not plain files within a bot's limits."""
        listing = self.git("ls-tree", "-r", "-l", "-z", tree).split(b"\0")[:-1]
        entries = [(line.partition(b"\t")[2], *line.split()[:4]) for line in listing]
        for path, mode, *_ in entries:
            names = path.split(b"/")
            if mode not in _MODES:
                raise InputError(f"{os.fsdecode(path)!r:.60} is a link or a submodule")
            if len(path) > _LONGEST_PATH or not all(
                0 < len(name) <= _LONGEST_NAME and not name.startswith(b".") for name in names
            ):
                raise InputError(f"{os.fsdecode(path)!r:.60} is no name for a bot's file")
        if len(entries) > MOST_ENTRIES or sum(int(entry[4]) for entry in entries) > MOST_BYTES:
            raise InputError(f"it is over {MOST_BYTES >> 20} MiB or {MOST_ENTRIES:,} files")
        wanted = b"".join(entry[3] + b"\n" for entry in entries)
        blobs = io.BytesIO(self.git("cat-file", "--batch", given=wanted, most=2 * MOST_BYTES))
        files = []
        for path, mode, _, _, size in entries:
            blobs.readline()
            files.append(BotFile(os.fsdecode(path), blobs.read(int(size) + 1)[:-1], _MODES[mode]))
        return tuple(sorted(files))

    def text(self, *arguments: str) -> str:
        return self.git(*arguments).decode(errors="replace").strip()

    def git(
        self,
        *arguments: str,
        given: bytes = b"",
        variables: dict[str, str] | None = None,
        most: int = _MOST_LISTED,
        remote: bool = False,
    ) -> bytes:
        """Only a call to a remote sees the user's configuration, for its credentials."""
        kept = _FOR_REMOTES if remote else ("GIT_EXEC_PATH",)
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(kept)
        }
        overrides = (f"core.hooksPath={os.devnull}", "fetch.fsckObjects=true", "gc.auto=0")
        options = [word for each in overrides for word in ("-c", each)]
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(given)
            source.seek(0)
            with subprocess.Popen(
                ["git", f"--git-dir={self.path}", *options, *arguments],
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment | ({} if remote else _ISOLATED) | (variables or {}),
            ) as process:
                assert process.stdout
                timer = threading.Timer(_MOST_SECONDS, process.kill)
                timer.start()
                try:
                    if len(output := process.stdout.read(most + 1)) > most:
                        raise InputError(f"git {arguments[0]} lists over {most >> 20} MiB")
                    process.wait()
                finally:
                    timer.cancel()
                    process.kill()
            if process.returncode:
                errors.seek(0)
                lines = errors.read(2**16).decode(errors="replace").splitlines()
                causes = [line for line in lines if line.startswith(("fatal:", "error:", " !"))]
                cause = [*causes, *lines, f"it was killed, or took over {_MOST_SECONDS} s"][0]
                raise SavescumError(f"git {arguments[0]} failed: {cause.strip():.300}")
        return output

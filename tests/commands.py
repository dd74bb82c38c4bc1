"""Run a command of savescum's in this process."""

import pytest

from savescum.cli import main


def status_of(*arguments):
    with pytest.raises(SystemExit) as caught:
        main(list(map(str, arguments)))
    return int(caught.value.code or 0)


def savescum(capsys, *arguments):
    """The exit code, output and error output of a command."""
    return status_of(*arguments), *capsys.readouterr()

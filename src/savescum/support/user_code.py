"""Run a Python file that the user names, and tell its errors in one line."""

import contextlib
import sys
import traceback
import types
from typing import Any

from savescum.errors import InputError


def run_module(path: str, source: bytes) -> dict[str, Any]:
    """The names that the file defines."""
    module = types.ModuleType(f"savescum_user_{len(sys.modules)}")
    module.__file__ = path
    # dataclasses looks a class's module up by name.
    sys.modules[module.__name__] = module
    try:
        # A `print` must not end up among JSON lines or MCP's messages.
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(describe_error(path, error)) from None
    return vars(module)


def describe_error(path: str, error: BaseException) -> str:
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == path]
    if isinstance(error, SyntaxError):
        lines, text = [error.lineno], error.msg
    else:
        text = str(error)
    where = f"{path}, line {lines[-1]}" if lines and lines[-1] else path
    return f"{where}: {type(error).__name__}: {text:.200}"

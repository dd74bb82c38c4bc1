"""Plant a fault in the real game, by sending its calls of one function to a few lines of C."""

import contextlib
import ctypes
import subprocess

from savescum.engine import _native, library


@contextlib.contextmanager
def planted(name, source, folder):
    """`source` defines `planted`, and may call the game's own function through `real`."""
    built = folder / f"{name}.so"
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", built]
    subprocess.run(command, input=source, text=True, check=True)
    fault = ctypes.CDLL(str(built))
    library.load()
    real = _native.redirect(name, ctypes.cast(fault.planted, ctypes.c_void_p).value)
    try:
        ctypes.c_void_p.in_dll(fault, "real").value = real
        yield
    finally:
        _native.redirect(name, real)

"""Build the native parts; everything else is declared in pyproject.toml."""

import os
import platform
import sys
from pathlib import Path

from setuptools import Extension, setup

if (sys.platform, platform.machine()) != ("linux", "x86_64"):
    sys.exit(
        f"savescum needs x86-64 Linux, not {platform.machine()} {sys.platform}: "
        "other builds of nle play different games"
    )

FLAGS = ["-std=gnu11", "-O2", "-fvisibility=hidden", "-Wall", "-Wextra"]
if os.environ.get("SAVESCUM_WERROR"):
    FLAGS.append("-Werror")


def extension(name: str, folder: str) -> Extension:
    return Extension(
        name,
        sources=sorted(map(str, Path(folder).rglob("*.c"))),
        depends=sorted(map(str, Path(folder).rglob("*.h"))),
        include_dirs=[folder],
        define_macros=[
            ("_GNU_SOURCE", "1"),
            ("Py_LIMITED_API", "0x030B0000"),
            ("PY_SSIZE_T_CLEAN", "1"),
        ],
        extra_compile_args=FLAGS,
        libraries=["dl", "m", "rt", "pthread"],
        py_limited_api=True,
    )


setup(
    ext_modules=[
        extension("savescum.engine._native", "native/engine"),
        extension("savescum.runs.check._outside", "native/plain"),
        extension("savescum.harness.backends._repeatable", "native/binary"),
        extension("savescum.binary._preload", "native/preload"),
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

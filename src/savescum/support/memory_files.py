"""Files that live in memory."""

import ctypes

from savescum.support.scratch import no_scratch

_MFD_CLOEXEC = 1


def create_memory_file(name: str) -> int:
    """`os.memfd_create`, which a Python built for an old glibc lacks, as conda's may."""
    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(name.encode(), _MFD_CLOEXEC)
    if descriptor < 0:
        raise no_scratch(ctypes.get_errno(), "memory")
    return descriptor

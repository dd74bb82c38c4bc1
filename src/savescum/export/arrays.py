"""NumPy archives. `numpy.savez` wants whole arrays in memory, so each is streamed in instead."""

import itertools
import zipfile
from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike

from savescum.export.job import Job
from savescum.export.labels import intent_names

FORMAT = 1


def store(
    archive: zipfile.ZipFile,
    name: str,
    dtype: DTypeLike,
    shape: tuple[int, ...],
    pieces: Iterable[bytes | bytearray],
) -> None:
    # A bare ZipInfo has a fixed date, so one run always gives the same file.
    member = zipfile.ZipInfo(f"{name}.npy")
    member.compress_type = zipfile.ZIP_DEFLATED
    with archive.open(member, "w", force_zip64=True) as stream:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(stream, header)
        stream.writelines(pieces)


def store_labels(archive: zipfile.ZipFile, job: Job, shown: bytes) -> None:
    """With the version, which comes first in every archive."""
    store(archive, "format", np.int32, (), [np.int32(FORMAT).tobytes()])
    names = np.array(intent_names())
    store(archive, "intent_names", names.dtype, names.shape, [names.tobytes()])
    for name, dtype, each in zip(job.labels._fields, (np.uint8, np.bool_), job.labels, strict=True):
        kept = bytes(itertools.compress(each, shown))
        store(archive, name, dtype, (len(kept),), [kept])

/* The live game's hidden state in full, for traces (docs/trace.md). */
#pragma once

#include <Python.h>

#include "instance/instance.h"

/* Bytes for each part. Most are records of 64-bit numbers: an id, then the part's fields. The
 * parts that have no fields are maps, with one byte a square, row by row. A game that has stopped
 * has freed or broken its lists, so only the parts that need none are there.
 * The lists of a fenced game lie outside the arena, and read as empty. */
PyObject *view_dump(struct instance *game);

/* The names of each part's fields. */
PyObject *view_dump_fields(void);

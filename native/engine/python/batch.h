/* A Batch plays many Seats in one call, on several threads and without the GIL. */
#pragma once

#include <Python.h>

/* What is to be done with one game, if not to step it with a key. */
enum order { LEAVE = -1, SHOW = -2, OPEN = -3 };

int batch_add_type(PyObject *module);

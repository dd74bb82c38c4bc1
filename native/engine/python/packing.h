/* The functions of _native that make the snapshots of Seats small, and give them a first one. */
#pragma once

#include <Python.h>

extern PyMethodDef packing_functions[];

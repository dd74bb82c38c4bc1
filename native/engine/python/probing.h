/* The functions of savescum.engine._native that reach the probes and the game's code. */
#pragma once

#include <Python.h>

extern PyMethodDef probing_functions[];

#include "python/packing.h"

#include <stdlib.h>

#include "instance/delta.h"
#include "instance/files.h"
#include "python/seat.h"

static PyObject *blank(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *nhdat;
    Py_ssize_t size;
    struct instance *home = home_instance();
    if (!home || !PyArg_ParseTuple(arguments, "y#", &nhdat, &size))
        return NULL;
    vacate(home);
    snapshot_restore_blank(home);
    if (size) {
        snapshot_touch(home);
        file_install(home, "nhdat", nhdat, size);
    }
    return capture(home, Py_NewRef(Py_None));
}

static PyObject *pack(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *base, *changed;
    struct instance *home = home_instance();
    if (!home || !PyArg_ParseTuple(arguments, "OO", &base, &changed) ||
        !as_snapshot_of(home, base) || !as_snapshot_of(home, changed))
        return NULL;
    struct log delta = {0};
    PyObject *bytes =
        delta_write(home, ((Snapshot *)base)->state, ((Snapshot *)changed)->state, &delta)
            ? PyBytes_FromStringAndSize(delta.bytes, delta.size)
            : PyErr_NoMemory();
    free(delta.bytes);
    return bytes;
}

static PyObject *unpack(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *base, *deltas, *trail;
    struct instance *home = home_instance();
    if (!home || !PyArg_ParseTuple(arguments, "OO!O", &base, &PyList_Type, &deltas, &trail) ||
        !as_snapshot_of(home, base) || !enter(base))
        return NULL;
    for (Py_ssize_t i = 0; i < PyList_Size(deltas); i++) {
        char *bytes;
        Py_ssize_t size;
        if (PyBytes_AsStringAndSize(PyList_GetItem(deltas, i), &bytes, &size))
            return NULL;
        delta_apply(home, bytes, size);
    }
    return capture(home, Py_NewRef(trail));
}

PyMethodDef packing_functions[] = {
    {"blank", blank, METH_VARARGS, NULL},
    {"pack", pack, METH_VARARGS, NULL},
    {"unpack", unpack, METH_VARARGS, NULL},
    {0},
};

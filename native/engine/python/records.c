#include "python/records.h"

#include <string.h>

PyObject *numbers(const long *values, size_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLong(values[i]);
        if (!number || PyTuple_SetItem(tuple, i, number))
            Py_CLEAR(tuple);
    }
    return tuple;
}

void append(PyObject **list, PyObject *item)
{
    if (*list && (!item || PyList_Append(*list, item)))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *text(const char *string)
{
    return PyUnicode_DecodeLatin1(string ? string : "", string ? strlen(string) : 0, NULL);
}

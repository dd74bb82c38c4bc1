/* Build the plain tuples, lists and strings that cross to Python. */
#pragma once

#include <Python.h>

#define NUMBERS(...) numbers((long[]){__VA_ARGS__}, sizeof((long[]){__VA_ARGS__}) / sizeof(long))

PyObject *numbers(const long *values, size_t count);

/* Takes over `item`. On an error `*list` becomes NULL, and stays so. */
void append(PyObject **list, PyObject *item);

PyObject *text(const char *string);

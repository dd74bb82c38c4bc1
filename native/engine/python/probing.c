#include "python/probing.h"

#include "hooks/breakpoints.h"
#include "hooks/probes.h"
#include "python/objects.h"
#include "python/records.h"

static PyObject *probe(PyObject *module, PyObject *arguments)
{
    (void)module;
    int probes;
    if (!PyArg_ParseTuple(arguments, "i", &probes))
        return NULL;
    struct instance *game = loaded_instance();
    if (!game)
        return NULL;
    int before = game->probes->on;
    probes_set(game, probes);
    return PyLong_FromLong(before);
}

static PyObject *take_messages(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    struct log *log = &main_instance->probes->messages;
    PyObject *messages = PyList_New(0);
    for (size_t at = 0; at < log->size; at += strlen(log->bytes + at) + 1)
        append(&messages, text(log->bytes + at));
    log->size = 0;
    return messages;
}

static PyObject *take_draws(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    struct log *log = &main_instance->probes->draws;
    PyObject *draws = PyList_New(0);
    for (size_t at = 0; at < log->size; at += sizeof(struct draw)) {
        struct draw draw = *(struct draw *)(log->bytes + at);
        long arguments[] = {draw.arguments[0], draw.arguments[1]};
        if (draw.function)
            append(&draws, Py_BuildValue("sNiI", draw.function,
                                         numbers(arguments, draw.argument_count), draw.result,
                                         draw.caller));
    }
    log->size = 0;
    return draws;
}

static PyObject *offsets(const uint32_t *first, size_t count)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < count; i++)
        append(&list, PyLong_FromLong(first[i]));
    return list;
}

static PyObject *take_alarms(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    struct log *log = &main_instance->probes->alarms;
    PyObject *alarms = PyList_New(0);
    for (size_t at = 0; at < log->size; at += sizeof(struct alarm)) {
        struct alarm it = *(struct alarm *)(log->bytes + at);
        append(&alarms, Py_BuildValue("NNNlNNN", text(it.kind), text(it.format), text(it.text),
                                      it.pressed, PyBool_FromLong(it.from_sanity_check),
                                      offsets(it.stack.frames, it.stack.depth),
                                      offsets(it.freed_by.frames, it.freed_by.depth)));
    }
    log->size = 0;
    return alarms;
}

static PyObject *check_sanity(PyObject *module, PyObject *snapshot)
{
    (void)module;
    struct instance *game = enter(snapshot);
    if (!game)
        return NULL;
    if (!(game->probes->on & PROBE_ALARMS))
        return PyErr_Format(PyExc_RuntimeError, "sanity checks need the alarm probe");
    if (game->world.outcome == PLAYING)
        probes_check_sanity(game);
    Py_RETURN_NONE;
}

static PyObject *functions(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    struct instance *game = loaded_instance();
    PyObject *list = game ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < code_function_count(&game->nh); i++)
        append(&list, Py_BuildValue("Iz", code_function_start(&game->nh, i),
                                    code_function_name(&game->nh, i)));
    return list;
}

static PyObject *static_names(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    static const struct {
        uint32_t start;
        const char *name;
    } NAMES[] = {
#include "nle_build/static_names.h"
    };
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < COUNT(NAMES); i++)
        append(&list, Py_BuildValue("Is", NAMES[i].start, NAMES[i].name));
    return list;
}

static PyObject *plant(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *places;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &places, &size))
        return NULL;
    struct instance *game = loaded_instance();
    if (!game)
        return NULL;
    return breakpoints_plant(game, (const uint32_t *)places, size / sizeof(uint32_t))
               ? Py_NewRef(Py_None)
               : PyErr_SetFromErrno(PyExc_OSError);
}

static PyObject *take_reached(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    size_t count;
    const uint32_t *reached = breakpoints_take_reached(main_instance, &count);
    return offsets(reached, count);
}

static PyObject *redirect(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *name;
    unsigned long long address;
    if (!PyArg_ParseTuple(arguments, "sK", &name, &address))
        return NULL;
    struct instance *game = loaded_instance();
    if (!game)
        return NULL;
    void *before = library_redirect(&game->nh, name, (void *)address);
    return before ? PyLong_FromVoidPtr(before)
                  : PyErr_Format(PyExc_ValueError, "the game makes no call to %s", name);
}

PyMethodDef probing_functions[] = {
    {"probe", probe, METH_VARARGS, NULL},
    {"take_messages", take_messages, METH_NOARGS, NULL},
    {"take_draws", take_draws, METH_NOARGS, NULL},
    {"take_alarms", take_alarms, METH_NOARGS, NULL},
    {"check_sanity", check_sanity, METH_O, NULL},
    {"functions", functions, METH_NOARGS, NULL},
    {"static_names", static_names, METH_NOARGS, NULL},
    {"plant", plant, METH_VARARGS, NULL},
    {"take_reached", take_reached, METH_NOARGS, NULL},
    {"redirect", redirect, METH_VARARGS, NULL},
    {0},
};

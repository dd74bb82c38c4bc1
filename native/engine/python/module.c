/* savescum.engine._native. Its functions are described in _native.pyi. */
#include "instance/files.h"
#include "nle_build/identity.h"
#include "play/gauges.h"
#include "play/load.h"
#include "play/listen.h"
#include "play/paths.h"
#include "play/play.h"
#include "play/retry.h"
#include "python/batch.h"
#include "python/dump.h"
#include "python/objects.h"
#include "python/packing.h"
#include "python/probing.h"
#include "python/seat.h"
#include "python/views.h"

static PyObject *load(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path, *data;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "yy#", &path, &data, &size))
        return NULL;
    if (main_instance->snapshots)
        Py_RETURN_NONE;
    const char *problem = instance_load(main_instance, path, data, size);
    return problem ? PyErr_Format(PyExc_OSError, "%s", problem) : Py_NewRef(Py_None);
}

static PyObject *start(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct setup setup = {0};
    unsigned long long seed;
    int mode, drawn, described, fenced, picks;
    PyObject *root;
    if (!PyArg_ParseTuple(arguments, "OyKlipppp", &root, &setup.options, &seed, &setup.clock, &mode,
                          &drawn, &described, &picks, &fenced))
        return NULL;
    struct instance *game = loaded_instance();
    if (!game)
        return NULL;
    setup.seed = seed, setup.mode = mode, setup.drawn = drawn, setup.described = described;
    setup.fenced = fenced, setup.picks = picks;
    vacate(game);
    snapshot_restore_blank(game);
    return play_start(game, &setup) ? capture(game, Py_NewRef(root)) : Py_NewRef(Py_None);
}

static PyObject *set_hang_seconds(PyObject *module, PyObject *seconds)
{
    (void)module;
    main_instance->hang_seconds = PyFloat_AsDouble(seconds);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *names(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    struct instance *game = loaded_instance();
    return game ? view_names(game) : NULL;
}

static PyObject *commands(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    struct instance *game = loaded_instance();
    return game ? view_commands(game) : NULL;
}

static PyObject *dump_fields(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return view_dump_fields();
}

static PyObject *trail(PyObject *module, PyObject *arguments)
{
    (void)module;
    Snapshot *snapshot;
    return PyArg_ParseTuple(arguments, "O!", SnapshotType, &snapshot) ? Py_NewRef(snapshot->trail)
                                                                     : NULL;
}

/* A collection could run Python code that plays another game while this one is being read. */
#define READING(snapshot, expression)                                                            \
    (void)module;                                                                                \
    struct instance *game = enter(snapshot);                                                     \
    if (!game)                                                                                   \
        return NULL;                                                                             \
    int collecting = PyGC_Disable();                                                             \
    PyObject *result = expression;                                                               \
    if (collecting)                                                                              \
        PyGC_Enable();                                                                           \
    return result

#define WHOLE_VIEWS(X)                                                                           \
    X(status) X(screen) X(hero) X(inventory) X(floor) X(monsters) X(traps) X(level) X(dungeon)   \
    X(appearances) X(form) X(character) X(dump)
#define NARROW_VIEWS(X)                                                                          \
    X(tile) X(monster_on) X(monster_of_species) X(pile_on) X(inventory_of_kind)                  \
    X(floor_of_kind) X(carrier_of_type)

#define DEFINE_WHOLE(name)                                                                       \
    static PyObject *read_##name(PyObject *module, PyObject *snapshot)                           \
    {                                                                                            \
        READING(snapshot, view_##name(game));                                                    \
    }
#define DEFINE_NARROW(name)                                                                      \
    static PyObject *read_##name(PyObject *module, PyObject *arguments)                          \
    {                                                                                            \
        PyObject *snapshot;                                                                      \
        long which;                                                                              \
        if (!PyArg_ParseTuple(arguments, "Ol", &snapshot, &which))                               \
            return NULL;                                                                         \
        READING(snapshot, view_##name(game, which));                                             \
    }
WHOLE_VIEWS(DEFINE_WHOLE)
NARROW_VIEWS(DEFINE_NARROW)

static bool is_gauge(int gauge)
{
    if ((size_t)gauge >= GAUGE_COUNT)
        PyErr_Format(PyExc_ValueError, "there is no gauge %d", gauge);
    return (size_t)gauge < GAUGE_COUNT;
}

static PyObject *read_gauge(PyObject *module, PyObject *arguments)
{
    PyObject *snapshot;
    int gauge;
    long argument;
    if (!PyArg_ParseTuple(arguments, "Oil", &snapshot, &gauge, &argument) || !is_gauge(gauge))
        return NULL;
    READING(snapshot, PyLong_FromLong(GAUGES[gauge].read(game, argument)));
}

static PyObject *read_file(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *snapshot;
    const char *name;
    size_t size;
    if (!PyArg_ParseTuple(arguments, "Os", &snapshot, &name))
        return NULL;
    struct instance *game = enter(snapshot);
    if (!game)
        return NULL;
    const char *contents = file_contents(game, name, &size);
    return PyBytes_FromStringAndSize(contents, size);
}

static bool count_of(PyObject *tuple, size_t *count, size_t most)
{
    Py_ssize_t size = PyTuple_Size(tuple);
    if (size > (Py_ssize_t)most)
        PyErr_Format(PyExc_ValueError, "at most %zu steps or clauses fit in one list", most);
    *count = size;
    return !PyErr_Occurred();
}

static int parse_steps(PyObject *tuple, struct steps *steps)
{
    bool sound = count_of(tuple, &steps->count, MOST_STEPS);
    for (size_t i = 0; sound && i < steps->count; i++) {
        struct step *step = &steps->at[i];
        sound = PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "iy#y#p", &step->prompt,
                                 &step->question.bytes, &step->question.size, &step->keys.bytes,
                                 &step->keys.size, &step->optional);
    }
    return sound;
}

static int parse_clauses(PyObject *tuple, struct clauses *clauses)
{
    bool sound = count_of(tuple, &clauses->count, MOST_CLAUSES);
    for (size_t i = 0; sound && i < clauses->count; i++) {
        struct clause *clause = &clauses->at[i];
        sound = PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "illl", &clause->gauge,
                                 &clause->argument, &clause->least, &clause->most) &&
                is_gauge(clause->gauge);
    }
    return sound;
}

static int parse_drops(PyObject *tuple, struct drops *drops)
{
    bool sound = count_of(tuple, &drops->count, MOST_DROPS);
    for (size_t i = 0; sound && i < drops->count; i++) {
        struct drop *drop = &drops->at[i];
        sound = PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "lllll", &drop->kind,
                                 &drop->class_start, &drop->class_stop, &drop->type_start,
                                 &drop->type_stop);
    }
    return sound;
}

static PyObject *run_retry(PyObject *module, PyObject *arguments)
{
    (void)module;
    static struct result result; /* too large for a thread's stack */
    struct attempt it;
    Snapshot *from;
    if (!PyArg_ParseTuple(arguments, "O!O&O&O&pO&O&l(y#p)lllO&(lld)", SnapshotType, &from,
                          parse_steps, &it.script, parse_steps, &it.asides, parse_clauses,
                          &it.early, &it.watching, parse_clauses, &it.accept, parse_clauses,
                          &it.prefer, &it.picky_tries, &it.reroll.bytes, &it.reroll.size,
                          &it.numbered, &it.first_roll, &it.tries, &it.lucky_draw, parse_drops,
                          &it.drops, &it.hit_points, &it.floor, &it.slack))
        return NULL;
    if (!it.script.count || it.reroll.size > 8)
        return PyErr_Format(PyExc_ValueError,
                            "a script needs an end, and a re-roll at most 8 keys");
    vacate(from->game);
    retry(from->game, from->state, &it, &result);
    int collecting = PyGC_Disable();
    PyObject *reached = result.accepted
                            ? capture(from->game, Py_BuildValue("Oy#", from->trail, result.keys,
                                                                (Py_ssize_t)result.key_count))
                            : Py_NewRef(Py_None);
    PyObject *report = Py_BuildValue("Nllli", reached, result.next_roll, result.tries,
                                     result.keys_tried, result.objection);
    if (collecting)
        PyGC_Enable();
    return report;
}

static PyObject *run_long_shot(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct long_shot it;
    Snapshot *from;
    if (!PyArg_ParseTuple(arguments, "O!y#ypy#pll", SnapshotType, &from, &it.keys.bytes,
                          &it.keys.size, &it.openings, &it.wanted, &it.reroll.bytes,
                          &it.reroll.size, &it.numbered, &it.first_roll, &it.tries))
        return NULL;
    if (!it.keys.size || it.reroll.size > 8)
        return PyErr_Format(PyExc_ValueError, "a long shot needs keys, and a re-roll at most 8");
    vacate(from->game);
    long rolls_typed, misses = count_misses(from->game, from->state, &it, &rolls_typed);
    int collecting = PyGC_Disable();
    PyObject *reroll = PyBytes_FromStringAndSize(it.reroll.bytes, it.reroll.size);
    PyObject *keys = reroll ? PySequence_Repeat(reroll, rolls_typed) : NULL;
    PyObject *reached = capture(from->game, Py_BuildValue("ON", from->trail, keys));
    PyObject *report = Py_BuildValue("llN", misses, rolls_typed, reached);
    Py_XDECREF(reroll);
    if (collecting)
        PyGC_Enable();
    return report;
}

static PyObject *path_to(const struct library *nh, const char *costs, const bool *goals)
{
    int path[SQUARES], cost,
        length = find_path(nh, (const struct costs *)costs, goals, path, &cost);
    if (length < 0)
        Py_RETURN_NONE;
    PyObject *squares = PyTuple_New(length);
    for (int i = 0; squares && i < length; i++)
        PyTuple_SetItem(squares, i, PyLong_FromLong(path[i]));
    return Py_BuildValue("iN", cost, squares);
}

static PyObject *read_path(PyObject *module, PyObject *arguments)
{
    PyObject *snapshot, *squares;
    const char *costs;
    Py_ssize_t size;
    bool goals[SQUARES] = {0};
    if (!PyArg_ParseTuple(arguments, "Oy#O!", &snapshot, &costs, &size, &PyTuple_Type, &squares))
        return NULL;
    if (size != sizeof(struct costs))
        return PyErr_Format(PyExc_ValueError, "costs must be %zu bytes", sizeof(struct costs));
    for (Py_ssize_t i = 0; i < PyTuple_Size(squares); i++) {
        size_t square = PyLong_AsLong(PyTuple_GetItem(squares, i));
        if (square < SQUARES)
            goals[square] = true;
    }
    if (PyErr_Occurred())
        return NULL;
    READING(snapshot,
            game->world.outcome == PLAYING ? path_to(&game->nh, costs, goals) : Py_NewRef(Py_None));
}

static PyMethodDef functions[] = {
    {"load", load, METH_VARARGS, NULL},
    {"start", start, METH_VARARGS, NULL},
    {"set_hang_seconds", set_hang_seconds, METH_O, NULL},
    {"names", names, METH_NOARGS, NULL},
    {"commands", commands, METH_NOARGS, NULL},
    {"dump_fields", dump_fields, METH_NOARGS, NULL},
    {"trail", trail, METH_VARARGS, NULL},
    {"gauge", read_gauge, METH_VARARGS, NULL},
    {"file", read_file, METH_VARARGS, NULL},
    {"retry", run_retry, METH_VARARGS, NULL},
    {"count_misses", run_long_shot, METH_VARARGS, NULL},
    {"path", read_path, METH_VARARGS, NULL},
#define LIST_WHOLE(name) {#name, read_##name, METH_O, NULL},
#define LIST_NARROW(name) {#name, read_##name, METH_VARARGS, NULL},
    WHOLE_VIEWS(LIST_WHOLE) NARROW_VIEWS(LIST_NARROW){0},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "savescum.engine._native",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void)
{
    if (!main_instance && !(main_instance = instance_new()))
        return PyErr_NoMemory();
    PyObject *module = PyModule_Create(&definition), *gauges = PyTuple_New(GAUGE_COUNT);
    for (size_t i = 0; gauges && i < GAUGE_COUNT; i++)
        PyTuple_SetItem(gauges, i, PyUnicode_FromString(GAUGES[i].name));
    PyObject *build = Py_BuildValue("ssiis", BUILD_NAME, BUILD_REQUIREMENT, BUILD_CODE_START,
                                    BUILD_CODE_START + BUILD_CODE_SIZE, BUILD_CODE_SHA256);
    if (module && (objects_add_types(module) || seat_add_type(module) || batch_add_type(module) ||
                   PyModule_AddFunctions(module, probing_functions) ||
                   PyModule_AddFunctions(module, packing_functions) ||
                   PyModule_AddObjectRef(module, "GAUGES", gauges) ||
                   PyModule_AddObjectRef(module, "BUILD", build)))
        Py_CLEAR(module);
    Py_XDECREF(gauges);
    Py_XDECREF(build);
    return module;
}

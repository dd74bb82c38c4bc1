#include "python/seat.h"

#include <stdlib.h>

#include "hooks/random.h"
#include "play/load.h"
#include "python/records.h"

PyTypeObject *SeatType;

/* Windows last as long as the process, and those of dead Seats are used again. */
static struct instance *home, *vacant;
static Py_ssize_t settled_count;

struct instance *home_instance(void)
{
    if (!home && loaded_instance()) {
        vacate(main_instance);
        if (!(home = instance_copy(main_instance, NULL)))
            PyErr_SetFromErrno(PyExc_OSError);
    }
    return home;
}

static PyObject *seat_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)arguments, (void)keywords;
    Seat *self = home_instance() ? (Seat *)PyType_GenericAlloc(type, 0) : NULL;
    if (self) {
        self->machine.game = home;
        self->machine.state = snapshot_retain(snapshot_blank(home));
        self->machine.trail = Py_NewRef(Py_None);
    }
    return (PyObject *)self;
}

static void seat_destroy(Seat *self)
{
    struct instance *game = self->machine.game;
    if (game->tape == &self->tape)
        game->tape = NULL;
    if (game != home) {
        snapshot_restore_blank(game);
        game->playing = NULL, game->next_vacant = vacant;
        vacant = game, self->machine.game = home;
        settled_count--;
    }
    free(self->keys.bytes), free(self->tape.output.bytes), free(self->tape.marks.bytes);
    Py_XDECREF(self->arguments);
    machine_destroy(&self->machine);
}

struct instance *seat_resume(Seat *self)
{
    struct instance *game = machine_resume(&self->machine);
    game->hang_seconds = main_instance->hang_seconds;
    game->tape = self->is_taping ? &self->tape : NULL;
    if (self->starts) {
        self->starts = false;
        self->was_refused = !play_start(game, &self->setup);
    }
    return game;
}

static bool is_free(Seat *self)
{
    if (self->busy)
        PyErr_SetString(PyExc_RuntimeError, "another thread is stepping this environment");
    return !self->busy;
}

/* Returns NULL, with an error set, unless there is a game to be had. */
static struct instance *live_game(Seat *self)
{
    struct instance *game = is_free(self) ? seat_resume(self) : NULL;
    if (game && (self->was_refused || !game->world.observed)) {
        PyErr_SetString(PyExc_RuntimeError, "there is no episode yet: call reset() first");
        return NULL;
    }
    return game;
}

/* Allocating can run Python code that plays another game, so this comes before resuming. */
static bool add_to_trail(Seat *self, PyObject *event)
{
    PyObject *trail = event ? PyTuple_Pack(2, self->machine.trail, event) : NULL;
    if (trail)
        machine_set_trail(&self->machine, trail);
    return trail;
}

static bool move_keys_to_trail(Seat *self)
{
    if (!is_free(self) || !self->keys.size)
        return !self->busy;
    PyObject *keys = PyBytes_FromStringAndSize(self->keys.bytes, self->keys.size);
    bool moved = add_to_trail(self, keys);
    Py_XDECREF(keys);
    self->keys.size *= !moved;
    return moved;
}

static PyObject *seat_settle(Seat *self, PyObject *arguments)
{
    Py_ssize_t most;
    if (!PyArg_ParseTuple(arguments, "n", &most) || !is_free(self))
        return NULL;
    if (self->machine.game != home || settled_count >= most)
        return PyBool_FromLong(self->machine.game != home);
    struct instance *game = vacant ? vacant : instance_copy(main_instance, home);
    if (game) {
        vacate(home);
        home->tape = NULL;
        vacant = game->next_vacant, self->machine.game = game;
        settled_count++;
    }
    return PyBool_FromLong(game != NULL);
}

static bool go_to(Seat *self, PyObject *object, PyObject *trail)
{
    Snapshot *snapshot = is_free(self) ? as_snapshot_of(home, object) : NULL;
    if (snapshot) {
        machine_go_to(&self->machine, snapshot->state, trail ? trail : snapshot->trail);
        self->keys.size = 0;
        self->starts = self->was_refused = self->is_taping = false;
    }
    return snapshot;
}

static PyObject *seat_restore(Seat *self, PyObject *snapshot)
{
    return go_to(self, snapshot, NULL) ? Py_NewRef(Py_None) : NULL;
}

static int parse_observing(PyObject *tuple, struct observing *observing)
{
    const char *offsets;
    Py_ssize_t size, offsets_size;
    int descriptions, fresh_score;
    if (!PyArg_ParseTuple(tuple, "ny#pp", &size, &offsets, &offsets_size, &descriptions,
                          &fresh_score))
        return false;
    if (offsets_size != sizeof observing->offsets || (size_t)size > 1 << 20) {
        PyErr_SetString(PyExc_ValueError, "not a layout of observations");
        return false;
    }
    observing->size = size, observing->descriptions = descriptions;
    observing->fresh_score = fresh_score;
    memcpy(observing->offsets, offsets, offsets_size);
    return true;
}

static int parse_variant(PyObject *tuple, struct variant *it)
{
    return PyArg_ParseTuple(tuple, "pKppKpy", &it->spawn_monsters, &it->display_seed,
                            &it->reseeding, &it->has_level_seed, &it->level_seed,
                            &it->fix_moon_phase, &it->wizkit);
}

static PyObject *seat_begin(Seat *self, PyObject *arguments)
{
    struct setup setup = {.variant = &self->variant};
    struct variant variant;
    unsigned long long seed;
    int mode, drawn, described, picks, taped;
    PyObject *blank, *root;
    if (!PyArg_ParseTuple(arguments, "OOyKlipppO&O&p", &blank, &root, &setup.options, &seed,
                          &setup.clock, &mode, &drawn, &described, &picks, parse_observing,
                          &setup.observing, parse_variant, &variant, &taped) ||
        !go_to(self, blank, root))
        return NULL;
    setup.seed = seed, setup.mode = mode, setup.drawn = drawn, setup.described = described;
    setup.picks = picks;
    self->setup = setup, self->variant = variant, self->starts = true;
    self->is_taping = taped;
    self->tape.output.size = self->tape.marks.size = self->tape.overflowed = 0;
    PyObject *earlier = self->arguments;
    self->arguments = Py_NewRef(arguments);
    Py_XDECREF(earlier);
    Py_RETURN_NONE;
}

static PyObject *seat_was_refused(Seat *self, PyObject *unused)
{
    (void)unused;
    return is_free(self) && seat_resume(self) ? PyBool_FromLong(self->was_refused) : NULL;
}

static PyObject *seat_snapshot(Seat *self, PyObject *unused)
{
    (void)unused;
    if (!move_keys_to_trail(self) || (self->starts && !live_game(self)))
        return NULL;
    return machine_snapshot(&self->machine, NULL);
}

static PyObject *seat_press(Seat *self, PyObject *keys)
{
    char *bytes;
    Py_ssize_t count;
    struct instance *game = PyBytes_AsStringAndSize(keys, &bytes, &count) ? NULL : live_game(self);
    if (!game)
        return NULL;
    size_t pressed = play_keys(game, bytes, count);
    log_append(game, &self->keys, bytes, pressed);
    return PyLong_FromSize_t(pressed);
}

static PyObject *seat_reseed(Seat *self, PyObject *value)
{
    uint64_t luck = PyLong_AsUnsignedLongLong(value);
    if (PyErr_Occurred() || !move_keys_to_trail(self) || !add_to_trail(self, value) ||
        !live_game(self))
        return NULL;
    play_reseed(self->machine.game, luck);
    Py_RETURN_NONE;
}

static PyObject *seat_set_seeds(Seat *self, PyObject *seeds)
{
    unsigned long long core, display, levels;
    int reseeding;
    if (!PyArg_ParseTuple(seeds, "KKpK", &core, &display, &reseeding, &levels) ||
        !move_keys_to_trail(self) || !add_to_trail(self, seeds) || !live_game(self))
        return NULL;
    variant_set_seeds(self->machine.game, core, display, reseeding, levels);
    Py_RETURN_NONE;
}

static PyObject *seat_observe(Seat *self, PyObject *block)
{
    if (!PyByteArray_Check(block))
        return PyErr_Format(PyExc_TypeError, "observations go into a bytearray");
    struct instance *game = live_game(self);
    if (!game)
        return NULL;
    if ((size_t)PyByteArray_Size(block) != game->world.observed_size)
        return PyErr_Format(PyExc_ValueError, "this game was begun with other observations");
    memcpy(PyByteArray_AsString(block), game->world.observed, game->world.observed_size);
    return Py_BuildValue("OOl", game->world.outcome == PLAYING ? Py_False : Py_True,
                         obs_in_normal_game(game->world.observation) ? Py_True : Py_False,
                         obs_how_done(game->world.observation));
}

static PyObject *seat_describe(Seat *self, PyObject *array)
{
    Py_buffer out;
    if (PyObject_GetBuffer(array, &out, PyBUF_WRITABLE))
        return NULL;
    struct instance *game = live_game(self);
    if (game && game->world.keeps_descriptions && out.len == DESCRIBED_CELLS * DESCRIPTION_SIZE)
        observations_copy_descriptions(game, out.buf);
    else if (game)
        PyErr_SetString(PyExc_ValueError, "this game has no descriptions of that size");
    PyBuffer_Release(&out);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *seat_fault(Seat *self, PyObject *unused)
{
    (void)unused;
    struct instance *game = live_game(self);
    bool is_faulty = game && game->world.outcome != PLAYING && game->world.outcome != ENDED;
    return game ? text(is_faulty ? game->world.fault : "") : NULL;
}

static PyObject *seat_tape(Seat *self, PyObject *unused)
{
    (void)unused;
    const struct log *output = &self->tape.output, *marks = &self->tape.marks;
    if (!live_game(self))
        return NULL;
    if (!self->is_taping || self->tape.overflowed)
        Py_RETURN_NONE;
    return Py_BuildValue("NN", PyBytes_FromStringAndSize(output->bytes, output->size),
                         PyBytes_FromStringAndSize(marks->bytes, marks->size));
}

static PyMethodDef seat_methods[] = {
    {"settle", (PyCFunction)seat_settle, METH_VARARGS, NULL},
    {"begin", (PyCFunction)seat_begin, METH_VARARGS, NULL},
    {"was_refused", (PyCFunction)seat_was_refused, METH_NOARGS, NULL},
    {"restore", (PyCFunction)seat_restore, METH_O, NULL},
    {"snapshot", (PyCFunction)seat_snapshot, METH_NOARGS, NULL},
    {"press", (PyCFunction)seat_press, METH_O, NULL},
    {"reseed", (PyCFunction)seat_reseed, METH_O, NULL},
    {"set_seeds", (PyCFunction)seat_set_seeds, METH_VARARGS, NULL},
    {"observe", (PyCFunction)seat_observe, METH_O, NULL},
    {"describe", (PyCFunction)seat_describe, METH_O, NULL},
    {"fault", (PyCFunction)seat_fault, METH_NOARGS, NULL},
    {"tape", (PyCFunction)seat_tape, METH_NOARGS, NULL},
    {0},
};

static PyType_Spec seat_spec = {
    .name = "savescum.engine._native.Seat",
    .basicsize = sizeof(Seat),
    .flags = Py_TPFLAGS_DEFAULT,
    .slots = (PyType_Slot[]){
        {Py_tp_new, seat_new},
        {Py_tp_dealloc, seat_destroy},
        {Py_tp_methods, seat_methods},
        {0},
    },
};

int seat_add_type(PyObject *module)
{
    SeatType = (PyTypeObject *)PyType_FromSpec(&seat_spec);
    return SeatType ? PyModule_AddType(module, SeatType) : -1;
}

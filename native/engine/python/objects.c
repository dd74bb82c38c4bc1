#include "python/objects.h"

#include "hooks/prompts.h"
#include "hooks/random.h"
#include "instance/running.h"
#include "play/play.h"
#include "python/records.h"
#include "python/views.h"

/* For one call of `type` or `press_and_tell`. */
#define MOST_KEYS_TYPED 16384

PyTypeObject *SnapshotType;
struct instance *main_instance;

static void set_state(Machine *machine, struct snapshot *state)
{
    snapshot_release(machine->game, machine->state);
    machine->state = state;
}

void machine_set_trail(Machine *machine, PyObject *trail)
{
    PyObject *old = machine->trail;
    machine->trail = trail;
    Py_DECREF(old);
}

struct instance *loaded_instance(void)
{
    if (main_instance->snapshots)
        return running = main_instance;
    PyErr_SetString(PyExc_RuntimeError, "the game library is not loaded");
    return NULL;
}

void vacate(struct instance *game)
{
    running = game;
    if (game->playing)
        set_state(game->playing, snapshot_take(game));
    game->playing = NULL, game->tape = NULL;
}

/* What it has played since its `state` is lost. */
static void stop_playing(Machine *machine)
{
    if (machine->game->playing == machine)
        machine->game->playing = NULL;
}

static Snapshot *as_snapshot(PyObject *object)
{
    if (Py_TYPE(object) == SnapshotType)
        return (Snapshot *)object;
    PyErr_Format(PyExc_TypeError, "expected a savescum.Snapshot, not %R", Py_TYPE(object));
    return NULL;
}

Snapshot *as_snapshot_of(struct instance *game, PyObject *object)
{
    Snapshot *snapshot = as_snapshot(object);
    if (snapshot && snapshot->game != game->home)
        return (void *)PyErr_Format(PyExc_ValueError, "that is no snapshot of an environment");
    return snapshot;
}

struct instance *enter(PyObject *object)
{
    Snapshot *snapshot = as_snapshot(object);
    if (!snapshot)
        return NULL;
    vacate(snapshot->game);
    snapshot_restore(snapshot->game, snapshot->state);
    return snapshot->game;
}

/* Takes over `state` and `trail`. */
static PyObject *wrap(PyTypeObject *type, struct instance *game, struct snapshot *state,
                      PyObject *trail)
{
    Snapshot *wrapper = trail ? PyObject_New(Snapshot, type) : NULL;
    if (wrapper) {
        wrapper->game = game;
        wrapper->state = state;
        wrapper->trail = trail;
    } else {
        snapshot_release(game, state);
        Py_XDECREF(trail);
    }
    return (PyObject *)wrapper;
}

PyObject *capture(struct instance *game, PyObject *trail)
{
    return wrap(SnapshotType, game, snapshot_take(game), trail);
}

void machine_destroy(Snapshot *self)
{
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    stop_playing(self);
    snapshot_release(self->game, self->state);
    Py_DECREF(self->trail);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *machine_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    Snapshot *start;
    if (!PyArg_ParseTuple(arguments, "O!", SnapshotType, &start))
        return NULL;
    return wrap(type, start->game, snapshot_retain(start->state), Py_NewRef(start->trail));
}

struct instance *machine_resume(Machine *self)
{
    struct instance *game = running = self->game;
    if (game->playing != self) {
        vacate(game);
        snapshot_restore(game, self->state);
        game->playing = self;
    }
    return game;
}

static PyObject *machine_press(Machine *self, PyObject *keys)
{
    char *bytes;
    Py_ssize_t count;
    if (PyBytes_AsStringAndSize(keys, &bytes, &count))
        return NULL;
    /* Allocating can run Python code that plays another game, so it comes before resuming. */
    PyObject *trail = PyTuple_Pack(2, self->trail, keys);
    if (!trail)
        return NULL;
    struct instance *game = machine_resume(self);
    size_t pressed = play_keys(game, bytes, count);
    machine_set_trail(self, pressed ? Py_NewRef(trail) : Py_NewRef(self->trail));
    Py_DECREF(trail);
    return PyLong_FromSize_t(pressed);
}

static PyObject *machine_press_and_tell(Machine *self, PyObject *arguments)
{
    const char *keys, *question;
    Py_ssize_t count, pressed = 0;
    char prompts[MOST_KEYS_TYPED];
    if (!PyArg_ParseTuple(arguments, "y#y", &keys, &count, &question))
        return NULL;
    if (count > MOST_KEYS_TYPED)
        return PyErr_Format(PyExc_ValueError, "at most %d keys fit in one call", MOST_KEYS_TYPED);
    PyObject *trail = Py_BuildValue("Oy#", self->trail, keys, count);
    if (!trail)
        return NULL;
    struct instance *game = machine_resume(self);
    for (; pressed < count && game->world.outcome == PLAYING; pressed++) {
        bool is_asked = strncmp(current_question(game), question, strlen(question)) == 0;
        prompts[pressed] = current_prompt(game) | is_asked << 7;
        play_keys(game, keys + pressed, 1);
    }
    machine_set_trail(self, trail);
    return PyBytes_FromStringAndSize(prompts, pressed);
}

static PyObject *machine_type(Machine *self, PyObject *arguments)
{
    const char *keys;
    Py_ssize_t count;
    char dismissal = '\033', typed[MOST_KEYS_TYPED], choices[128];
    if (!PyArg_ParseTuple(arguments, "y#|c", &keys, &count, &dismissal))
        return NULL;
    int collecting = PyGC_Disable();
    struct instance *game = machine_resume(self);
    size_t pressed = play_past_more(game, keys, count, dismissal, typed, sizeof typed);
    current_choices(game, choices, sizeof choices);
    PyObject *trail = Py_BuildValue("Oy#", self->trail, typed, (Py_ssize_t)pressed);
    PyObject *prompt = trail ? Py_BuildValue("iNN", current_prompt(game),
                                             text(current_question(game)), text(choices))
                             : NULL;
    if (trail && pressed)
        machine_set_trail(self, Py_NewRef(trail));
    Py_XDECREF(trail);
    if (collecting)
        PyGC_Enable();
    return prompt;
}

static PyObject *machine_reseed(Machine *self, PyObject *value)
{
    uint64_t luck = PyLong_AsUnsignedLongLong(value);
    PyObject *trail = PyErr_Occurred() ? NULL : PyTuple_Pack(2, self->trail, value);
    if (!trail)
        return NULL;
    play_reseed(machine_resume(self), luck);
    machine_set_trail(self, trail);
    Py_RETURN_NONE;
}

static PyObject *machine_generator(Machine *self, PyObject *unused)
{
    (void)unused;
    return PyBytes_FromStringAndSize((const char *)random_core(machine_resume(self)),
                                     sizeof(struct generator));
}

static PyObject *machine_screen(Machine *self, PyObject *unused)
{
    (void)unused;
    return view_frame(machine_resume(self));
}

PyObject *machine_snapshot(Machine *self, PyObject *unused)
{
    (void)unused;
    if (self->game->playing == self)
        set_state(self, snapshot_take(self->game));
    return wrap(SnapshotType, self->game->home, snapshot_retain(self->state),
                Py_NewRef(self->trail));
}

void machine_go_to(Machine *self, struct snapshot *state, PyObject *trail)
{
    stop_playing(self);
    set_state(self, snapshot_retain(state));
    machine_set_trail(self, Py_NewRef(trail));
}

static PyObject *machine_restore(Machine *self, PyObject *object)
{
    Snapshot *snapshot = as_snapshot(object);
    if (!snapshot)
        return NULL;
    machine_go_to(self, snapshot->state, snapshot->trail);
    self->game = snapshot->game;
    Py_RETURN_NONE;
}

static PyMethodDef machine_methods[] = {
    {"press", (PyCFunction)machine_press, METH_O, NULL},
    {"press_and_tell", (PyCFunction)machine_press_and_tell, METH_VARARGS, NULL},
    {"type", (PyCFunction)machine_type, METH_VARARGS, NULL},
    {"reseed", (PyCFunction)machine_reseed, METH_O, NULL},
    {"generator", (PyCFunction)machine_generator, METH_NOARGS, NULL},
    {"screen", (PyCFunction)machine_screen, METH_NOARGS, NULL},
    {"snapshot", (PyCFunction)machine_snapshot, METH_NOARGS, NULL},
    {"restore", (PyCFunction)machine_restore, METH_O, NULL},
    {0},
};

static PyObject *snapshot_copy(PyObject *self, PyObject *unused)
{
    (void)unused;
    return Py_NewRef(self);
}

static PyMethodDef snapshot_methods[] = {
    {"__copy__", snapshot_copy, METH_NOARGS, NULL},
    {"__deepcopy__", snapshot_copy, METH_O, NULL},
    {0},
};

static PyType_Spec snapshot_spec = {
    .name = "savescum.Snapshot",
    .basicsize = sizeof(Snapshot),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){
        {Py_tp_doc, "One moment of a game, for Game.restore. It lives in this process only."},
        {Py_tp_dealloc, machine_destroy},
        {Py_tp_methods, snapshot_methods},
        {0},
    },
};

static PyType_Spec machine_spec = {
    .name = "savescum.engine._native.Machine",
    .basicsize = sizeof(Machine),
    .flags = Py_TPFLAGS_DEFAULT,
    .slots = (PyType_Slot[]){
        {Py_tp_new, machine_new},
        {Py_tp_dealloc, machine_destroy},
        {Py_tp_methods, machine_methods},
        {0},
    },
};

int objects_add_types(PyObject *module)
{
    SnapshotType = (PyTypeObject *)PyType_FromSpec(&snapshot_spec);
    PyObject *machines = PyType_FromSpec(&machine_spec);
    int failed = !SnapshotType || !machines || PyModule_AddType(module, SnapshotType) ||
                 PyModule_AddType(module, (PyTypeObject *)machines);
    Py_XDECREF(machines);
    return -failed;
}

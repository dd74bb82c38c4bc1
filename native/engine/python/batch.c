#include "python/batch.h"

#include <stdlib.h>

#include "instance/guard.h"
#include "play/crew.h"
#include "play/episode.h"
#include "python/seat.h"

/* The arrays of one call, each with a row for every game. Those of the observations follow. */
enum { ORDERS, COUNTERS, REWARDS, TERMINATED, TRUNCATED, STATUSES, ASCENDED, FIRST_OBSERVATION };
#define MOST_ARRAYS (FIRST_OBSERVATION + OBSERVATION_KINDS)
#define DESCRIPTIONS_OFFSET -1

typedef struct {
    PyObject_HEAD
    PyObject *tuple; /* of the Seats */
    Py_ssize_t count, array_count;
    struct crew *crew;
    struct rules rules;
    Py_ssize_t block_size, offsets[MOST_ARRAYS], row_sizes[MOST_ARRAYS];
    Py_buffer arrays[MOST_ARRAYS];
    struct task {
        Seat *seat;
        Py_ssize_t row;
        bool failed;
    } *tasks;
    bool busy;
} Batch;

static void *row_of(const Batch *self, int array, Py_ssize_t row)
{
    return (char *)self->arrays[array].buf + row * self->row_sizes[array];
}

static void show(const Batch *self, struct instance *game, Py_ssize_t row)
{
    for (int i = FIRST_OBSERVATION; i < self->array_count; i++)
        if (self->offsets[i] != DESCRIPTIONS_OFFSET)
            memcpy(row_of(self, i, row), game->world.observed + self->offsets[i],
                   self->row_sizes[i]);
        else if (game->world.keeps_descriptions)
            observations_copy_descriptions(game, row_of(self, i, row));
}

static void do_task(void *batch, size_t index)
{
    const Batch *self = batch;
    struct task *task = &self->tasks[index];
    Py_ssize_t row = task->row;
    int order = *(int16_t *)row_of(self, ORDERS, row);
    struct instance *game = seat_resume(task->seat);
    if (task->seat->was_refused || game->world.observed_size != (size_t)self->block_size) {
        task->failed = true;
        return;
    }
    if (order != SHOW) {
        struct episode episode = {game, &self->rules, row_of(self, COUNTERS, row),
                                  &task->seat->keys};
        struct step_result result =
            order == OPEN ? episode_open(&episode) : episode_step(&episode, order);
        *(double *)row_of(self, REWARDS, row) = result.reward;
        *(bool *)row_of(self, TERMINATED, row) = result.terminated;
        *(bool *)row_of(self, TRUNCATED, row) = result.truncated;
        *(int64_t *)row_of(self, STATUSES, row) = result.status;
        *(bool *)row_of(self, ASCENDED, row) = obs_how_done(game->world.observation) == NH_ASCENDED;
    }
    show(self, game, row);
}

/* A new game takes as long as a hundred steps, so those go first. Returns -1 if a Seat is busy. */
static Py_ssize_t list_tasks(Batch *self)
{
    const int16_t *orders = self->arrays[ORDERS].buf;
    Py_ssize_t count = 0;
    for (int opening = true; opening >= false; opening--)
        for (Py_ssize_t row = 0; row < self->count; row++) {
            Seat *seat = (Seat *)PyTuple_GetItem(self->tuple, row);
            if (seat->busy)
                return -1;
            if (orders[row] != LEAVE && (orders[row] == OPEN) == opening)
                self->tasks[count++] = (struct task){seat, row, false};
        }
    return count;
}

static PyObject *refuse_second_thread(void)
{
    return PyErr_Format(PyExc_RuntimeError, "another thread is stepping this environment");
}

static PyObject *run_tasks(Batch *self)
{
    Py_ssize_t count = list_tasks(self), failed = -1;
    if (count < 0)
        return refuse_second_thread();
    bool starts_a_game = false;
    for (Py_ssize_t i = 0; i < count; i++) {
        self->tasks[i].seat->busy = true;
        starts_a_game |= self->tasks[i].seat->starts;
    }
    /* Each new game does this too, and two threads must not both find it undone. */
    if (starts_a_game)
        guard_install();
    Py_BEGIN_ALLOW_THREADS
    crew_run(self->crew, do_task, self, count);
    Py_END_ALLOW_THREADS
    for (Py_ssize_t i = 0; i < count; i++) {
        self->tasks[i].seat->busy = false;
        failed = self->tasks[i].failed ? self->tasks[i].row : failed;
    }
    return failed < 0 ? Py_NewRef(Py_None) : PyLong_FromSsize_t(failed);
}

static bool hold_array(Batch *self, PyObject *arrays, Py_ssize_t index)
{
    PyObject *array = PyTuple_GetItem(arrays, index);
    if (!array || PyObject_GetBuffer(array, &self->arrays[index], PyBUF_WRITABLE))
        return false;
    if (self->arrays[index].len == self->count * self->row_sizes[index])
        return true;
    PyBuffer_Release(&self->arrays[index]);
    PyErr_Format(PyExc_ValueError, "array %zd does not have a row for each game", index);
    return false;
}

static PyObject *batch_run(Batch *self, PyObject *arrays)
{
    if (self->busy)
        return refuse_second_thread();
    self->busy = true;
    Py_ssize_t held = 0;
    while (held < self->array_count && hold_array(self, arrays, held))
        held++;
    PyObject *result = held == self->array_count ? run_tasks(self) : NULL;
    while (held--)
        PyBuffer_Release(&self->arrays[held]);
    self->busy = false;
    return result;
}

static int parse_rules(PyObject *tuple, struct rules *it)
{
    return PyArg_ParseTuple(tuple, "iiiddddppddd", &it->reward, &it->goal, &it->penalty,
                            &it->step_penalty, &it->time_penalty, &it->for_winning, &it->for_losing,
                            &it->allows_all_modes, &it->allows_all_questions, &it->most_steps,
                            &it->most_idle_checks, &it->time_limit);
}

static bool parse_layout(Batch *self, PyObject *layout)
{
    static const Py_ssize_t FIXED_ROWS[FIRST_OBSERVATION] = {
        [ORDERS] = sizeof(int16_t),  [COUNTERS] = sizeof(struct counters),
        [REWARDS] = sizeof(double),  [TERMINATED] = sizeof(bool),
        [TRUNCATED] = sizeof(bool),  [STATUSES] = sizeof(int64_t),
        [ASCENDED] = sizeof(bool),
    };
    memcpy(self->row_sizes, FIXED_ROWS, sizeof FIXED_ROWS);
    self->array_count = FIRST_OBSERVATION + PyTuple_Size(layout);
    bool sound = self->array_count <= MOST_ARRAYS;
    for (Py_ssize_t i = FIRST_OBSERVATION; sound && i < self->array_count; i++) {
        Py_ssize_t *offset = &self->offsets[i], *size = &self->row_sizes[i];
        if (!PyArg_ParseTuple(PyTuple_GetItem(layout, i - FIRST_OBSERVATION), "nn", offset, size))
            return false;
        sound = *offset == DESCRIPTIONS_OFFSET
                    ? *size == DESCRIBED_CELLS * DESCRIPTION_SIZE
                    : *offset >= 0 && *size >= 0 && *offset + *size <= self->block_size;
    }
    if (!sound)
        PyErr_SetString(PyExc_ValueError, "not a layout of observations");
    return sound;
}

static bool are_settled_seats(PyObject *tuple)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        Seat *seat = (Seat *)PyTuple_GetItem(tuple, i);
        if (Py_TYPE((PyObject *)seat) != SeatType || seat->machine.game == home_instance()) {
            PyErr_SetString(PyExc_ValueError, "a batch needs Seats that have settled");
            return false;
        }
    }
    return true;
}

static bool set_up(Batch *self, PyObject *arguments)
{
    PyObject *seats, *layout;
    Py_ssize_t threads;
    if (!PyArg_ParseTuple(arguments, "O!O&nO!n", &PyTuple_Type, &seats, parse_rules, &self->rules,
                          &self->block_size, &PyTuple_Type, &layout, &threads) ||
        !are_settled_seats(seats) || !parse_layout(self, layout))
        return false;
    self->tuple = Py_NewRef(seats), self->count = PyTuple_Size(seats);
    self->tasks = calloc(self->count, sizeof *self->tasks);
    if (!self->tasks || !(self->crew = crew_new(threads)))
        PyErr_SetFromErrno(PyExc_OSError);
    return self->crew;
}

static PyObject *batch_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self && !set_up((Batch *)self, arguments))
        Py_CLEAR(self);
    return self;
}

static void batch_destroy(Batch *self)
{
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    if (self->crew)
        crew_free(self->crew);
    free(self->tasks);
    Py_XDECREF(self->tuple);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyMethodDef batch_methods[] = {{"run", (PyCFunction)batch_run, METH_VARARGS, NULL}, {0}};

static PyType_Spec batch_spec = {
    .name = "savescum.engine._native.Batch",
    .basicsize = sizeof(Batch),
    .flags = Py_TPFLAGS_DEFAULT,
    .slots = (PyType_Slot[]){
        {Py_tp_new, batch_new},
        {Py_tp_dealloc, batch_destroy},
        {Py_tp_methods, batch_methods},
        {0},
    },
};

int batch_add_type(PyObject *module)
{
    PyObject *type = PyType_FromSpec(&batch_spec);
    int result = type ? PyModule_AddType(module, (PyTypeObject *)type) : -1;
    Py_XDECREF(type);
    return result;
}

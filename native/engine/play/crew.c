#include "play/crew.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Waking a sleeper takes as long as several steps, and the next batch is usually this near. */
#define SPIN_NANOSECONDS 200000

/* A count that only rises, and that a thread can wait on. */
struct signal {
    _Alignas(64) atomic_uint count;
    atomic_uint sleepers;
};

struct crew {
    struct signal begun, finished;
    /* Jobs in the upper half, and jobs taken in the lower. One word, so that a thread that comes
     * late for one round cannot take a job of the next by the old count. */
    _Alignas(64) _Atomic uint64_t jobs;
    atomic_size_t unfinished;
    job *work;
    void *context;
    atomic_bool dismissed;
    pid_t process;
    size_t helper_count;
    pthread_t helpers[];
};

static void raise_signal(struct signal *signal)
{
    signal->count++;
    if (signal->sleepers)
        syscall(SYS_futex, &signal->count, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL, NULL, 0);
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void await_change(struct signal *signal, unsigned seen)
{
    for (int64_t patience = nanoseconds() + SPIN_NANOSECONDS; signal->count == seen;) {
        __builtin_ia32_pause();
        if (nanoseconds() > patience) {
            signal->sleepers++;
            syscall(SYS_futex, &signal->count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
            signal->sleepers--;
        }
    }
}

static void do_jobs(struct crew *crew)
{
    for (uint64_t jobs; jobs = crew->jobs++, (uint32_t)jobs < jobs >> 32;) {
        crew->work(crew->context, (uint32_t)jobs);
        if (--crew->unfinished == 0)
            raise_signal(&crew->finished);
    }
}

static void *help(void *record)
{
    struct crew *crew = record;
    for (unsigned round; round = crew->begun.count, !crew->dismissed;) {
        do_jobs(crew);
        await_change(&crew->begun, round);
    }
    return NULL;
}

struct crew *crew_new(size_t threads)
{
    size_t size = sizeof(struct crew) + threads * sizeof(pthread_t);
    struct crew *crew = aligned_alloc(_Alignof(struct crew), (size + 63) & ~(size_t)63);
    if (!crew)
        return NULL;
    *crew = (struct crew){.process = getpid()};
    for (; crew->helper_count + 1 < threads; crew->helper_count++) {
        int problem = pthread_create(&crew->helpers[crew->helper_count], NULL, help, crew);
        if (problem) {
            crew_free(crew);
            errno = problem;
            return NULL;
        }
    }
    return crew;
}

void crew_free(struct crew *crew)
{
    crew->dismissed = true;
    raise_signal(&crew->begun);
    for (size_t i = 0; crew->process == getpid() && i < crew->helper_count; i++)
        pthread_join(crew->helpers[i], NULL);
    free(crew);
}

void crew_run(struct crew *crew, job *work, void *context, size_t count)
{
    if (!count)
        return;
    unsigned rounds_finished = crew->finished.count;
    crew->work = work, crew->context = context, crew->unfinished = count;
    crew->jobs = (uint64_t)count << 32;
    raise_signal(&crew->begun);
    do_jobs(crew);
    await_change(&crew->finished, rounds_finished);
}

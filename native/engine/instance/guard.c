#include "instance/guard.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "instance/escape.h"
#include "instance/fence.h"
#include "instance/running.h"

#define WATCHDOG_SIGNAL (SIGRTMAX - 3)
#define TICK_SECONDS 0.05
#define SIGNAL_STACK_SIZE (64 << 10)

static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction displaced[COUNT(FAULTS)];

/* Any thread may take a turn at an instance. */
struct thread {
    volatile sig_atomic_t inside, entered_since_tick, ticking;
    int ticks_in_this_key;
    bool has_timer;
    timer_t timer;
    char signal_stack[SIGNAL_STACK_SIZE];
};
static pthread_key_t thread_key;

static void on_fault(int number, siginfo_t *info, void *context)
{
    struct instance *game = running;
    struct thread *thread = pthread_getspecific(thread_key);
    if (thread && thread->inside) {
        char *address = info->si_addr;
        size_t below_stack = game->stack_top - STACK_LIMIT - address;
        escape_at(game, CRASHED,
                  number == SIGFPE             ? "arithmetic fault"
                  : number == SIGILL           ? "illegal instruction"
                  : fence_holds(game, address) ? fence_objection(game, address)
                  : below_stack < 1 << 20      ? "stack overflow"
                                               : "bad memory access",
                  address);
    }
    (void)context;
    if (number == SIGSEGV && game && fence_excuse(game, info->si_addr))
        return;
    for (size_t i = 0; i < COUNT(FAULTS); i++)
        if (FAULTS[i] == number)
            sigaction(number, &displaced[i], NULL);
    /* A real fault happens again on return, now under the host's handler. */
    if (info->si_code <= 0)
        raise(number);
}

static void schedule_tick(struct thread *thread)
{
    struct itimerspec once = {.it_value.tv_nsec = TICK_SECONDS * 1e9};
    thread->ticking = true;
    timer_settime(thread->timer, 0, &once, NULL);
}

/* The timer counts this thread's processor time, and stops when the game is left alone. */
static void on_tick(int number)
{
    (void)number;
    struct instance *game = running;
    struct thread *thread = pthread_getspecific(thread_key);
    if (!thread)
        return;
    thread->ticks_in_this_key = thread->entered_since_tick ? 0 : thread->ticks_in_this_key + 1;
    thread->ticking = false;
    if (thread->inside || thread->entered_since_tick)
        schedule_tick(thread);
    thread->entered_since_tick = false;
    if (thread->inside && !game->escapes_deferred &&
        thread->ticks_in_this_key * TICK_SECONDS >= game->hang_seconds)
        escape_hung(game);
}

static void forget_thread(void *record)
{
    struct thread *thread = record;
    stack_t current;
    if (thread->has_timer)
        timer_delete(thread->timer);
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == thread->signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(thread);
}

static void forget_timer_after_fork(void)
{
    struct thread *thread = pthread_getspecific(thread_key);
    if (thread)
        thread->has_timer = false, thread->ticking = false;
}

void guard_install(void)
{
    static bool installed;
    /* SA_NODEFER, because an escape does not restore the signal mask. */
    int flags = SA_ONSTACK | SA_NODEFER | SA_RESTART;
    if (!installed) {
        installed = true;
        pthread_key_create(&thread_key, forget_thread);
        pthread_atfork(NULL, NULL, forget_timer_after_fork);
        sigaction(WATCHDOG_SIGNAL, &(struct sigaction){.sa_handler = on_tick, .sa_flags = flags},
                  NULL);
    }
    struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = flags | SA_SIGINFO}, current;
    for (size_t i = 0; i < COUNT(FAULTS); i++) {
        sigaction(FAULTS[i], NULL, &current);
        /* A handler that came after ours may chain to ours: chaining back would never end. */
        bool first = !displaced[i].sa_flags && !displaced[i].sa_handler;
        if (current.sa_sigaction != on_fault && (first || current.sa_handler == SIG_DFL))
            sigaction(FAULTS[i], &ours, &displaced[i]);
        displaced[i].sa_flags |= SA_ONSTACK;
    }
}

static struct thread *watched_thread(void)
{
    struct thread *thread = pthread_getspecific(thread_key);
    if (!thread) {
        stack_t current;
        if (!(thread = calloc(1, sizeof *thread)))
            abort();
        pthread_setspecific(thread_key, thread);
        if (sigaltstack(NULL, &current) == 0 && current.ss_flags & SS_DISABLE)
            sigaltstack(&(stack_t){.ss_sp = thread->signal_stack, .ss_size = SIGNAL_STACK_SIZE},
                        NULL);
    }
    if (!thread->has_timer) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = WATCHDOG_SIGNAL};
        event._sigev_un._tid = syscall(SYS_gettid);
        thread->has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &thread->timer) == 0;
    }
    return thread;
}

void guard_run(struct instance *game, void (*enter)(struct instance *))
{
    struct thread *volatile thread = watched_thread();
    running = game;
    game->arena_used_before_key = game->world.arena_used;
    thread->entered_since_tick = true;
    if (!thread->ticking && thread->has_timer)
        schedule_tick(thread);
    if (!sigsetjmp(game->way_out, 0)) {
        thread->inside = true;
        enter(game);
    }
    thread->inside = false;
}

#undef _FORTIFY_SOURCE
#include "faults.h"

#include <execinfo.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "coverage.h"
#include "image.h"
#include "mail.h"

enum { MOST_FRAMES = 64, TICK_MILLISECONDS = 50, LONGEST_TEXT = 256 };

/* The game's `sigaction` is ours, which does nothing. */
extern __typeof__(sigaction) __sigaction;

static volatile uint32_t ticks;
static struct watch watch = {.milliseconds = UINT32_MAX};
static void *frames[MOST_FRAMES];
static struct {
    volatile enum stage stage;
    const char *volatile cause;
} stopping;

/* As offsets in the program, each within the instruction that was running. */
static void tell_frames(const void *interrupted_at)
{
    uint32_t offsets[MOST_FRAMES], count = 0;
    for (int i = 0; i < MOST_FRAMES; i++) {
        char *frame = frames[i];
        if (frame >= image.code && frame < image.code_end)
            offsets[count++] = frame - image.base - (frame != interrupted_at);
    }
    mail_tell(STACK, offsets, count * sizeof *offsets);
}

static _Noreturn void stop(enum stage stage, const char *cause, const void *interrupted_at)
{
    /* Walking a smashed stack may crash, which leads back here with the frames so far. */
    if (stopping.stage == UNBEGUN) {
        stopping.stage = stage, stopping.cause = cause;
        memset(frames, 0, sizeof frames);
        if (stage != ENDED)
            backtrace(frames, MOST_FRAMES);
    }
    WORLD->stage = stopping.stage;
    WORLD->waiting_at = NULL;
    tell_frames(interrupted_at);
    mail_tell(STOPPED, stopping.cause, strlen(stopping.cause));
    stopping.stage = UNBEGUN;
    for (;;)
        yield();
}

void faults_stop(enum stage stage, const char *cause)
{
    stop(stage, cause, NULL);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    char *next = (char *)registers[REG_RIP];
    if (number == SIGTRAP && coverage_take_breakpoint(next - 1)) {
        registers[REG_RIP]--;
    } else if (number == SIGVTALRM) {
        if (WORLD->stage == PLAYING && ++ticks > watch.milliseconds / TICK_MILLISECONDS + 1)
            stop(HUNG, "the game stopped asking for input", next);
    } else {
        bool is_at_stack = labs((char *)info->si_addr - (char *)registers[REG_RSP]) < 16 * PAGE;
        stop(CRASHED,
             number == SIGABRT   ? "abort"
             : number == SIGFPE  ? "arithmetic fault"
             : number != SIGSEGV ? "illegal instruction or address"
             : is_at_stack       ? "stack overflow"
                                 : "segmentation fault",
             next);
    }
}

void faults_watch(void)
{
    static char stack[1 << 18];
    static bool is_installed;
    if (!is_installed) {
        is_installed = true;
        backtrace(frames, 1); /* It loads a library, which must be there before any snapshot. */
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
        struct sigaction action = {.sa_sigaction = on_signal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
        sigaddset(&action.sa_mask, SIGVTALRM);
        const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGVTALRM};
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            __sigaction(numbers[i], &action, NULL);
    }
    struct timeval tick = {.tv_usec = TICK_MILLISECONDS * 1000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){tick, tick}, NULL);
}

void faults_set_watch(const void *given)
{
    memcpy(&watch, given, sizeof watch);
}

void faults_note_progress(void)
{
    ticks = 0;
}

/* Both format their complaint themselves (pline.c: impossible, end.c: panic). Not every build
 * keeps a paniclog. */
static void overhear(const char *caller, const char *format, const char *text)
{
    uintptr_t offset = caller - image.base;
    bool is_panic = offset >= watch.panic.start && offset < watch.panic.end;
    if (!is_panic && !(offset >= watch.impossible.start && offset < watch.impossible.end))
        return;
    /* A flood of complaints must leave room for a panic or a crash. */
    if (!is_panic && !mail_room())
        return;
    mail_tell(FORMAT, format, strnlen(format, LONGEST_TEXT));
    memset(frames, 0, sizeof frames);
    backtrace(frames, MOST_FRAMES);
    tell_frames(NULL);
    mail_tell(is_panic ? PANIC : IMPOSSIBLE, text, strnlen(text, LONGEST_TEXT));
}

#define FORMATTER(name, parameters, ...) \
    EXPORTED int name parameters; \
    int name parameters \
    { \
        int size = REAL(name)(__VA_ARGS__); \
        overhear(__builtin_return_address(0), format, out); \
        return size; \
    }

FORMATTER(vsprintf, (char *out, const char *format, va_list values), out, format, values)
FORMATTER(vsnprintf, (char *out, size_t most, const char *format, va_list values), out, most,
          format, values)
FORMATTER(__vsprintf_chk, (char *out, int flag, size_t room, const char *format, va_list values),
          out, flag, room, format, values)
FORMATTER(__vsnprintf_chk,
          (char *out, size_t most, int flag, size_t room, const char *format, va_list values), out,
          most, flag, room, format, values)

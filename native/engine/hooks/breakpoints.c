#include "hooks/breakpoints.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "instance/running.h"
#include "library/code.h"

#define BREAKPOINT 0xcc

struct breakpoints {
    char *original;
    size_t reached_count;
    uint32_t reached[]; /* one for each byte of code, and then the original code */
};

static void on_breakpoint(int number, siginfo_t *info, void *context)
{
    (void)info;
    struct instance *game = running;
    greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (!game || !game->breakpoints || !code_holds(&game->nh, *next - 1)) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    struct breakpoints *breakpoints = game->breakpoints;
    char *place = (char *)--*next;
    *place = breakpoints->original[place - game->nh.code_start];
    breakpoints->reached[breakpoints->reached_count++] = place - game->nh.base;
}

static struct breakpoints *prepare(char *code, size_t size)
{
    struct breakpoints *breakpoints;
    struct sigaction trap = {.sa_sigaction = on_breakpoint, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    /* The watchdog must not jump out of the handler, which would leave SIGTRAP blocked. */
    sigfillset(&trap.sa_mask);
    if (mprotect(code, size, PROT_READ | PROT_WRITE | PROT_EXEC) ||
        sigaction(SIGTRAP, &trap, NULL) ||
        !(breakpoints = calloc(1, sizeof *breakpoints + size * sizeof(uint32_t) + size)))
        return NULL;
    breakpoints->original = memcpy(breakpoints->reached + size, code, size);
    return breakpoints;
}

bool breakpoints_plant(struct instance *game, const uint32_t *offsets, size_t count)
{
    const struct library *nh = &game->nh;
    size_t size = nh->code_end - nh->code_start;
    if (!game->breakpoints && !(game->breakpoints = prepare(nh->code_start, size)))
        return false;
    memcpy(nh->code_start, game->breakpoints->original, size);
    game->breakpoints->reached_count = 0;
    for (size_t i = 0; i < count; i++)
        if (code_holds(nh, (uintptr_t)nh->base + offsets[i]))
            nh->base[offsets[i]] = (char)BREAKPOINT;
    return true;
}

const uint32_t *breakpoints_take_reached(struct instance *game, size_t *count)
{
    *count = 0;
    if (!game->breakpoints)
        return NULL;
    *count = game->breakpoints->reached_count;
    game->breakpoints->reached_count = 0;
    return game->breakpoints->reached;
}

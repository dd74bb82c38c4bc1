/* The fortified longjmp refuses to jump between stacks. */
#undef _FORTIFY_SOURCE

#include "instance/escape.h"

void escape_at(struct instance *game, enum outcome outcome, const char *fault, const void *address)
{
    if (outcome != ABANDONED && game->before_crash)
        game->before_crash(game, outcome == HUNG ? "hang" : "crash", fault, address);
    /* In debug mode a panic ends in abort(); it is still a panic (end.c: panic). */
    if (outcome == CRASHED && program_panicking(game->nh.program_state) && game->world.fault[0])
        outcome = PANICKED;
    else
        *stpncpy(game->world.fault, fault, sizeof game->world.fault - 1) = '\0';
    game->world.outcome = outcome;
    game->escapes_deferred = false;
    siglongjmp(game->way_out, 1);
}

void escape(struct instance *game, enum outcome outcome, const char *fault)
{
    escape_at(game, outcome, fault, NULL);
}

void escape_hung(struct instance *game)
{
    escape(game, HUNG, "the game stopped asking for input");
}

void escape_defer(struct instance *game)
{
    /* If the stack is about to overflow, let it do so before the heap is locked. */
    volatile char *frame = __builtin_frame_address(0);
    (void)frame[-1024];
    game->escapes_deferred = true;
}

void escape_allow(struct instance *game)
{
    game->escapes_deferred = false;
}

#include "hooks/probes.h"

#include <stdarg.h>
#include <stdio.h>

#include "instance/escape.h"
#include "instance/fence.h"
#include "instance/guard.h"
#include "instance/running.h"
#include "instance/snapshot.h"

static void on_text(int window, int attributes, const char *text)
{
    struct instance *game = running;
    char *copy = text && window == *game->nh.WIN_MESSAGE
                     ? log_extend(game, &game->probes->messages, strlen(text) + 1)
                     : NULL;
    if (copy)
        strcpy(copy, text);
    game->nh.tty_putstr(window, attributes, text);
}

static const struct hook message_hooks[] = {MESSAGE_HOOKS, {0}};

#define LOGGED(name, parameters, ...)                                                            \
    static int on_##name parameters                                                              \
    {                                                                                            \
        struct instance *game = running;                                                         \
        if (game->probes->within_draw)                                                           \
            return game->nh.name(__VA_ARGS__);                                                   \
        game->probes->within_draw = true;                                                        \
        int result = game->nh.name(__VA_ARGS__);                                                 \
        game->probes->within_draw = false;                                                       \
        struct draw *draw = log_extend(game, &game->probes->draws, sizeof *draw);                \
        if (draw)                                                                                \
            *draw = (struct draw){#name, COUNT(((int[]){__VA_ARGS__})), {__VA_ARGS__}, result,   \
                                  (char *)__builtin_return_address(0) - 1 - game->nh.base};      \
        return result;                                                                           \
    }
LOGGED(rn2, (int range), range)
LOGGED(rn2_on_display_rng, (int range), range)
LOGGED(rnd, (int sides), sides)
LOGGED(rnl, (int range), range)
LOGGED(rne, (int odds), odds)
LOGGED(rnz, (int middle), middle)
LOGGED(d, (int dice, int sides), dice, sides)

/* This one is handed its generator as a pointer, which no rebinding reaches. */
static char *on_random_text(const char *file, char *text, int (*draw)(int))
{
    return running->nh.get_rnd_text(file, text,
                                    draw == running->nh.rn2 ? on_rn2 : on_rn2_on_display_rng);
}

static const struct hook draw_hooks[] = {DRAW_HOOKS, {0}};

static struct alarm *raise_alarm(struct instance *game, const char *kind, const char *format,
                                 const char *text)
{
    struct alarm *alarm = log_extend(game, &game->probes->alarms, sizeof *alarm);
    if (alarm) {
        alarm->kind = kind;
        alarm->pressed = game->world.pressed;
        alarm->from_sanity_check = game->probes->checking_sanity;
        snprintf(alarm->format, sizeof alarm->format, "%s", format);
        snprintf(alarm->text, sizeof alarm->text, "%s", text);
    }
    return alarm;
}

static void complain(struct instance *game, const char *kind, const char *format, const char *text)
{
    struct alarm *alarm = raise_alarm(game, kind, format, text);
    if (alarm)
        code_walk_stack(&game->nh, &alarm->stack);
    /* Outside its coroutine the game cannot wait for a key, as its own report would. */
    if (game->probes->checking_sanity)
        escape(game, ABANDONED, "");
}

#define COMPLAINT(name)                                                                          \
    static void on_##name(const char *format, ...)                                               \
    {                                                                                            \
        char text[256];                                                                          \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        vsnprintf(text, sizeof text, format, arguments);                                         \
        va_end(arguments);                                                                       \
        complain(running, #name, format, text);                                                  \
        running->nh.name("%s", text);                                                            \
    }
COMPLAINT(panic)
COMPLAINT(impossible)

static const struct hook alarm_hooks[] = {ALARM_HOOKS, {0}};

static void note_crash(struct instance *game, const char *kind, const char *fault,
                       const void *address)
{
    struct probes *probes = game->probes;
    probes->within_draw = false;
    /* Walking a smashed stack can fault in its turn. The frames found until then are kept. */
    bool wanted = probes->on & PROBE_ALARMS && !probes->walking_stack;
    struct alarm *alarm = wanted ? raise_alarm(game, kind, fault, fault) : NULL;
    if (alarm) {
        if (fence_freed_by(game, address))
            alarm->freed_by = *fence_freed_by(game, address);
        probes->walking_stack = true;
        code_walk_stack(&game->nh, &alarm->stack);
    }
    probes->walking_stack = false;
}

void probes_set(struct instance *game, int probes)
{
    int changed = probes ^ game->probes->on;
    if (changed & PROBE_MESSAGES)
        library_switch_hooks(&game->nh, message_hooks, probes & PROBE_MESSAGES);
    if (changed & PROBE_DRAWS)
        library_switch_hooks(&game->nh, draw_hooks, probes & PROBE_DRAWS);
    if (changed & PROBE_ALARMS)
        library_switch_hooks(&game->nh, alarm_hooks, probes & PROBE_ALARMS);
    game->remembers_frees = probes & PROBE_FREES;
    game->before_crash = probes ? note_crash : NULL;
    game->probes->on = probes;
}

static void check_sanity(struct instance *game)
{
    game->nh.sanity_check();
}

void probes_check_sanity(struct instance *game)
{
    snapshot_touch(game);
    game->probes->checking_sanity = true;
    guard_run(game, check_sanity);
    game->probes->checking_sanity = false;
}

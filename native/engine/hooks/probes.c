#include "hooks/probes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "instance/fence.h"
#include "instance/guard.h"
#include "instance/snapshot.h"

/* Only a game that has stopped asking for input logs this much between two readings. */
#define MOST_LOG_BYTES (1 << 28)

struct log message_log, draw_log, alarm_log;
int probes_on;
static bool checking_sanity;

/* Returns NULL if the log is full. */
static void *extend(struct log *log, size_t size)
{
    if (log->size + size > MOST_LOG_BYTES)
        return NULL;
    if (log->size + size > log->capacity) {
        guard_hold();
        log->capacity = 2 * (log->size + size);
        if (!(log->bytes = realloc(log->bytes, log->capacity)))
            abort();
        guard_release();
    }
    log->size += size;
    return memset(log->bytes + log->size - size, 0, size);
}

static void on_text(int window, int attributes, const char *text)
{
    char *copy = text && window == *nh.WIN_MESSAGE ? extend(&message_log, strlen(text) + 1) : NULL;
    if (copy)
        strcpy(copy, text);
    nh.tty_putstr(window, attributes, text);
}

static const struct hook message_hooks[] = {MESSAGE_HOOKS, {0}};

/* Some generators are built from others, and only the outer call is the game's own. */
static bool within_draw;

#define LOGGED(name, parameters, ...)                                                            \
    static int on_##name parameters                                                              \
    {                                                                                            \
        if (within_draw)                                                                         \
            return nh.name(__VA_ARGS__);                                                         \
        within_draw = true;                                                                      \
        int result = nh.name(__VA_ARGS__);                                                       \
        within_draw = false;                                                                     \
        struct draw *draw = extend(&draw_log, sizeof *draw);                                     \
        if (draw)                                                                                \
            *draw = (struct draw){#name, COUNT(((int[]){__VA_ARGS__})), {__VA_ARGS__}, result,   \
                                  (char *)__builtin_return_address(0) - 1 - nh.base};            \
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
    return nh.get_rnd_text(file, text, draw == nh.rn2 ? on_rn2 : on_rn2_on_display_rng);
}

static const struct hook draw_hooks[] = {DRAW_HOOKS, {0}};

static struct alarm *raise_alarm(const char *kind, const char *format, const char *text)
{
    struct alarm *alarm = extend(&alarm_log, sizeof *alarm);
    if (alarm) {
        alarm->kind = kind;
        alarm->pressed = world.pressed;
        alarm->from_sanity_check = checking_sanity;
        snprintf(alarm->format, sizeof alarm->format, "%s", format);
        snprintf(alarm->text, sizeof alarm->text, "%s", text);
    }
    return alarm;
}

static void complain(const char *kind, const char *format, const char *text)
{
    struct alarm *alarm = raise_alarm(kind, format, text);
    if (alarm)
        code_walk_stack(&alarm->stack);
    /* Outside its coroutine the game cannot wait for a key, as its own report would. */
    if (checking_sanity)
        guard_escape(ABANDONED, "");
}

#define COMPLAINT(name)                                                                          \
    static void on_##name(const char *format, ...)                                               \
    {                                                                                            \
        char text[256];                                                                          \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        vsnprintf(text, sizeof text, format, arguments);                                         \
        va_end(arguments);                                                                       \
        complain(#name, format, text);                                                           \
        nh.name("%s", text);                                                                     \
    }
COMPLAINT(panic)
COMPLAINT(impossible)

static const struct hook alarm_hooks[] = {ALARM_HOOKS, {0}};

void probes_set(int probes)
{
    int changed = probes ^ probes_on;
    if (changed & PROBE_MESSAGES)
        game_switch_hooks(message_hooks, probes & PROBE_MESSAGES);
    if (changed & PROBE_DRAWS)
        game_switch_hooks(draw_hooks, probes & PROBE_DRAWS);
    if (changed & PROBE_ALARMS)
        game_switch_hooks(alarm_hooks, probes & PROBE_ALARMS);
    fence_remembers_frees = probes & PROBE_FREES;
    probes_on = probes;
}

void probes_note_crash(const char *kind, const char *fault, const void *address)
{
    /* Walking a smashed stack can fault in its turn. The frames found until then are kept. */
    static bool walking;
    within_draw = false;
    struct alarm *alarm = NULL;
    if (probes_on & PROBE_ALARMS && !walking && (alarm = raise_alarm(kind, fault, fault))) {
        if (fence_freed_by(address))
            alarm->freed_by = *fence_freed_by(address);
        walking = true;
        code_walk_stack(&alarm->stack);
    }
    walking = false;
}

void probes_check_sanity(void)
{
    snapshot_touch();
    checking_sanity = true;
    guard_run(nh.sanity_check);
    checking_sanity = false;
}

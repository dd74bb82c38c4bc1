/* The structs and sizes that scripts/generate_layout.py does not measure. */
#pragma once

#include <stdint.h>

/* isaac64.h: isaac64_ctx */
struct generator {
    uint32_t unread, padding;
    uint64_t results[256], memory[256], a, b, c;
};

/* rnd.c: rnglist */
struct generator_slot {
    int (*draw)(int);
    uint64_t initialised;
    struct generator state;
};

/* winrl.cc: NetHackRL. Its middle is 130 KB of descriptions that the game only writes,
 * and that snapshots leave out. A game that keeps its descriptions has it in the arena instead. */
#define WINDOW_LAYER_DESCRIPTIONS 8319
#define WINDOW_LAYER_HEAD 8320
#define WINDOW_LAYER_TAIL_START ((WINDOW_LAYER_DESCRIPTIONS + 79 * 21 * 80) & ~7) /* a whole word */
#define WINDOW_LAYER_TAIL 1024

/* nle.c: STACK_SIZE, less its guard page */
#define STACK_LIMIT (60 << 10)

#define OPTIONS_SIZE 32768   /* nletypes.h: nle_settings */
#define OBSERVATION_KINDS 17 /* nletypes.h: the pointers of nle_obs */
#define DESCRIPTION_SIZE 80
#define SCREEN_ROWS 24
#define SCREEN_COLUMNS 80

/* Enough for .data and .bss, the world, and the two ends of the window layer. */
#define MOST_FIXED_PAGES 112

/* The parts of .data and .bss that play leaves alone, by rising address, as (start, size): the
 * species table (role.c: role_init) and nle's settings. */
#define CONSTANT_SPANS(nh)                                                                       \
    {.start = (nh).mons, .size = NH_NUMMONS * PERMONST_SIZE},                                    \
    {.start = (nh).settings, .size = SETTINGS_SIZE}
/* nle's level generators have no symbol. They lie after the constant spans. */
#define SPARE_GENERATORS(nh) ((nh).settings + SPARE_GENERATORS_AFTER_SETTINGS)

/* What nle puts in a new game's folder (nethack.py: Nethack). */
#define EMPTY_FILES "perm", "record", "logfile", "xlogfile"

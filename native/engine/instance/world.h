/* The engine's own share of a game's state. It is saved and restored with the game's. */
#pragma once

#include <time.h>

#include "library/library.h"

enum outcome { PLAYING, ENDED, PANICKED, CRASHED, HUNG, ABANDONED };
enum rng_mode { STOCK, TEMPERED, SEALED };
enum prompt {
    AT_COMMAND, AT_MORE, AT_CHOICE, AT_LINE, AT_MENU, AT_POSITION, AT_EXTENDED, AT_OTHER, AT_END,
};

#define SIZE_CLASSES 160
#define DESCRIPTORS 8
#define FILE_NAME_SIZE 38

struct descriptor {
    bool open, append;
    char name[FILE_NAME_SIZE];
    size_t position;
};

struct world {
    enum outcome outcome;
    char fault[256];
    long pressed;
    bool drawn, prints; /* on the terminal; and to it or to a tape */

    enum rng_mode mode;
    uint64_t history, history_before_reseed;
    bool reseed_at_next_key, has_level_seed;
    bool seed_waits[2]; /* core, display */
    uint64_t waiting_seed[2];

    time_t clock;
    struct tm calendar;

    enum prompt asking;
    const char *question, *choices;
    int menu; /* its window */
    long command_began; /* the value of `pressed` when the game last asked for a command */

    size_t arena_used;
    uint32_t free_blocks[SIZE_CLASSES];
    struct fence *fence; /* NULL unless the game's blocks are checked (fence.h) */
    struct descriptor descriptors[DESCRIPTORS];

    _Alignas(8) char observation[OBS_SIZE];
    unsigned char cursor[2];
    char *window_layer;
    char *observed; /* observations.h */
    size_t observed_size;
    bool keeps_descriptions, describes_aside, descriptions_wait, fresh_score;
    bool inventory_is_observed;
    struct columns {
        uint8_t first, end;
    } described[NH_ROWNO]; /* outside these columns a row's descriptions are empty */
};

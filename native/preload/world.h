/* This library is preloaded into any tty NetHack. It stands between the game and all that is
 * outside it, so that a game is a function of a seed and the keys, and lies wholly in memory.
 *
 * What goes back with the game is in `world`. The library's own variables never go back. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <ucontext.h>

#include "../plain/room.h"

#define ALSO_NAMED(other, name) \
    extern EXPORTED __typeof__(other) other __attribute__((alias(#name)))

/* The function that one of ours hides. */
#define REAL(name) \
    ({ \
        static __typeof__(&name) found; \
        found ?: (found = dlsym(RTLD_NEXT, #name)); \
    })

enum { PAGE = 4096, ROWS = 24, COLUMNS = 80 };
enum { MOST_FILES = 256, MOST_DESCRIPTORS = 32, DISK_PAGES = 8192, SIZE_CLASSES = 136 };
enum { HEAP_BYTES = 128 << 20, STACK_BYTES = 8 << 20 };

/* Fixed, since a game may take an address for a seed, as Lua does (lstate.c: luai_makeseed). They
 * are clear of AddressSanitizer's ranges. */
#define WORLD ((struct world *)0x200000000000)
#define HEAP ((char *)WORLD + (sizeof(struct world) + PAGE - 1) / PAGE * PAGE)
#define DISK ((char *)0x200010000000)
#define STACK_TOP ((char *)0x200020000000)

enum stage { UNBEGUN, PLAYING, ENDED, CRASHED, HUNG };

struct screen {
    uint8_t characters[ROWS * COLUMNS], colors[ROWS * COLUMNS]; /* as nle's tty_chars, tty_colors */
    uint8_t row, column;
    uint8_t status_line[COLUMNS]; /* the bottom row, from before any menu covered it */
};

struct pen {
    uint8_t state, hue, count;
    bool has_hue, is_bold, is_inverse;
    unsigned numbers[8];
};

struct file {
    char name[52];
    uint32_t first_page;
    size_t size;
};

struct descriptor {
    bool is_open, appends;
    struct file *file, outer; /* `outer` has the size of a real file, which is at `mapped` */
    const char *mapped;
    size_t position;
    FILE *stream;
};

struct world {
    enum stage stage;
    uint32_t pressed;
    ucontext_t context;
    char *waiting_at; /* the game's stack pointer, which tells one kind of prompt from another */

    uint64_t history;
    time_t clock;
    int pid;
    char setting[2048], *arguments[16], *environment[32];

    struct screen screen;
    struct pen pen;

    bool spoils_freed;
    size_t heap_used;
    struct {
        struct block *first, *last;
    } freed[SIZE_CLASSES];

    struct file files[MOST_FILES];
    struct descriptor descriptors[MOST_DESCRIPTORS];
    uint32_t disk_pages_used, first_free_page;
    uint16_t next_page[DISK_PAGES];
};

/* Snapshots are processes, and the heap and stack are the game's own. A sanitizer needs that. */
extern bool is_forking;

/* Hand over to the server, until it has keys for the game. */
void yield(void);

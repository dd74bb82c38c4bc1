/* The loaded game library: its symbols, and accessors for the fields of its structs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "library/fields.h"
#include "nle_build/hooks.h"
#include "nle_build/symbols.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct game {
#define DECLARE_DATA(type, name) type *name;
#define DECLARE_FUNCTION(result, name, parameters) result(*name) parameters;
    GAME_DATA(DECLARE_DATA)
    GAME_FUNCTIONS(DECLARE_FUNCTION)
    char *base, *code_start, *code_end, *unwind_index;
    char *data_start, *data_end; /* .data and .bss */
};
extern struct game nh;

/* A function that the game is to call in place of the one it names. Tables end with {0}. */
struct hook {
    const char *name;
    void *replacement;
};

/* Load the library and rebind its calls. Returns NULL, or what went wrong. */
const char *game_load(const char *path);

/* Send the game's calls of a function elsewhere. Returns where they went, or NULL if nowhere. */
void *game_redirect(const char *name, void *replacement);

/* Put in, or take out, hooks on functions that are not otherwise hooked. */
void game_switch_hooks(const struct hook *hooks, bool on);

static inline bool on_map(int x, int y)
{
    return x >= 1 && x < NH_COLNO && y >= 0 && y < NH_ROWNO;
}

/* A square is an index into the game's own [COLNO][ROWNO] arrays. */
#define SQUARES (NH_COLNO * NH_ROWNO)

static inline int square_at(long x, long y)
{
    return (int)(x * NH_ROWNO + y);
}

static inline const char *tile_on(int square)
{
    return (char *)level_locations(nh.level) + square * RM_SIZE;
}

static inline const char *monster_on(int square)
{
    return ((char **)level_monsters(nh.level))[square];
}

static inline const char *pile_on(int square)
{
    return ((char **)level_objects(nh.level))[square];
}

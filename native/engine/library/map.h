/* The squares of the level that the hero is on. */
#pragma once

#include "library/library.h"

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

static inline const char *tile_on(const struct library *nh, int square)
{
    return (char *)level_locations(nh->level) + square * RM_SIZE;
}

static inline const char *monster_on(const struct library *nh, int square)
{
    return ((char **)level_monsters(nh->level))[square];
}

static inline const char *pile_on(const struct library *nh, int square)
{
    return ((char **)level_objects(nh->level))[square];
}

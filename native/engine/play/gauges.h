/* Single numbers read from the live game. Retry clauses and the hero view are made of them. */
#pragma once

#include "library/library.h"

struct gauge {
    const char *name;
    long (*read)(long argument);
};

extern const struct gauge GAUGES[];
extern const size_t GAUGE_COUNT;

/* Terrain is the game's own type (rm.h), except that doors are told apart. */
enum { TILE_OPEN_DOOR = NH_MAX_TYPE, TILE_CLOSED_DOOR, TILE_LOCKED_DOOR, TILE_KINDS };

/* A kind is an object type times 8, plus 1, 2 and 4 to take in cursed, uncursed and blessed. */
bool is_of_kind(const char *item, long kind);

int terrain_on(int square);
bool boulder_on(int square);
bool shop_on(int square);
bool undiggable_on(int square);

/* Bit sets, in the order of the flags of the same names in state/hero.py. */
long hero_troubles(void);
long hero_deeds(void);
long hero_broken_conducts(void);
bool hero_has_property(long property);
long hero_hit_points(void);
long hero_most_hit_points(void);
long hero_luck(void);

#define EACH_ITEM(item, first) for (const char *item = (first); item; item = obj_nobj(item))
#define EACH_TRAP(trap) for (const char *trap = *nh.ftrap; trap; trap = trap_ntrap(trap))
/* The dead stay on the list until the end of the turn (mon.c: dmonsfree). */
#define EACH_MONSTER(monster)                                                                    \
    for (const char *monster = level_monlist(nh.level); monster; monster = monst_nmon(monster))  \
        if (monst_mhp(monster) > 0)

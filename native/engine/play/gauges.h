/* Single numbers read from the live game. Retry clauses and the hero view are made of them. */
#pragma once

#include "instance/instance.h"
#include "library/map.h"

struct gauge {
    const char *name;
    long (*read)(struct instance *game, long argument);
};

extern const struct gauge GAUGES[];
extern const size_t GAUGE_COUNT;

/* Terrain is the game's own type (rm.h), except that doors are told apart. */
enum { TILE_OPEN_DOOR = NH_MAX_TYPE, TILE_CLOSED_DOOR, TILE_LOCKED_DOOR, TILE_KINDS };

/* A kind is an object type times 8, plus 1, 2 and 4 to take in cursed, uncursed and blessed. */
bool is_of_kind(const char *item, long kind);
long lying_of_kind(const struct library *nh, long kind);

int terrain_on(const struct library *nh, int square);
bool boulder_on(const struct library *nh, int square);
bool shop_on(const struct library *nh, int square);
bool undiggable_on(const struct library *nh, int square);

enum trouble {
    STONING, SLIMING, SICK, STRANGLED, VOMITING, CONFUSED, STUNNED, BLINDED, HALLUCINATING,
    SLIPPERY_FINGERS, FUMBLING, WOUNDED_LEGS, POLYMORPHED, LYCANTHROPY, ENGULFED, HELD, TRAPPED,
    PUNISHED, UNDERWATER,
};
enum deed {
    GOT_QUEST, HAS_BELL, HAS_CANDELABRUM, HAS_BOOK, INVOKED, HAS_AMULET, ASCENDED, LOST_QUEST,
    CHANGED_ALIGNMENT,
};

/* Bit sets: of troubles, of deeds, and of conducts in the order of the game's log. */
long hero_troubles(const struct library *nh);
long hero_deeds(const struct library *nh);
long hero_broken_conducts(const struct library *nh);
bool hero_has_property(const struct library *nh, long property);
long hero_hit_points(const struct library *nh);
long hero_most_hit_points(const struct library *nh);
long hero_luck(const struct library *nh);

#define EACH_ITEM(item, first) for (const char *item = (first); item; item = obj_nobj(item))
#define EACH_TRAP(nh, trap) for (const char *trap = *(nh)->ftrap; trap; trap = trap_ntrap(trap))
/* The dead stay on the list until the end of the turn (mon.c: dmonsfree). */
#define EACH_MONSTER(nh, monster)                                                                  \
    for (const char *monster = level_monlist((nh)->level); monster; monster = monst_nmon(monster)) \
        if (monst_mhp(monster) > 0)

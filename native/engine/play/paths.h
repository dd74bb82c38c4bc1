/* The cheapest way from the hero to any of some squares, under costs chosen by the caller. */
#pragma once

#include "play/gauges.h"

#define IMPASSABLE 255

/* What it costs to enter a square. Everything after `terrain` is added to it. */
struct costs {
    uint8_t terrain[TILE_KINDS];
    uint8_t trap[NH_TRAPNUM];
    uint8_t loose_boulder, stuck_boulder, hostile, peaceful, shop, squeeze;
};

/* Fills `path` from the first step to the goal. Returns its length, or -1 if there is none. */
int find_path(const struct library *nh, const struct costs *costs, const bool *goals, int *path,
              int *total_cost);

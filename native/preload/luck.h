/* The clock, the process id and entropy. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void luck_begin(uint64_t seed, int64_t clock);
void luck_mix(uint64_t value);
uint64_t luck_draw(void);

/* Give the game's generators a new state. False if none is found. */
bool luck_renew(uint64_t value);

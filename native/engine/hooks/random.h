/* Entropy as the run format defines it, and reading the game's core generator ahead. */
#pragma once

#include "instance/instance.h"

extern const struct hook random_hooks[];

/* Fold a value into the history. */
void random_mix(struct instance *game, uint64_t value);

/* Do what the run format requires before the game gets this key. */
void random_before_key(struct instance *game, unsigned char key);

const struct generator *random_core(struct instance *game);

/* The first numbers that the game would draw if it were given these keys now. */
void random_peek(struct instance *game, const char *keys, size_t count, uint64_t *draws,
                 size_t draw_count);

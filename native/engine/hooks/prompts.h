/* Which question the game is waiting on, learnt by standing in front of those that ask. */
#pragma once

#include "instance/instance.h"

extern const struct hook prompt_hooks[];

enum prompt current_prompt(struct instance *game);

/* The text of a choice, line or position prompt; otherwise empty. */
const char *current_question(struct instance *game);

/* The keys that a choice or a menu offers, as a string. Empty if the game does not say. */
void current_choices(struct instance *game, char *keys, size_t room);

/* Which question the game is waiting on, learnt by standing in front of those that ask. */
#pragma once

#include "instance/world.h"

extern const struct hook prompt_hooks[];

enum prompt current_prompt(void);

/* The text of a choice, line or position prompt; otherwise empty. */
const char *current_question(void);

/* The keys that a choice or a menu offers, as a string. Empty if the game does not say. */
void current_choices(char *keys, size_t room);

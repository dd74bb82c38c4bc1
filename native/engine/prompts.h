/* Which question the game is waiting on, learnt by standing in front of those that ask. */
#pragma once

#include "world.h"

extern const struct hook prompt_hooks[];

enum prompt current_prompt(void);

/* The text of a choice, line or position prompt; otherwise empty. */
const char *current_question(void);

/* Leave the game at once, back to `guard_run`. Only a restore can carry on from there. */
#pragma once

#include "instance/instance.h"

_Noreturn void escape(struct instance *game, enum outcome outcome, const char *fault);

/* The same, for a fault at a known address. */
_Noreturn void escape_at(struct instance *game, enum outcome outcome, const char *fault,
                         const void *address);

/* A key that will never return, whether it ran out of time or of memory first. */
_Noreturn void escape_hung(struct instance *game);

/* Bracket a use of the host's heap from inside the game: an escape would leave it locked. */
void escape_defer(struct instance *game);
void escape_allow(struct instance *game);

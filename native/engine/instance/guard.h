/* Run the game so that its crashes and hangs end a timeline, not the process. */
#pragma once

#include "instance/world.h"

/* Processor time that one key may take before it counts as a hang. */
extern double guard_hang_seconds;

/* Install the signal handlers, again if something has replaced them. */
void guard_install(void);

/* Call `enter`. If it does not come back by itself, `world.outcome` says why. */
void guard_run(void (*enter)(void));

/* Leave the game at once. Only a restore can carry on from here. */
_Noreturn void guard_escape(enum outcome outcome, const char *fault);

/* Bracket a use of the host's heap from inside the game: an escape would leave it locked. */
void guard_hold(void);
void guard_release(void);

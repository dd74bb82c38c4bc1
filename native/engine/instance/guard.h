/* Run the game so that its crashes and hangs end a timeline, not the process. */
#pragma once

#include "instance/instance.h"

/* Install the signal handlers, again if something has replaced them. */
void guard_install(void);

/* Call `enter`. If it does not come back by itself, `world.outcome` says why. */
void guard_run(struct instance *game, void (*enter)(struct instance *));

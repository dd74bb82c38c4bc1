/* The instance that this thread entered last. It is set on the way into the game's code or memory,
 * and read only by hooks and signal handlers, which are called with no instance. */
#pragma once

#include "instance/instance.h"

/* With this model a read is two instructions, and is safe in a signal handler. */
#define THREAD_LOCAL __attribute__((tls_model("initial-exec"))) _Thread_local

extern THREAD_LOCAL struct instance *running;

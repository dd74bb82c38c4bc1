#pragma once

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

/* Call right after a call of libc's that writes, while errno is still its own. */
void exit_if_no_room(bool failed);

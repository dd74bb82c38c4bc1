/* Snapshots as a chain of waiting processes. To restore one ends all that came after it. */
#pragma once

#include <stdint.h>

void forks_open(void);

/* Returns in a new process, now and after each restore. */
void forks_hold(uint32_t slot);

_Noreturn void forks_restore(uint32_t slot);

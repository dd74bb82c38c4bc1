#pragma once

#include <stddef.h>

/* With a `dismissal`, that key is also pressed at each --More--. */
void keyboard_offer(const char *keys, size_t count, char dismissal);

/* Tell which keys were pressed since the offer, and withdraw the rest. */
void keyboard_report(void);

char keyboard_wait(void);

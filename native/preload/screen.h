/* The terminal: as much of the Linux console as a tty NetHack uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void screen_reset(void);
void screen_print(const char *bytes, size_t size);
void screen_keep_status_line(void);
bool screen_asks_for_more(void);

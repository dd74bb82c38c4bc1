/* One-shot breakpoints in the program's code. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void coverage_open(void);
void coverage_plant(const char *offsets, size_t size);
bool coverage_take_breakpoint(char *place);

/* Remove those that another fork has reached. */
void coverage_catch_up(void);

void coverage_report(void);

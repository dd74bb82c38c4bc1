/* Bytes that grow on the host's heap, even while the game runs. No snapshot holds them. */
#pragma once

#include "instance/instance.h"

struct log {
    char *bytes;
    size_t size, capacity;
};

/* Add `size` zeroed bytes. Returns them, or NULL if the log is full. */
void *log_extend(struct instance *game, struct log *log, size_t size);

/* The same with these bytes. Returns false if the log is full. */
bool log_append(struct instance *game, struct log *log, const void *bytes, size_t size);

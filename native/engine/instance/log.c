#include "instance/log.h"

#include <stdlib.h>

#include "instance/escape.h"

/* Only a game that has stopped asking for input logs this much between two readings. */
#define MOST_LOG_BYTES (1 << 28)

void *log_extend(struct instance *game, struct log *log, size_t size)
{
    if (log->size + size > MOST_LOG_BYTES)
        return NULL;
    if (log->size + size > log->capacity) {
        escape_defer(game);
        log->capacity = 2 * (log->size + size);
        if (!(log->bytes = realloc(log->bytes, log->capacity)))
            abort();
        escape_allow(game);
    }
    log->size += size;
    return memset(log->bytes + log->size - size, 0, size);
}

bool log_append(struct instance *game, struct log *log, const void *bytes, size_t size)
{
    void *room = size ? log_extend(game, log, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
    return room || !size;
}

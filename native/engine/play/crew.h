/* Threads that share out a list of jobs. The caller's is one of them. */
#pragma once

#include <stddef.h>

struct crew;
typedef void job(void *context, size_t index);

/* Returns NULL, with errno set, if a thread cannot start. */
struct crew *crew_new(size_t threads);
void crew_free(struct crew *crew);

/* Do jobs 0 to `count` - 1, begun in that order. After a fork the caller does them all. */
void crew_run(struct crew *crew, job *work, void *context, size_t count);

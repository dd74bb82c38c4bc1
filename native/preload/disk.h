/* The files that the game writes. They are in one flat folder, by the last part of their paths. */
#pragma once

#include <sys/types.h>

#include "world.h"

const char *disk_name_of(const char *path);
struct file *disk_find(const char *path);

/* An empty file, in place of any of that name. NULL if there is no room. */
struct file *disk_create(const char *path);

void disk_remove(struct file *file);
size_t disk_read(const struct file *file, size_t position, char *bytes, size_t size);
size_t disk_write(struct file *file, size_t position, const char *bytes, size_t size);

/* A real file, mapped for good. NULL if it cannot be read, or belongs to somebody's games. */
const char *disk_map(const char *path, size_t *size);
bool disk_hides(const char *path);

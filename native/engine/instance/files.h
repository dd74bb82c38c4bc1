/* The game's files, held in memory. Snapshots share them and a write makes a private copy. */
#pragma once

#include <sys/types.h>

#include "instance/instance.h"

struct folder *folder_retain(struct folder *folder);
void folder_release(struct instance *game, struct folder *folder);

/* A folder's names, by index until NULL, and a file's bytes or NULL. */
const char *folder_file_name(const struct folder *folder, size_t index);
const char *folder_file(const struct folder *folder, const char *name, size_t *size);

/* Create or replace a file, while no game is running. */
void file_install(struct instance *game, const char *name, const void *bytes, size_t size);

/* A file's bytes, or NULL if there is no such file. */
const char *file_contents(struct instance *game, const char *name, size_t *size);

/* These take `open` flags and set errno, as the system calls do. */
struct descriptor *file_open(struct instance *game, const char *path, int flags);
size_t file_read(struct instance *game, struct descriptor *file, void *bytes, size_t size);
void file_write(struct instance *game, struct descriptor *file, const void *bytes, size_t size);
off_t file_seek(struct instance *game, struct descriptor *file, off_t offset, int whence);
bool file_exists(struct instance *game, const char *path);
bool file_remove(struct instance *game, const char *path);
bool file_rename(struct instance *game, const char *from, const char *to);

/* The game's files, held in memory. Snapshots share them and a write makes a private copy. */
#pragma once

#include <sys/types.h>

#include "instance/world.h"

struct folder;
extern struct folder *live_folder;
extern const struct hook file_hooks[];

struct folder *folder_retain(struct folder *folder);
void folder_release(struct folder *folder);

/* Create a file before any game starts. */
void file_install(const char *name, const void *bytes, size_t size);

/* A file's bytes, or NULL if there is no such file. */
const char *file_contents(const char *name, size_t *size);

/* These take `open` flags and set errno, as the system calls do. */
struct descriptor *file_open(const char *path, int flags);
size_t file_read(struct descriptor *file, void *bytes, size_t size);
void file_write(struct descriptor *file, const void *bytes, size_t size);
off_t file_seek(struct descriptor *file, off_t offset, int whence);

/* The open file with this number, or NULL. */
struct descriptor *file_numbered(int number);

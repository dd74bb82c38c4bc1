/* Copies of the whole game. Each is immutable and shares its unchanged pages with others. */
#pragma once

#include "instance/instance.h"

struct snapshot;

/* Remember the library as it is before any game, or take that from the instance's home. */
void snapshot_init(struct instance *game);
struct snapshot *snapshot_blank(struct instance *game);
void snapshot_restore_blank(struct instance *game);

/* Note that the live state is about to change. */
void snapshot_touch(struct instance *game);

/* Capture the parts that are written only while a game starts. */
void snapshot_note_new_game(struct instance *game);

struct snapshot *snapshot_take(struct instance *game);
void snapshot_restore(struct instance *game, struct snapshot *snapshot);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
void snapshot_release(struct instance *game, struct snapshot *snapshot);

/* A stretch of memory, and a snapshot's copy of it. The first parts are the constant ones. */
struct part {
    char *live;
    const char *saved;
    size_t size;
};
#define CONSTANT_PARTS 2

size_t snapshot_part_count(const struct snapshot *snapshot);
struct part snapshot_part(struct instance *game, struct snapshot *snapshot, size_t index);
struct part snapshot_stack(struct instance *game, struct snapshot *snapshot);
const struct folder *snapshot_folder(const struct snapshot *snapshot);

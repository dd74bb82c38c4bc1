/* Copies of the whole game. Each is immutable and shares its unchanged pages with others. */
#pragma once

#include "instance/instance.h"

struct snapshot;

/* Remember the library as it is before any game. */
void snapshot_init(struct instance *game);
void snapshot_restore_blank(struct instance *game);

/* Note that the live state is about to change. */
void snapshot_touch(struct instance *game);

/* Capture the parts that are written only while a game starts. */
void snapshot_note_new_game(struct instance *game);

struct snapshot *snapshot_take(struct instance *game);
void snapshot_restore(struct instance *game, struct snapshot *snapshot);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
void snapshot_release(struct instance *game, struct snapshot *snapshot);

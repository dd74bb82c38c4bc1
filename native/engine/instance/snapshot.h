/* Copies of the whole game. Each is immutable and shares its unchanged pages with others. */
#pragma once

#include "library/library.h"

struct snapshot;

/* Remember the library as it is before any game. */
void snapshot_init(void);
void snapshot_restore_blank(void);

/* Note that the live state is about to change. */
void snapshot_touch(void);

/* Capture the parts that are written only while a game starts. */
void snapshot_note_new_game(void);

struct snapshot *snapshot_take(void);
void snapshot_restore(struct snapshot *snapshot);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
void snapshot_release(struct snapshot *snapshot);

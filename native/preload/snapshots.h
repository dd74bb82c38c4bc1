/* Copies of the whole game, in pages that they share. Python numbers them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void snapshots_hold(uint32_t slot);
void snapshots_restore(uint32_t slot);
void snapshots_forget(uint32_t slot);

/* Only this library writes to DISK, so its pages need no comparing. */
void snapshots_note_write(size_t disk_page);

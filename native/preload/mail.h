/* Orders come from Python, and news goes back, a packet at a time (binary/protocol.py). */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum order { BEGIN, WRITE, PRESS, TYPE, RESEED, HOLD, RESTORE, FORGET, READ, PLANT, WATCH };
enum news {
    STATUS, SCREEN, TYPED, SAID, FORMAT, STACK, IMPOSSIBLE, PANIC, STOPPED, REACHED, CONTENT,
    NO_LUCK
};

struct record {
    uint32_t kind, size;
    char bytes[];
} __attribute__((packed));

void mail_open(int socket);

/* NULL at the end of a packet. */
const struct record *mail_next_order(void);

/* Send the news, and wait for the next packet. */
void mail_exchange(void);

/* Dropped if the packet is too full. Room is kept for how the game stops, and there is always room
 * for the status, the screen and the keys typed. */
void mail_tell(enum news kind, const void *bytes, size_t size);

/* How many bytes of ordinary news can still be told. */
size_t mail_room(void);

/* Zeroed, and shared with every fork. */
void *shared_memory(size_t size);

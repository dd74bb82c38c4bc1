#include "mail.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PACKET_BYTES = 1 << 16, RESERVED_BYTES = 1 << 14, RESERVED_FOR_ALARMS = 1 << 12 };

/* Shared, so that a fork that takes over carries on in the same packet. */
static struct {
    size_t received, obeyed, told;
    char orders[PACKET_BYTES], news[PACKET_BYTES];
} *box;
static int peer;

void *shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        syscall(SYS_exit_group, ENOMEM);
    return memory;
}

void mail_open(int socket)
{
    box = shared_memory(sizeof *box);
    peer = socket;
}

const struct record *mail_next_order(void)
{
    if (box->obeyed >= box->received)
        return NULL;
    const struct record *order = (void *)(box->orders + box->obeyed);
    box->obeyed += sizeof *order + order->size;
    return order;
}

void mail_exchange(void)
{
    ssize_t size = send(peer, box->news, box->told, MSG_NOSIGNAL);
    if (size > 0)
        size = recv(peer, box->orders, sizeof box->orders, 0);
    if (size <= 0)
        syscall(SYS_exit_group, 0);
    box->received = size;
    box->obeyed = box->told = 0;
}

size_t mail_room(void)
{
    size_t taken = box->told + RESERVED_BYTES + sizeof(struct record);
    return taken < PACKET_BYTES ? PACKET_BYTES - taken : 0;
}

void mail_tell(enum news kind, const void *bytes, size_t size)
{
    bool is_needed = kind == STATUS || kind == SCREEN || kind == TYPED;
    bool is_alarm = kind >= FORMAT && kind <= STOPPED;
    size_t kept = is_needed ? 0 : RESERVED_BYTES - is_alarm * RESERVED_FOR_ALARMS;
    if (box->told + sizeof(struct record) + size + kept > PACKET_BYTES)
        return;
    struct record *record = (void *)(box->news + box->told);
    *record = (struct record){kind, size};
    memcpy(record->bytes, bytes, size);
    box->told += sizeof *record + size;
}

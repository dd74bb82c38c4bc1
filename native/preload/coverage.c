#include "coverage.h"

#include <string.h>
#include <sys/mman.h>

#include "image.h"
#include "mail.h"
#include "world.h"

enum { BREAKPOINT = 0xcc, WAS_PLANTED = 0x100 };

static struct {
    size_t count, told;
    uint32_t offsets[];
} *reached;
static uint16_t *originals; /* by the byte's place in the code */
static size_t removed;

void coverage_open(void)
{
    size_t size = image.code_end - image.code;
    reached = shared_memory(sizeof *reached + size * sizeof(uint32_t));
    originals = shared_memory(size * sizeof *originals);
}

void coverage_plant(const char *offsets, size_t size)
{
    if (mprotect(image.code, image.code_end - image.code, PROT_READ | PROT_WRITE | PROT_EXEC))
        return;
    for (uint32_t offset; size >= sizeof offset; size -= sizeof offset, offsets += sizeof offset) {
        memcpy(&offset, offsets, sizeof offset);
        char *place = image.base + offset;
        if (place >= image.code && place < image.code_end && *place != (char)BREAKPOINT) {
            originals[place - image.code] = WAS_PLANTED | (uint8_t)*place;
            *place = (char)BREAKPOINT;
        }
    }
}

void coverage_catch_up(void)
{
    for (; removed < reached->count; removed++) {
        char *place = image.base + reached->offsets[removed];
        *place = originals[place - image.code];
    }
}

bool coverage_take_breakpoint(char *place)
{
    if (place < image.code || place >= image.code_end || !originals[place - image.code])
        return false;
    reached->offsets[reached->count++] = place - image.base;
    coverage_catch_up();
    return true;
}

void coverage_report(void)
{
    size_t count = reached->count - reached->told, room = mail_room() / sizeof(uint32_t);
    count = count < room / 2 ? count : room / 2;
    if (count)
        mail_tell(REACHED, reached->offsets + reached->told, count * sizeof(uint32_t));
    reached->told += count;
}

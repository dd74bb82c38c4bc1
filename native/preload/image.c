#include "image.h"

#include <link.h>
#include <sys/auxv.h>

#include "world.h"

struct image image;

static uintptr_t page_of(uintptr_t address)
{
    return address / PAGE * PAGE;
}

static int survey(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    const ElfW(Phdr) *headers = object->dlpi_phdr, *last = headers + object->dlpi_phnum;
    bool is_program = (uintptr_t)headers == getauxval(AT_PHDR);
    bool is_loader = !is_program && object->dlpi_addr == getauxval(AT_BASE);
    uintptr_t frozen_end = 0;
    for (const ElfW(Phdr) *it = headers; it < last; it++)
        if (it->p_type == PT_GNU_RELRO)
            frozen_end = page_of(object->dlpi_addr + it->p_vaddr + it->p_memsz);
    for (const ElfW(Phdr) *it = headers; it < last; it++) {
        uintptr_t start = object->dlpi_addr + it->p_vaddr, end = start + it->p_memsz;
        bool is_ours = start <= (uintptr_t)&image && (uintptr_t)&image < end;
        if (it->p_type != PT_LOAD || is_ours || is_loader)
            continue;
        start = page_of(start), end = page_of(end + PAGE - 1);
        if (is_program && it->p_flags & PF_X) {
            image.base = (char *)object->dlpi_addr;
            image.code = (char *)start, image.code_end = (char *)end;
        }
        start = start < frozen_end ? frozen_end : start;
        if (!(it->p_flags & PF_W) || start >= end || image.segment_count == MOST_SEGMENTS)
            continue;
        struct segment segment = {(char *)start, (end - start) / PAGE};
        image.segments[image.segment_count++] = segment;
        if (is_program)
            image.data = (void *)start, image.data_end = (void *)end;
    }
    return 0;
}

void image_survey(void)
{
    dl_iterate_phdr(survey, NULL);
}

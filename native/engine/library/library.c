#include "library/library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_SIZE 4096
#define HUGE_PAGE_SIZE (2 << 20)
#define COLLAPSE 25 /* MADV_COLLAPSE, which older headers lack */

static void *replacement_for(const struct hook *const *tables, const char *name)
{
    for (; *tables; tables++)
        for (const struct hook *hook = *tables; hook->name; hook++)
            if (hook->name[0] == name[0] && strcmp(hook->name, name) == 0)
                return hook->replacement;
    return NULL;
}

static uintptr_t dynamic_entry(const struct library *nh, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = nh->map->l_ld;
    while (entry->d_tag != tag)
        entry++;
    return entry->d_un.d_val;
}

struct imports {
    const ElfW(Rela) *entries;
    const ElfW(Sym) *symbols;
    const char *names;
    size_t count;
};

static struct imports imports_of(const struct library *nh)
{
    return (struct imports){
        .entries = (void *)dynamic_entry(nh, DT_JMPREL),
        .symbols = (void *)dynamic_entry(nh, DT_SYMTAB),
        .names = (void *)dynamic_entry(nh, DT_STRTAB),
        .count = dynamic_entry(nh, DT_PLTRELSZ) / sizeof(ElfW(Rela)),
    };
}

static const char *import_name(const struct imports *imports, size_t index)
{
    return imports->names + imports->symbols[ELF64_R_SYM(imports->entries[index].r_info)].st_name;
}

static void rebind(struct library *nh, const struct hook *const *tables)
{
    struct imports imports = imports_of(nh);
    for (size_t i = 0; i < imports.count; i++) {
        void **slot = (void **)(nh->base + imports.entries[i].r_offset);
        void *replacement = replacement_for(tables, import_name(&imports, i));
        if (replacement)
            *slot = replacement;
        if ((char *)(slot + 1) > nh->data_start)
            nh->data_start = (char *)(slot + 1); /* .data follows the table */
    }
}

void *library_redirect(const struct library *nh, const char *name, void *replacement)
{
    struct imports imports = imports_of(nh);
    for (size_t i = 0; i < imports.count; i++)
        if (strcmp(import_name(&imports, i), name) == 0) {
            void **slot = (void **)(nh->base + imports.entries[i].r_offset), *before = *slot;
            *slot = replacement;
            return before;
        }
    return NULL;
}

void library_switch_hooks(const struct library *nh, const struct hook *hooks, bool on)
{
    for (const struct hook *hook = hooks; hook->name; hook++)
        library_redirect(nh, hook->name, on ? hook->replacement : dlsym(nh->handle, hook->name));
}

static int find_segments(struct dl_phdr_info *object, size_t size, void *library)
{
    (void)size;
    struct library *nh = library;
    if ((char *)object->dlpi_addr != nh->base)
        return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        char *start = nh->base + part->p_vaddr, *end = start + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            nh->data_end = end;
        else if (part->p_type == PT_LOAD && part->p_flags & PF_X)
            nh->code_start = start, nh->code_end = end;
        else if (part->p_type == PT_GNU_EH_FRAME)
            nh->unwind_index = start;
    }
    return 1;
}

void library_construct(const struct library *nh)
{
    void (**constructors)(void) = (void *)(nh->base + dynamic_entry(nh, DT_INIT_ARRAY));
    for (size_t i = 0; i < dynamic_entry(nh, DT_INIT_ARRAYSZ) / sizeof *constructors; i++)
        constructors[i]();
}

const char *library_load(struct library *nh, const char *path, const struct hook *const *tables)
{
    nh->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (!nh->handle || dlinfo(nh->handle, RTLD_DI_LINKMAP, &nh->map))
        return dlerror();
#define FIND(type, name, ...)                                                                    \
    if (!(nh->name = dlsym(nh->handle, SYMBOL(name))))                                           \
        return "the game library has no symbol " #name;
    GAME_DATA(FIND)
    GAME_FUNCTIONS(FIND)
    nh->base = (char *)nh->map->l_addr;
    rebind(nh, tables);
    dl_iterate_phdr(find_segments, nh);
    return NULL;
}

static bool map_segment(char *base, int file, const ElfW(Phdr) *part)
{
    size_t before = part->p_vaddr % PAGE_SIZE, size = before + part->p_filesz;
    char *start = base + part->p_vaddr - before;
    int access = PROT_READ | (part->p_flags & PF_W ? PROT_WRITE : 0) |
                 (part->p_flags & PF_X ? PROT_EXEC : 0);
    bool has_bss = part->p_memsz > part->p_filesz;
    if ((has_bss && mprotect(start, before + part->p_memsz, access)) ||
        mmap(start, size, access, MAP_PRIVATE | MAP_FIXED, file, part->p_offset - before) != start)
        return false;
    if (has_bss)
        memset(start + size, 0, -size % PAGE_SIZE);
    return true;
}

static bool map_segments(const struct library *original, char *base)
{
    const ElfW(Ehdr) *header = (void *)original->base;
    const ElfW(Phdr) *parts = (void *)(original->base + header->e_phoff);
    int file = open(original->map->l_name, O_RDONLY | O_CLOEXEC);
    bool mapped = file >= 0;
    for (int i = 0; mapped && i < header->e_phnum; i++)
        mapped = parts[i].p_type != PT_LOAD || map_segment(base, file, &parts[i]);
    if (file >= 0)
        close(file);
    return mapped;
}

/* Many copies of the code in small pages overflow the processor's cache of addresses. The first
 * two megabytes are code and constants, so one huge page serves all copies, if Linux grants it. */
static bool share_huge_page(struct library *original, char *base)
{
    if (!original->huge_page) {
        char *page = mmap(NULL, HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
                          -1, 0);
        if (page == MAP_FAILED)
            return false;
        original->huge_page = memcpy(page, base, HUGE_PAGE_SIZE);
    }
    /* With an old size of zero, the same memory is mapped a second time. */
    if (mremap(original->huge_page, 0, HUGE_PAGE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, base) != base)
        return false;
    return mprotect(base, HUGE_PAGE_SIZE, PROT_READ | PROT_EXEC) == 0 &&
           madvise(base, HUGE_PAGE_SIZE, COLLAPSE) == 0;
}

/* The library has four kinds of relocation, and each is an address plus an addend. */
static void relocate(const struct library *original, char *base, ElfW(Sxword) table,
                     ElfW(Sxword) size)
{
    const ElfW(Sym) *symbols = (void *)dynamic_entry(original, DT_SYMTAB);
    const ElfW(Rela) *entry = (void *)dynamic_entry(original, table);
    for (size_t left = dynamic_entry(original, size) / sizeof *entry; left--; entry++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(entry->r_info)];
        bool is_foreign = symbol != symbols && symbol->st_shndx == SHN_UNDEF;
        *(char **)(base + entry->r_offset) = is_foreign
                                                 ? *(char **)(original->base + entry->r_offset)
                                                 : base + symbol->st_value + entry->r_addend;
    }
}

static void *moved(const struct library *original, void *address, char *base)
{
    char *place = address;
    bool is_inside = place >= original->base && place <= original->data_end;
    return is_inside ? base + (place - original->base) : place;
}

bool library_copy(struct library *nh, struct library *original, char *base,
                  const struct hook *const *tables)
{
    if (!map_segments(original, base) ||
        (!share_huge_page(original, base) && !map_segments(original, base)))
        return false;
    relocate(original, base, DT_RELA, DT_RELASZ);
    relocate(original, base, DT_JMPREL, DT_PLTRELSZ);
    *nh = *original;
#define MOVE(type, name, ...) nh->name = moved(original, nh->name, base);
    GAME_DATA(MOVE)
    GAME_FUNCTIONS(MOVE)
    MOVE(, base) MOVE(, code_start) MOVE(, code_end) MOVE(, unwind_index)
    MOVE(, data_start) MOVE(, data_end)
    rebind(nh, tables);
    return true;
}

#include "library/library.h"

#include <dlfcn.h>
#include <link.h>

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

/* The window layer's globals were built on the host's heap, before the rebinding. */
static void construct_again(const struct library *nh)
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
    construct_again(nh);
    return NULL;
}

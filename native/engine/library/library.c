/* Load nle's libnethack.so, unmodified, and point its imports at our own versions.
 *
 * The library calls libc, libstdc++ and its own exported functions through one table of
 * addresses, so filling in that table moves all of its state to where snapshots can see it. */
#include "library/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "hooks/cxx.h"
#include "hooks/observations.h"
#include "hooks/prompts.h"
#include "hooks/random.h"
#include "hooks/streams.h"
#include "hooks/system.h"
#include "hooks/variants.h"
#include "instance/arena.h"
#include "instance/fence.h"
#include "instance/files.h"
#include "instance/snapshot.h"
#include "play/play.h"
#include "play/retry.h"

struct game nh;
static void *library;
static struct link_map *map;

static const struct hook *const HOOK_TABLES[] = {
    arena_hooks,  cxx_hooks,    fence_hooks, file_hooks,   observation_hooks, play_hooks,
    prompt_hooks, random_hooks, retry_hooks, stream_hooks, system_hooks,      variant_hooks,
};

static void *replacement_for(const char *name)
{
    for (size_t table = 0; table < COUNT(HOOK_TABLES); table++)
        for (const struct hook *hook = HOOK_TABLES[table]; hook->name; hook++)
            if (hook->name[0] == name[0] && strcmp(hook->name, name) == 0)
                return hook->replacement;
    return NULL;
}

static uintptr_t dynamic_entry(ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = map->l_ld;
    while (entry->d_tag != tag)
        entry++;
    return entry->d_un.d_val;
}

static struct {
    const ElfW(Rela) *entries;
    const ElfW(Sym) *symbols;
    const char *names;
    size_t count;
} imports;

static const char *import_name(size_t index)
{
    return imports.names + imports.symbols[ELF64_R_SYM(imports.entries[index].r_info)].st_name;
}

static void **import_slot(size_t index)
{
    return (void **)(nh.base + imports.entries[index].r_offset);
}

static void rebind(void)
{
    imports.entries = (void *)dynamic_entry(DT_JMPREL);
    imports.symbols = (void *)dynamic_entry(DT_SYMTAB);
    imports.names = (void *)dynamic_entry(DT_STRTAB);
    imports.count = dynamic_entry(DT_PLTRELSZ) / sizeof *imports.entries;
    for (size_t i = 0; i < imports.count; i++) {
        void **slot = import_slot(i), *replacement = replacement_for(import_name(i));
        if (replacement)
            *slot = replacement;
        if ((char *)(slot + 1) > nh.data_start)
            nh.data_start = (char *)(slot + 1); /* .data follows the table */
    }
}

void *game_redirect(const char *name, void *replacement)
{
    for (size_t i = 0; i < imports.count; i++)
        if (strcmp(import_name(i), name) == 0) {
            void *before = *import_slot(i);
            *import_slot(i) = replacement;
            return before;
        }
    return NULL;
}

void game_switch_hooks(const struct hook *hooks, bool on)
{
    for (const struct hook *hook = hooks; hook->name; hook++)
        game_redirect(hook->name, on ? hook->replacement : dlsym(library, hook->name));
}

static int find_segments(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    if ((char *)object->dlpi_addr != nh.base)
        return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        char *start = nh.base + part->p_vaddr, *end = start + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            nh.data_end = end;
        else if (part->p_type == PT_LOAD && part->p_flags & PF_X)
            nh.code_start = start, nh.code_end = end;
        else if (part->p_type == PT_GNU_EH_FRAME)
            nh.unwind_index = start;
    }
    return 1;
}

/* The window layer's globals were built on the host's heap, before the rebinding. */
static void construct_again(void)
{
    void (**constructors)(void) = (void *)(nh.base + dynamic_entry(DT_INIT_ARRAY));
    for (size_t i = 0; i < dynamic_entry(DT_INIT_ARRAYSZ) / sizeof *constructors; i++)
        constructors[i]();
}

const char *game_load(const char *path)
{
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map))
        return dlerror();
#define FIND(type, name, ...)                                                                    \
    if (!(nh.name = dlsym(library, SYMBOL(name))))                                               \
        return "the game library has no symbol " #name;
    GAME_DATA(FIND)
    GAME_FUNCTIONS(FIND)
    if (!arena_init())
        return "could not set up the game's memory";
    nh.base = (char *)map->l_addr;
    rebind();
    dl_iterate_phdr(find_segments, NULL);
    construct_again();
    snapshot_init();
    /* Runs before the library's destructors, which a half-played game would crash. */
    atexit(snapshot_restore_blank);
    return NULL;
}

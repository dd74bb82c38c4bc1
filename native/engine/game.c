/* Load nle's libnethack.so, unmodified, and point its imports at our own versions.
 *
 * The library calls libc, libstdc++ and its own exported functions through one table of
 * addresses, so filling in that table moves all of its state to where snapshots can see it. */
#include "game.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "arena.h"
#include "cxx.h"
#include "files.h"
#include "observations.h"
#include "play.h"
#include "prompts.h"
#include "random.h"
#include "retry.h"
#include "snapshot.h"
#include "streams.h"
#include "system.h"
#include "variants.h"

struct game nh;

static const struct hook *const HOOK_TABLES[] = {
    arena_hooks,  cxx_hooks,   file_hooks,   observation_hooks, play_hooks,    prompt_hooks,
    random_hooks, retry_hooks, stream_hooks, system_hooks,      variant_hooks,
};

static void *replacement_for(const char *name)
{
    for (size_t table = 0; table < COUNT(HOOK_TABLES); table++)
        for (const struct hook *hook = HOOK_TABLES[table]; hook->name; hook++)
            if (hook->name[0] == name[0] && strcmp(hook->name, name) == 0)
                return hook->replacement;
    return NULL;
}

static uintptr_t dynamic_entry(const struct link_map *map, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = map->l_ld;
    while (entry->d_tag != tag)
        entry++;
    return entry->d_un.d_val;
}

static void rebind(const struct link_map *map)
{
    const ElfW(Rela) *slots = (void *)dynamic_entry(map, DT_JMPREL);
    const ElfW(Sym) *symbols = (void *)dynamic_entry(map, DT_SYMTAB);
    const char *names = (void *)dynamic_entry(map, DT_STRTAB);
    size_t count = dynamic_entry(map, DT_PLTRELSZ) / sizeof *slots;
    for (size_t i = 0; i < count; i++) {
        void **slot = (void **)(map->l_addr + slots[i].r_offset);
        void *replacement = replacement_for(names + symbols[ELF64_R_SYM(slots[i].r_info)].st_name);
        if (replacement)
            *slot = replacement;
        if ((char *)(slot + 1) > nh.data_start)
            nh.data_start = (char *)(slot + 1); /* .data follows the table */
    }
}

static int find_data_end(struct dl_phdr_info *object, size_t size, void *map)
{
    (void)size;
    if (object->dlpi_addr != ((struct link_map *)map)->l_addr)
        return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            nh.data_end = (char *)(object->dlpi_addr + part->p_vaddr + part->p_memsz);
    return 1;
}

/* The window layer's globals were built on the host's heap, before the rebinding. */
static void construct_again(const struct link_map *map)
{
    void (**constructors)(void) = (void *)(map->l_addr + dynamic_entry(map, DT_INIT_ARRAY));
    for (size_t i = 0; i < dynamic_entry(map, DT_INIT_ARRAYSZ) / sizeof *constructors; i++)
        constructors[i]();
}

const char *game_load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    struct link_map *map;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map))
        return dlerror();
#define FIND(type, name, ...)                                                                    \
    if (!(nh.name = dlsym(library, SYMBOL(name))))                                               \
        return "the game library has no symbol " #name;
    GAME_DATA(FIND)
    GAME_FUNCTIONS(FIND)
    if (!cxx_init(library) || !arena_init())
        return "could not set up the game's memory";
    rebind(map);
    dl_iterate_phdr(find_data_end, map);
    construct_again(map);
    snapshot_init();
    /* Runs before the library's destructors, which a half-played game would crash. */
    atexit(snapshot_restore_blank);
    return NULL;
}

#include "play/load.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "hooks/cxx.h"
#include "hooks/descriptors.h"
#include "hooks/formats.h"
#include "hooks/heap.h"
#include "hooks/observations.h"
#include "hooks/probes.h"
#include "hooks/prompts.h"
#include "hooks/random.h"
#include "hooks/streams.h"
#include "hooks/system.h"
#include "hooks/terminal.h"
#include "hooks/variants.h"
#include "hooks/words.h"
#include "instance/arena.h"
#include "instance/files.h"
#include "instance/running.h"
#include "instance/snapshot.h"
#include "instance/window.h"
#include "play/listen.h"
#include "play/play.h"
#include "play/retry.h"

/* The main instance has all but the first table. */
static const struct hook *const HOOK_TABLES[] = {
    terminal_hooks, cxx_hooks,    descriptor_hooks, heap_hooks,  observation_hooks,
    play_hooks,     prompt_hooks, random_hooks,     retry_hooks, stream_hooks,
    system_hooks,   variant_hooks, word_hooks,      listen_hooks, format_hooks,
    NULL,
};

struct instance *instance_new(void)
{
    struct instance *game =
        mmap(NULL, sizeof *game, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return game != MAP_FAILED && (game->probes = calloc(1, sizeof *game->probes)) ? game : NULL;
}

/* Runs before the library's destructors, which a half-played game would crash. */
static void wind_up(int status, void *game)
{
    (void)status;
    running = game;
    snapshot_restore_blank(game);
}

const char *instance_load(struct instance *game, const char *path, const char *nhdat, size_t size)
{
    static const char *const EMPTY[] = {EMPTY_FILES};
    for (size_t i = 0; i < COUNT(EMPTY); i++)
        file_install(game, EMPTY[i], "", 0);
    file_install(game, "nhdat", nhdat, size);
    if (!arena_init(game, NULL))
        return "could not set up the game's memory";
    running = game->home = game;
    const char *problem = library_load(&game->nh, path, HOOK_TABLES + 1);
    if (!problem) {
        library_construct(&game->nh); /* the loader did it with the host's heap */
        snapshot_init(game);
        on_exit(wind_up, game);
    }
    return problem;
}

struct instance *instance_copy(struct instance *original, struct instance *home)
{
    _Static_assert(sizeof(struct instance) + sizeof(struct probes) <= WINDOW_LIBRARY, "no room");
    char *window = window_reserve();
    struct instance *game = (struct instance *)window;
    if (!window)
        return NULL;
    if (mprotect(window, WINDOW_LIBRARY, PROT_READ | PROT_WRITE) ||
        !arena_init(game, window + WINDOW_STACK) ||
        !library_copy(&game->nh, &original->nh, window + WINDOW_LIBRARY, HOOK_TABLES)) {
        window_give_back(window);
        return NULL;
    }
    game->home = home ? home : game, game->in_window = true;
    game->probes = (struct probes *)(game + 1);
    running = game;
    if (!home) {
        snapshot_restore_blank(original);
        game->folder = folder_retain(original->folder);
        library_construct(&game->nh);
    }
    snapshot_init(game);
    return game;
}

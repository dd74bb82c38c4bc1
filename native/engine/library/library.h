/* One loaded copy of the game's library. It calls libc, libstdc++ and its own exported functions
 * through one table of addresses, so filling in that table decides where its state goes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "library/fields.h"
#include "nle_build/hooks.h"
#include "nle_build/symbols.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct library {
#define DECLARE_DATA(type, name) type *name;
#define DECLARE_FUNCTION(result, name, parameters) result(*name) parameters;
    GAME_DATA(DECLARE_DATA)
    GAME_FUNCTIONS(DECLARE_FUNCTION)
    void *handle;
    struct link_map *map;
    char *base, *code_start, *code_end, *unwind_index;
    char *data_start, *data_end; /* .data and .bss */
    char *huge_page;             /* what its copies share; NULL until there is one */
};

/* A function that the game is to call in place of the one it names. Tables end with {0}. */
struct hook {
    const char *name;
    void *replacement;
};

/* Load the library, with the hooks of these tables, up to a NULL, in place. Returns NULL, or what
 * went wrong. */
const char *library_load(struct library *nh, const char *path, const struct hook *const *tables);

/* Map a loaded library again at `base`, with these hooks as well. The copy shares its code with the
 * original. Returns false, with errno set, if it cannot. */
bool library_copy(struct library *nh, struct library *original, char *base,
                  const struct hook *const *tables);

/* Run the constructors of the window layer's globals, which then use the game's heap. */
void library_construct(const struct library *nh);

/* Send the game's calls of a function elsewhere. Returns where they went, or NULL if nowhere. */
void *library_redirect(const struct library *nh, const char *name, void *replacement);

/* Put in, or take out, hooks on functions that are not otherwise hooked. */
void library_switch_hooks(const struct library *nh, const struct hook *hooks, bool on);

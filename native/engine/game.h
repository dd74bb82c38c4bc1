/* The loaded game library: its symbols, and accessors for the fields of its structs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define NUMBER(name, offset, type)                                                               \
    static inline long name(const void *base)                                                    \
    {                                                                                            \
        type value;                                                                              \
        memcpy(&value, (const char *)base + (offset), sizeof value);                             \
        return (long)value;                                                                      \
    }
#define BITS(name, offset, shift, count)                                                         \
    static inline long name(const void *base)                                                    \
    {                                                                                            \
        return ((const uint8_t *)base)[offset] >> (shift) & ((1 << (count)) - 1);                \
    }
#define POINTER(name, offset)                                                                    \
    static inline char *name(const void *base)                                                   \
    {                                                                                            \
        return *(char *const *)((const char *)base + (offset));                                  \
    }
#define PART(name, offset)                                                                       \
    static inline void *name(void *base)                                                         \
    {                                                                                            \
        return (char *)base + (offset);                                                          \
    }
#include "layout.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* isaac64.h: isaac64_ctx */
struct generator {
    uint32_t unread, padding;
    uint64_t results[256], memory[256], a, b, c;
};

/* rnd.c: rnglist */
struct generator_slot {
    int (*draw)(int);
    uint64_t initialised;
    struct generator state;
};

#define GAME_DATA(X)                                                                             \
    X(char, u) X(char, level) X(char, mons) X(char, mvitals) X(char, objects) X(char, obj_descr) \
    X(char, rooms) X(char, dungeons) X(char, quest_status) X(char, urole) X(char, inv_pos)       \
    X(char, upstair) X(char, dnstair) X(char, upladder) X(char, dnladder) X(char, sstairs)       \
    X(char, program_state) X(char, flags) X(char, iflags) X(char, windowprocs) X(char, settings) \
    X(char, toplines) X(char, xwaitingforspace) X(char *, invent) X(char *, ftrap)               \
    X(char *, sp_levchn) X(char *, uball) X(char *, current_nle_ctx) X(int, n_dgns)              \
    X(long, moves) X(long, ubirthday) X(char, has_strong_rngseed)                                \
    X(struct generator_slot, rnglist) X(int, WIN_MESSAGE) X(char *, wins) X(char, extcmdlist)   \
    X(char, context) X(char, youmonst) X(char, spl_book) X(int, multi) X(long, monstermoves)     \
    X(char *, migrating_mons) X(char *, mydogs) X(char *, migrating_objs)

/* winrl.cc: methods of NetHackRL */
#define FILL_OBSERVATION _ZN10nethack_rl9NetHackRL8fill_obsEP15nle_observation
#define STORE_DESCRIPTION _ZN10nethack_rl9NetHackRL24store_screen_descriptionEiii
#define SPELLED(name) #name
#define SYMBOL(name) SPELLED(name)

#define GAME_FUNCTIONS(X)                                                                        \
    X(void *, nle_start, (void *, void *, void *))                                               \
    X(void *, nle_step, (void *, void *))                                                        \
    X(void, nle_init_lgen_rng, (void))                                                           \
    X(void, nle_swap_to_lgen, (int))                                                             \
    X(void, nle_swap_to_core, (int))                                                             \
    X(void, FILL_OBSERVATION, (void *, void *))                                                  \
    X(void, STORE_DESCRIPTION, (void *, int, int, int))                                          \
    X(void, set_random, (unsigned long, int (*)(int)))                                           \
    X(void, isaac64_init, (struct generator *, const void *, int))                               \
    X(uint64_t, isaac64_next_uint64, (struct generator *))                                       \
    X(int, getpos, (void *, int, const char *))                                                  \
    X(int, get_count, (char *, int, long, long *, int))                                          \
    X(void, more, (void))                                                                        \
    X(void, tty_getlin, (const char *, char *))                                                  \
    X(int, tty_yn_function, (const char *, const char *, int))                                   \
    X(int, tty_get_ext_cmd, (void))                                                              \
    X(int, tty_select_menu, (int, int, void *))                                                  \
    X(void, paniclog, (const char *, const char *))                                              \
    X(void, panic, (const char *, ...))                                                          \
    X(void, impossible, (const char *, ...))                                                     \
    X(void, sanity_check, (void))                                                                \
    X(void, tty_putstr, (int, int, const char *))                                                \
    X(void *, alloc, (unsigned))                                                                 \
    X(int, rn2, (int)) X(int, rn2_on_display_rng, (int)) X(int, rnd, (int)) X(int, rnl, (int))   \
    X(int, rne, (int)) X(int, rnz, (int)) X(int, d, (int, int))                                  \
    X(char *, get_rnd_text, (const char *, char *, int (*)(int)))                                \
    X(void, bot, (void))                                                                         \
    X(void, recalc_mapseen, (void))                                                              \
    X(int, movemon, (void))                                                                      \
    X(void, mdamageu, (void *, int))                                                             \
    X(void, done, (int))                                                                         \
    X(void *, tmt_open, (size_t, size_t, void *, void *, void *, bool))                          \
    X(char *, tmt_screen, (void *))                                                              \
    X(size_t *, tmt_cursor, (void *))                                                            \
    X(signed char, vt_char_color_extract, (void *))                                              \
    X(signed char, acurr, (int))                                                                 \
    X(signed char, acurrstr, (void))                                                             \
    X(signed char, exist_artifact, (int, const char *))                                          \
    X(char *, artiname, (int))                                                                   \
    X(char *, dungeon_branch, (const char *))

struct game {
#define DECLARE_DATA(type, name) type *name;
#define DECLARE_FUNCTION(result, name, parameters) result(*name) parameters;
    GAME_DATA(DECLARE_DATA)
    GAME_FUNCTIONS(DECLARE_FUNCTION)
    char *base, *code_start, *code_end, *unwind_index;
    char *data_start, *data_end; /* .data and .bss */
};
extern struct game nh;

/* A function that the game is to call in place of the one it names. Tables end with {0}. */
struct hook {
    const char *name;
    void *replacement;
};

/* Load the library and rebind its calls. Returns NULL, or what went wrong. */
const char *game_load(const char *path);

/* Send the game's calls of a function elsewhere. Returns where they went, or NULL if nowhere. */
void *game_redirect(const char *name, void *replacement);

/* Put in, or take out, hooks on functions that are not otherwise hooked. */
void game_switch_hooks(const struct hook *hooks, bool on);

static inline bool on_map(int x, int y)
{
    return x >= 1 && x < NH_COLNO && y >= 0 && y < NH_ROWNO;
}

/* A square is an index into the game's own [COLNO][ROWNO] arrays. */
#define SQUARES (NH_COLNO * NH_ROWNO)

static inline int square_at(long x, long y)
{
    return (int)(x * NH_ROWNO + y);
}

static inline const char *tile_on(int square)
{
    return (char *)level_locations(nh.level) + square * RM_SIZE;
}

static inline const char *monster_on(int square)
{
    return ((char **)level_monsters(nh.level))[square];
}

static inline const char *pile_on(int square)
{
    return ((char **)level_objects(nh.level))[square];
}

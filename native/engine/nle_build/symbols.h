/* The variables that the engine reads and writes in the library, and the functions it calls. */
#pragma once

#include "nle_build/shapes.h"

/* winrl.cc: methods of NetHackRL */
#define FILL_OBSERVATION _ZN10nethack_rl9NetHackRL8fill_obsEP15nle_observation
#define STORE_DESCRIPTION _ZN10nethack_rl9NetHackRL24store_screen_descriptionEiii
#define LIST_INVENTORY _ZN10nethack_rl9NetHackRL23update_inventory_methodEv
/* libstdc++: the one header that all empty strings share */
#define EMPTY_STRING _ZNSs4_Rep20_S_empty_rep_storageE

#define SPELLED(name) #name
#define SYMBOL(name) SPELLED(name)

#define GAME_DATA(X)                                                                             \
    X(char, u) X(char, level) X(char, mons) X(char, mvitals) X(char, objects) X(char, obj_descr) \
    X(char, rooms) X(char, dungeons) X(char, quest_status) X(char, urole) X(char, inv_pos)       \
    X(char, upstair) X(char, dnstair) X(char, upladder) X(char, dnladder) X(char, sstairs)       \
    X(char, program_state) X(char, flags) X(char, iflags) X(char, windowprocs) X(char, settings) \
    X(char, toplines) X(char, xwaitingforspace) X(char *, invent) X(char *, ftrap)               \
    X(char *, sp_levchn) X(char *, uball) X(char *, current_nle_ctx) X(int, n_dgns)              \
    X(long, moves) X(long, ubirthday) X(char, has_strong_rngseed)                                \
    X(struct generator_slot, rnglist) X(int, WIN_MESSAGE) X(char *, wins) X(char, extcmdlist)    \
    X(char, context) X(char, youmonst) X(char, spl_book) X(int, multi) X(long, monstermoves)     \
    X(char *, migrating_mons) X(char *, mydogs) X(char *, migrating_objs) X(void, EMPTY_STRING) \
    X(int, WIN_MAP)

#define GAME_FUNCTIONS(X)                                                                        \
    X(void *, nle_start, (void *, void *, void *))                                               \
    X(void *, nle_step, (void *, void *))                                                        \
    X(void, nle_set_seed, (void *, uint64_t, uint64_t, char, uint64_t))                          \
    X(int, nle_fflush, (void *))                                                                 \
    X(void, tty_print_glyph, (int, int, int, int, int))                                          \
    X(void, tty_status_update, (int, void *, int, int, int, void *))                             \
    X(void, nle_swap_to_lgen, (int))                                                             \
    X(void, nle_swap_to_core, (int))                                                             \
    X(void, FILL_OBSERVATION, (void *, void *))                                                  \
    X(void, STORE_DESCRIPTION, (void *, int, int, int))                                          \
    X(void, LIST_INVENTORY, (void *))                                                            \
    X(void, tty_clear_nhwindow, (int))                                                           \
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
    X(void, update_topl, (const char *))                                                         \
    X(void *, alloc, (unsigned))                                                                 \
    X(int, rn2, (int)) X(int, rn2_on_display_rng, (int)) X(int, rnd, (int)) X(int, rnl, (int))   \
    X(int, rne, (int)) X(int, rnz, (int)) X(int, d, (int, int))                                  \
    X(char *, get_rnd_text, (const char *, char *, int (*)(int)))                                \
    X(long, botl_score, (void))                                                                  \
    X(void, bot, (void))                                                                         \
    X(int, strncmpi, (const char *, const char *, int))                                          \
    X(char *, strstri, (const char *, const char *))                                             \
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

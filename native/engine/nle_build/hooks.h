/* The calls of the library that the engine answers: the symbol called, and the function that
 * stands in for it. Each list becomes a table in the file that has those functions. */
#pragma once

#include "nle_build/symbols.h"

/* heap.c */
#define HEAP_HOOKS                                                                               \
    {"malloc", on_malloc}, {"calloc", on_calloc}, {"realloc", on_realloc}, {"free", on_free},    \
    {"alloc", on_alloc}, {"_Znwm", allocate_object}, {"_ZdlPv", on_free},                        \
    {"create_fcontext_stack", provide_stack}, {"tmt_open", open_terminal}

/* cxx.c */
#define CXX_HOOKS                                                                                \
    {"_ZNSs4_Rep9_S_createEmmRKSaIcE", create}, {"_ZNSs4_Rep10_M_destroyERKSaIcE", destroy},     \
    {"_ZNSs6assignEPKcm", assign_bytes}, {"_ZNSs6assignERKSs", assign_string},                   \
    {"_ZNSsC1ERKSs", construct_copy}

/* descriptors.c */
#define DESCRIPTOR_HOOKS                                                                         \
    {"open", on_open}, {"creat", on_creat}, {"close", on_close}, {"read", on_read},              \
    {"write", on_write}, {"lseek", on_lseek}, {"access", on_access}, {"unlink", on_unlink},      \
    {"rename", on_rename}, {"fdopen", numbered}

/* streams.c */
#define STREAM_HOOKS                                                                             \
    {"fopen", on_fopen}, {"fclose", on_fclose}, {"fread", on_fread}, {"fwrite", on_fwrite},      \
    {"fgetc", on_fgetc}, {"_IO_getc", on_fgetc}, {"fputc", on_fputc}, {"_IO_putc", on_fputc},    \
    {"fputs", on_fputs}, {"fgets", on_fgets}, {"fprintf", on_fprintf}, {"fscanf", on_fscanf},    \
    {"fseek", on_fseek}, {"ftell", on_ftell}, {"rewind", on_rewind}

/* system.c */
#define SYSTEM_HOOKS                                                                             \
    {"time", on_time}, {"localtime", on_localtime}, {"mktime", timegm}, {"qsort", on_qsort},     \
    {"paniclog", on_paniclog}, {"abort", on_abort}, {"exit", on_exit_call},                      \
    {"_exit", on_exit_call}, {"_ZSt17__throw_bad_allocv", on_throw},                             \
    {"_ZSt19__throw_logic_errorPKc", on_throw}, {"_ZSt20__throw_length_errorPKc", on_throw},     \
    /* No environment, no login, no terminal. */                                                 \
    {"getenv", zero}, {"getlogin", zero}, {"getpwnam", zero}, {"getpwuid", on_getpwuid},         \
    {"getcwd", zero}, {"isatty", zero}, {"getuid", one}, {"getpid", one},                        \
    {"ioctl", failure}, {"tcgetattr", zero}, {"tcsetattr", zero}, {"fileno", zero},              \
    /* Calls that succeed by doing nothing. */                                                   \
    {"sigaction", zero}, {"sleep", zero}, {"chmod", zero}, {"fcntl", zero},                      \
    {"fflush", zero}, {"ferror", zero}, {"clearerr", zero}, {"perror", zero},                    \
    {"__cxa_atexit", zero}, {"_ZNSt8ios_base4InitC1Ev", zero},                                   \
    /* Used by the options menu, configuration files and recordings alone. */                    \
    {"regcomp", unsupported}, {"fmemopen", unsupported}, {"ungetc", unsupported}

/* random.c */
#define RANDOM_HOOKS                                                                             \
    {"sys_random_seed", read_entropy}, {"isaac64_init", seed_later}, {"isaac64_next_uint64", draw}

/* prompts.c */
#define PROMPT_HOOKS                                                                             \
    {"get_count", on_get_count}, {"more", on_more}, {"tty_yn_function", on_choice},              \
    {"tty_getlin", on_line}, {"tty_select_menu", on_menu}, {"getpos", on_position},              \
    {"tty_get_ext_cmd", on_extended}

/* variants.c */
#define VARIANT_HOOKS                                                                            \
    {"nle_swap_to_lgen", before_making_a_level}, {"nle_swap_to_core", after_making_a_level},     \
    {"nle_fopen_wizkit_file", open_wizkit}

/* terminal.c */
#define TERMINAL_HOOKS                                                                           \
    {"tty_print_glyph", print_glyph}, {"tty_status_update", print_status},                       \
    {"nle_fflush", flush_output}

/* observations.c */
#define OBSERVATION_HOOKS                                                                        \
    {SYMBOL(FILL_OBSERVATION), on_observation}, {SYMBOL(STORE_DESCRIPTION), on_description},     \
    {SYMBOL(LIST_INVENTORY), on_inventory}, {"tty_clear_nhwindow", on_clearing}

/* formats.c */
#define FORMAT_HOOKS {"sprintf", print}

/* words.c */
#define WORD_HOOKS {"strncmpi", compare}, {"strstri", find}

/* play.c */
#define PLAY_HOOKS {"bot", on_status_line}

/* retry.c */
#define RETRY_HOOKS                                                                              \
    {"recalc_mapseen", before_overview}, {"movemon", before_monsters_move},                      \
    {"mdamageu", before_damage}, {"done", before_ending}

/* listen.c */
#define LISTEN_HOOKS {"update_topl", before_message}

/* probes.c: each of these is in place only while its probe is on. */
#define MESSAGE_HOOKS {"tty_putstr", on_text}
#define DRAW_HOOKS                                                                               \
    {"rn2", on_rn2}, {"rn2_on_display_rng", on_rn2_on_display_rng}, {"rnd", on_rnd},             \
    {"rnl", on_rnl}, {"rne", on_rne}, {"rnz", on_rnz}, {"d", on_d},                              \
    {"get_rnd_text", on_random_text}
#define ALARM_HOOKS {"panic", on_panic}, {"impossible", on_impossible}

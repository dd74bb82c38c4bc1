/* The inner loop of the search: play one script under different luck until it comes out right. */
#pragma once

#include "instance/snapshot.h"

#define ANY_QUESTION (-1) /* as a step's prompt */
#define MOST_STEPS 16
#define MOST_CLAUSES 24
#define MOST_DROPS 32
#define MOST_KEYS_TYPED 131072

struct text {
    const char *bytes;
    size_t size;
};

/* Keys to type at a prompt of this kind whose question starts with this text. */
struct step {
    int prompt;
    struct text question, keys;
    int optional;
};

/* Holds if the gauge, read with this argument, lies between the bounds. */
struct clause {
    int gauge;
    long argument, least, most;
};

struct steps {
    size_t count;
    struct step at[MOST_STEPS];
};

struct clauses {
    size_t count;
    struct clause at[MOST_CLAUSES];
};

/* A kind of item, and the rolls that make one: of 100 for its class, and of 1000 for its type. */
struct drop {
    long kind, class_start, class_stop, type_start, type_stop;
};

struct drops {
    size_t count;
    struct drop at[MOST_DROPS];
};

struct attempt {
    struct steps script;     /* the last step is the prompt to end at; its keys are not typed */
    struct steps asides;     /* prompts that may come at any time */
    struct clauses early;    /* tested after the hero's action, before monsters move */
    int watching;            /* whether `early` is tested again on every later turn */
    struct clauses accept;   /* tested at the end */
    struct clauses prefer;   /* likewise, but waived once `picky_tries` have got that far */
    long picky_tries;
    /* Roll n types `reroll` n times in front of the script or, if `numbered`, n and `reroll`. */
    struct text reroll;
    int numbered;
    long first_roll, tries;
    /* If not 0, skip rolls whose first draw would not be a multiple of this. */
    long lucky_draw;
    /* If there are any, a try must leave one on the floor. Rolls that cannot are skipped. */
    struct drops drops;
    /* A try must keep `hit_points`, less `slack` for each that failed to, but at least `floor`. */
    long hit_points, floor;
    double slack;
};

/* Why a try was rejected: one of these, or the number of the gauge whose clause did not hold. */
enum { OFF_SCRIPT = -1, TOO_PAINFUL = -2 };

struct result {
    bool accepted; /* if so, the live game is where the accepted try left it */
    int objection; /* to the last try that got as far as the monsters' turn, if any did */
    long next_roll, tries, keys_tried;
    size_t key_count;
    char keys[MOST_KEYS_TYPED];
};

extern const struct hook retry_hooks[];

void retry(struct instance *game, struct snapshot *start, const struct attempt *attempt,
           struct result *result);

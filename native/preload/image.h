/* Where the program and its libraries lie in memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SEGMENTS = 40 };

extern struct image {
    bool is_hosted; /* Until then, libraries that are starting up see the real system. */
    char *base, *code, *code_end;
    void *data, *data_end;
    /* All that can be written, in whole pages, except in this library and in the loader. */
    struct segment {
        char *start;
        size_t pages;
    } segments[MOST_SEGMENTS];
    size_t segment_count;
} image;

void image_survey(void);

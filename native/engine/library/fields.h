/* Accessors for the fields of the game's structs: `you_ux(u)` is the game's `u.ux`. */
#pragma once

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
#include "nle_build/layout.h"

/* How entropy follows from the seed and the keys (docs/run-format.md). */
#pragma once

#include <stdint.h>

enum { ENTROPY_READ = 256 };

static inline uint64_t splitmix64(uint64_t bits)
{
    bits += UINT64_C(0x9e3779b97f4a7c15);
    bits ^= bits >> 30;
    bits *= UINT64_C(0xbf58476d1ce4e5b9);
    bits ^= bits >> 27;
    bits *= UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

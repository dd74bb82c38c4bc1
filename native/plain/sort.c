#include <stdlib.h>
#include <string.h>

#include "room.h"

typedef int comparison(const void *, const void *);

static void merge_sort(char *items, char *spare, size_t count, size_t width, comparison *order)
{
    if (count <= 1)
        return;
    size_t half = count / 2;
    merge_sort(items, spare, half, width, order);
    merge_sort(items + half * width, spare, count - half, width, order);

    size_t low = 0, high = half;
    for (size_t filled = 0; filled < count; filled++) {
        int low_first = high == count
                        || (low < half && order(items + low * width, items + high * width) <= 0);
        size_t taken = low_first ? low++ : high++;
        memcpy(spare + filled * width, items + taken * width, width);
    }
    memcpy(items, spare, count * width);
}

/* Stable, which libc's is only in some versions. */
EXPORTED void qsort(void *items, size_t count, size_t width, comparison *order)
{
    if (count <= 1)
        return;
    char *spare = calloc(count, width);
    if (spare == NULL)
        abort();
    merge_sort(items, spare, count, width, order);
    free(spare);
}

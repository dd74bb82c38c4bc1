"""The engine's quicker sprintf (hooks/formats.c), against libc's."""

import subprocess

from test_native_sources import COMPILER

# It prints each difference, then how many calls were compared and how many took the short way.
DRIVER = r"""
#include <limits.h>
#include "hooks/formats.c"
#include "instance/running.c"

static int compared, quick;

#define COMPARE(start, format, ...)                                                 \
    for (int side = 0, sizes[2]; side < 2; side++) {                                \
        static char buffer[256], ours[256];                                         \
        strcpy(memset(buffer, '~', sizeof buffer), start);                          \
        sizes[side] = (side ? sprintf : print)(buffer, format, __VA_ARGS__);        \
        if (!side)                                                                  \
            memcpy(ours, buffer, sizeof ours), compared++, quick += is_simple(format); \
        else if (sizes[0] != sizes[1] || memcmp(ours, buffer, sizeof ours))         \
            printf("%s gives %.200s, not %s\n", format, ours, buffer);              \
    }
#define EACH(type, name, ...) \
    for (type all[] = {__VA_ARGS__}, *name = all; name < all + COUNT(all); name++)

typedef const char *text;

int main(void)
{
    static struct instance game;
    static struct probes probes;
    running = &game, game.probes = &probes;
    EACH(text, flags, "", "-", "0", "-0", "0-", "00", "+", " ", "#")
    EACH(text, width, "", "1", "2", "8", "30", ".3", "5.2")
    EACH(text, kind, "d", "ld", "X", "lX", "x", "u", "hd", "c", "s") {
        char format[32];
        snprintf(format, sizeof format, "<%%%s%s%s>", *flags, *width, *kind);
        if (**kind == 's') {
            EACH(text, value, "", "a", "100%d", "a long sword \xe9", NULL)
                COMPARE("", format, *value);
        } else {
            EACH(long, value, 0, 7, -1, 10, 'a', 255, -255, INT_MAX, INT_MIN, LONG_MAX, LONG_MIN)
                COMPARE("", format, *value);
        }
    }
    EACH(text, format, "", "plain", "100%%", "%d%%", "%d%s%c%ld%02X", "%-3d|%9s|%c%4ld", "%d%.1s")
        COMPARE("", *format, -5, "two", '3', 4L << 40, 10);
    COMPARE("a wand", "%s of %s", buffer, "light");
    printf("%d %d", compared, quick);
}
"""


def test_it_prints_what_libc_prints(tmp_path):
    driver = tmp_path / "driver"
    # With these the compiler neither checks nor replaces the calls of libc's.
    flags = "-O2", "-w", "-fno-builtin", "-U_FORTIFY_SOURCE"
    subprocess.run([*COMPILER, *flags, "-xc", "-", "-o", driver], input=DRIVER.encode(), check=True)
    *differences, counts = subprocess.check_output([driver]).splitlines()
    assert differences == []
    compared, quick = map(int, counts.split())
    assert 400 < quick < compared

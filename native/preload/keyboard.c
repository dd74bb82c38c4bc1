#include "keyboard.h"

#include <errno.h>
#include <string.h>

#include "faults.h"
#include "luck.h"
#include "mail.h"
#include "screen.h"
#include "world.h"

/* A few commands' messages, so that a game that never stops talking still answers. */
enum { MOST_DISMISSALS = 1024, MOST_KEYS = 4096, MESSAGE_ROWS = 4, WIPED_BYTES = 1 << 14 };

static struct {
    const char *next, *end;
    char dismissal;
    size_t dismissed, count;
    char typed[MOST_KEYS + MOST_DISMISSALS];
} offer;

void keyboard_offer(const char *keys, size_t count, char dismissal)
{
    offer.next = keys;
    /* Only keys that are to be reported need room. */
    offer.end = keys + (dismissal && count > MOST_KEYS ? MOST_KEYS : count);
    offer.dismissal = dismissal;
    offer.dismissed = offer.count = 0;
}

void keyboard_report(void)
{
    if (offer.dismissal)
        mail_tell(TYPED, offer.typed, offer.count);
    keyboard_offer(NULL, 0, 0);
}

static bool take(char *key)
{
    const struct screen *screen = &WORLD->screen;
    bool is_more = offer.dismissal && offer.dismissed < MOST_DISMISSALS && screen_asks_for_more();
    if (!is_more && offer.next == offer.end)
        return false;
    if (is_more && screen->row < MESSAGE_ROWS)
        mail_tell(SAID, screen->characters, screen->row * COLUMNS + screen->column);
    offer.dismissed += is_more;
    *key = is_more ? offer.dismissal : *offer.next++;
    if (offer.dismissal)
        offer.typed[offer.count++] = *key;
    return true;
}

/* A variable that the game forgets to set must not show whether there was a restore. */
__attribute__((noinline)) static void wipe_unused_stack(void)
{
    char unused[WIPED_BYTES];
    explicit_bzero(unused, sizeof unused);
}

char keyboard_wait(void)
{
    char key;
    fflush(stdout);
    screen_keep_status_line();
    WORLD->waiting_at = __builtin_frame_address(0);
    while (!take(&key))
        yield();
    WORLD->pressed++;
    luck_mix((uint8_t)key);
    faults_note_progress();
    wipe_unused_stack();
    errno = 0;
    /* As a terminal's driver does. Before 3.6 a return ends no line (getline.c: tty_getlin). */
    return key == '\r' ? '\n' : key;
}

#include "hooks/words.h"

#include "hooks/probes.h"
#include "instance/running.h"

/* A bug hunt has to see a fault in the game's own function. */
static bool is_hurried(const struct instance *game)
{
    return game->retrying && !(game->probes->on & PROBE_ALARMS);
}

/* libc's folding depends on the locale, and orders bytes above 127 the other way. */
static char folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int compare(const char *left, const char *right, int most)
{
    struct instance *game = running;
    if (!is_hurried(game))
        return game->nh.strncmpi(left, right, most);
    int same = 0;
    while (same != most && left[same] && folded(left[same]) == folded(right[same]))
        same++;
    if (same == most)
        return 0;
    if (!left[same] || !right[same])
        return !right[same] - !left[same];
    return folded(left[same]) < folded(right[same]) ? -1 : 1;
}

static char *find(const char *text, const char *part)
{
    struct instance *game = running;
    if (!is_hurried(game) || !*part)
        return game->nh.strstri(text, part);
    for (; *text; text++) {
        size_t same = 0;
        while (part[same] && folded(text[same]) == folded(part[same]))
            same++;
        if (!part[same])
            return (char *)text;
    }
    return NULL;
}

const struct hook word_hooks[] = {WORD_HOOKS, {0}};

#include "hooks/cxx.h"

#include "instance/arena.h"
#include "instance/running.h"

/* In the reference-counted string ABI, a string is one pointer to just past this header. */
struct text {
    size_t length, capacity;
    int other_owners; /* -1 when it must not be shared */
};

static struct text *header(char *string)
{
    return (struct text *)string - 1;
}

static struct text *create(size_t capacity)
{
    struct text *text = arena_allocate(running, sizeof *text + capacity + 1);
    *text = (struct text){.capacity = capacity};
    return text;
}

static void release(struct instance *game, char *string)
{
    if (header(string) != game->nh.EMPTY_STRING && header(string)->other_owners-- <= 0)
        arena_free(game, header(string));
}

static char *copy(const char *bytes, size_t length)
{
    struct text *text = create(length);
    text->length = length;
    *(char *)mempcpy(text + 1, bytes, length) = '\0';
    return (char *)(text + 1);
}

static char *share(const struct library *nh, char *string)
{
    if (header(string)->other_owners < 0)
        return copy(string, header(string)->length);
    if (header(string) != nh->EMPTY_STRING)
        header(string)->other_owners++;
    return string;
}

static char **replace(struct instance *game, char **target, char *string)
{
    release(game, *target);
    *target = string;
    return target;
}

static char **assign_bytes(char **target, const char *bytes, size_t length)
{
    return replace(running, target, copy(bytes, length));
}

static char **assign_string(char **target, char **source)
{
    return replace(running, target, share(&running->nh, *source));
}

static void construct_copy(char **target, char **source)
{
    *target = share(&running->nh, *source);
}

static void destroy(struct text *text)
{
    arena_free(running, text);
}

const struct hook cxx_hooks[] = {CXX_HOOKS, {0}};

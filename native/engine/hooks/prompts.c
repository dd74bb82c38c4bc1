#include "hooks/prompts.h"

#include "instance/running.h"

/* Prompts nest (a search inside a menu), so each puts back the one that it interrupted. */
#define ASKING(kind, text, call)                                                                 \
    struct world *world = &running->world;                                                       \
    enum prompt outer = world->asking;                                                           \
    const char *outer_question = world->question;                                                \
    world->asking = kind, world->question = text;                                                \
    call;                                                                                        \
    world->asking = outer, world->question = outer_question

static int on_get_count(char *allowed, int first, long most, long *count, int echo)
{
    struct instance *game = running;
    if (iflags_in_parse(game->nh.iflags))
        game->world.command_began = game->world.pressed;
    return game->nh.get_count(allowed, first, most, count, echo);
}

static void on_more(void)
{
    ASKING(AT_MORE, NULL, running->nh.more());
}

static int on_choice(const char *question, const char *choices, int fallback)
{
    running->world.choices = choices;
    ASKING(AT_CHOICE, question, int key = running->nh.tty_yn_function(question, choices, fallback));
    return key;
}

static void on_line(const char *question, char *answer)
{
    ASKING(AT_LINE, question, running->nh.tty_getlin(question, answer));
}

static int on_menu(int window, int how, void *selection)
{
    running->world.menu = window;
    ASKING(AT_MENU, NULL, int count = running->nh.tty_select_menu(window, how, selection));
    return count;
}

static int on_position(void *position, int force, const char *goal)
{
    ASKING(AT_POSITION, goal, int result = running->nh.getpos(position, force, goal));
    return result;
}

static int on_extended(void)
{
    ASKING(AT_EXTENDED, NULL, int command = running->nh.tty_get_ext_cmd());
    return command;
}

enum prompt current_prompt(struct instance *game)
{
    if (game->world.outcome != PLAYING)
        return AT_END;
    if (*game->nh.xwaitingforspace && game->world.asking != AT_MENU)
        return AT_MORE;
    if (game->world.asking != AT_COMMAND)
        return game->world.asking;
    /* With number_pad the game reads a key before any count (cmd.c: parse). */
    bool half_typed =
        game->world.command_began != game->world.pressed && !iflags_num_pad(game->nh.iflags);
    return iflags_in_parse(game->nh.iflags) && !half_typed ? AT_COMMAND : AT_OTHER;
}

const char *current_question(struct instance *game)
{
    const char *question = game->world.question;
    return question && current_prompt(game) == game->world.asking ? question : "";
}

void current_choices(struct instance *game, char *keys, size_t room)
{
    size_t count = 0;
    if (current_prompt(game) == AT_CHOICE && game->world.choices)
        count = stpncpy(keys, game->world.choices, room - 1) - keys;
    if (current_prompt(game) == AT_MENU)
        for (char *item = window_mlist(game->nh.wins[game->world.menu]); item && count < room - 1;
             item = menu_item_next(item))
            if (menu_item_selector(item))
                keys[count++] = menu_item_selector(item);
    keys[count] = '\0';
}

const struct hook prompt_hooks[] = {PROMPT_HOOKS, {0}};

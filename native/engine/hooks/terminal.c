#include "hooks/terminal.h"

#include "instance/running.h"

static void print_glyph(int window, int x, int y, int glyph, int background)
{
    if (running->world.prints)
        running->nh.tty_print_glyph(window, x, y, glyph, background);
}

static void print_status(int field, void *value, int change, int percent, int color, void *masks)
{
    if (running->world.prints)
        running->nh.tty_status_update(field, value, change, percent, color, masks);
}

static int flush_output(void *stream)
{
    struct instance *game = running;
    if (game->tape && !game->aside) {
        char *output = nle_outbuf(*game->nh.current_nle_ctx);
        size_t size = nle_outbuf_write_ptr(*game->nh.current_nle_ctx) - output;
        game->tape->overflowed |= !log_append(game, &game->tape->output, output, size);
    }
    return game->nh.nle_fflush(stream);
}

void terminal_mark_tape(struct instance *game, unsigned char key)
{
    const long *status = *(long **)obs_blstats(game->world.observation);
    struct tape_mark mark = {game->tape->output.size, status[NH_NLE_BL_SCORE], key};
    game->tape->overflowed |= !log_append(game, &game->tape->marks, &mark, sizeof mark);
}

const struct hook terminal_hooks[] = {TERMINAL_HOOKS, {0}};

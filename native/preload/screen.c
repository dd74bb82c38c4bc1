#include "screen.h"

#include <string.h>

#include "world.h"

enum { PLAIN, ESCAPED, SEQUENCE, ONE_MORE };
enum { GRAY = 7, BRIGHT = 8, INVERSE = 16, CELLS = ROWS * COLUMNS, TAB_STOP = 8 };
enum { DELETE = 0x7f };

static struct screen *const screen = &WORLD->screen;
static struct pen *const pen = &WORLD->pen;

static void erase(size_t first, size_t end)
{
    memset(screen->characters + first, ' ', end - first);
    memset(screen->colors + first, 0, end - first);
}

void screen_reset(void)
{
    erase(0, CELLS);
    memset(screen->status_line, ' ', COLUMNS);
}

static void go_to(int row, int column)
{
    screen->row = row < 0 ? 0 : row < ROWS ? row : ROWS - 1;
    screen->column = column < 0 ? 0 : column < COLUMNS ? column : COLUMNS - 1;
}

static void start_new_line(void)
{
    if (screen->row == ROWS - 1) {
        memmove(screen->characters, screen->characters + COLUMNS, CELLS - COLUMNS);
        memmove(screen->colors, screen->colors + COLUMNS, CELLS - COLUMNS);
        erase(CELLS - COLUMNS, CELLS);
    }
    go_to(screen->row + 1, 0);
}

/* Colours are numbered as in nle (nle.c: vt_char_color_extract). */
static void draw(uint8_t character)
{
    if (screen->column == COLUMNS)
        start_new_line();
    size_t cell = screen->row * COLUMNS + screen->column++;
    int color = pen->has_hue ? pen->hue + BRIGHT * pen->is_bold : character == ' ' ? 0 : GRAY;
    screen->characters[cell] = character;
    screen->colors[cell] = color + INVERSE * pen->is_inverse;
}

static void change_pen(unsigned code)
{
    if (code == 0)
        pen->has_hue = pen->is_bold = pen->is_inverse = false;
    else if (code == 1 || code == 22)
        pen->is_bold = code == 1;
    else if (code == 7 || code == 27)
        pen->is_inverse = code == 7;
    else if (code >= 30 && code <= 39)
        pen->has_hue = (pen->hue = code - 30) <= GRAY;
}

static void end_sequence(uint8_t letter)
{
    int first = pen->numbers[0], steps = first ?: 1;
    int column = screen->column < COLUMNS ? screen->column : COLUMNS - 1;
    size_t line = screen->row * COLUMNS, cell = line + column;
    switch (letter) {
    case 'A':
    case 'B':
        return go_to(screen->row + (letter == 'A' ? -steps : steps), screen->column);
    case 'C':
    case 'D':
        return go_to(screen->row, column + (letter == 'D' ? -steps : steps));
    case 'H':
        return go_to(steps - 1, (int)pen->numbers[1] - 1);
    case 'J':
        return erase(first ? 0 : cell, first == 1 ? cell + 1 : CELLS);
    case 'K':
        return erase(first ? line : cell, first == 1 ? cell + 1 : line + COLUMNS);
    case 'm':
        for (int i = 0; i <= pen->count; i++)
            change_pen(pen->numbers[i]);
    }
}

static void continue_sequence(uint8_t byte)
{
    unsigned *number = &pen->numbers[pen->count];
    if (byte >= '0' && byte <= '9') {
        *number = (*number * 10 + byte - '0') % 10000;
    } else if (byte == ';') {
        pen->count += number + 1 < pen->numbers + sizeof pen->numbers / sizeof *number;
    } else if (byte >= '@') {
        pen->state = PLAIN;
        end_sequence(byte);
    }
}

static void control(uint8_t byte)
{
    switch (byte) {
    case '\033':
        pen->state = ESCAPED;
        return;
    case '\n': /* A terminal's driver adds the return. */
        return start_new_line();
    case '\r':
        return go_to(screen->row, 0);
    case '\b':
        return go_to(screen->row, screen->column - 1 - (screen->column == COLUMNS));
    case '\t':
        return go_to(screen->row, (screen->column / TAB_STOP + 1) * TAB_STOP);
    }
}

void screen_print(const char *bytes, size_t size)
{
    for (const uint8_t *at = (const uint8_t *)bytes; size--; at++) {
        if (*at < ' ' || *at == DELETE) {
            control(*at);
        } else if (pen->state == PLAIN) {
            draw(*at);
        } else if (pen->state == SEQUENCE) {
            continue_sequence(*at);
        } else if (pen->state == ESCAPED) {
            pen->state = *at == '[' ? SEQUENCE : *at < '0' ? ONE_MORE : PLAIN;
            memset(pen->numbers, pen->count = 0, sizeof pen->numbers);
        } else {
            pen->state = PLAIN;
        }
    }
}

/* botl.c: bot2 */
void screen_keep_status_line(void)
{
    const uint8_t *line = screen->characters + CELLS - COLUMNS;
    if (memmem(line, COLUMNS, "HP:", 3) && memmem(line, COLUMNS, " AC:", 4))
        memcpy(screen->status_line, line, COLUMNS);
}

bool screen_asks_for_more(void)
{
    static const char more[] = "--More--";
    size_t size = sizeof more - 1;
    const uint8_t *cursor = screen->characters + screen->row * COLUMNS + screen->column;
    return screen->column >= size && !memcmp(cursor - size, more, size);
}

#include "hooks/formats.h"

#include <stdarg.h>
#include <stdio.h>

#include "hooks/probes.h"
#include "instance/running.h"

struct conversion {
    bool to_the_left, zero_filled, is_long;
    size_t width;
    char kind;
};

/* `at` is just after the percent sign. Returns the place after the conversion. */
static const char *read_conversion(const char *at, struct conversion *it)
{
    at += it->to_the_left = *at == '-';
    at += it->zero_filled = *at == '0';
    for (it->width = 0; *at >= '0' && *at <= '9'; at++)
        it->width = it->width * 10 + *at - '0';
    at += it->is_long = *at == 'l';
    it->kind = *at;
    return at + 1;
}

static bool is_simple(const char *format)
{
    for (struct conversion it; *format;) {
        if (*format++ != '%')
            continue;
        format = read_conversion(format, &it);
        bool simple = it.kind == 'd'   ? !it.zero_filled
                      : it.kind == 'X' ? !it.is_long && !it.to_the_left
                                       : (it.kind == 's' || it.kind == 'c') && !it.is_long &&
                                             !it.zero_filled;
        if (!simple)
            return false;
    }
    return true;
}

/* The game may print a buffer onto itself, so the text can overlap its place. */
static char *put(char *out, const char *text, size_t size, const struct conversion *it)
{
    size_t gap = it->width > size ? it->width - size : 0;
    memmove(it->to_the_left ? out : out + gap, text, size);
    if (gap)
        memset(it->to_the_left ? out + size : out, it->zero_filled ? '0' : ' ', gap);
    return out + gap + size;
}

static char *put_number(char *out, long value, const struct conversion *it)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    unsigned long rest = value < 0 ? -(unsigned long)value : (unsigned long)value;
    do {
        *--first = it->kind == 'X' ? "0123456789ABCDEF"[rest % 16] : '0' + (char)(rest % 10);
        rest = it->kind == 'X' ? rest / 16 : rest / 10;
    } while (rest);
    if (value < 0)
        *--first = '-';
    return put(out, first, end - first, it);
}

static int print_simply(char *buffer, const char *format, va_list values)
{
    char *out = buffer;
    for (struct conversion it; *format;) {
        if (*format != '%') {
            *out++ = *format++;
            continue;
        }
        format = read_conversion(format + 1, &it);
        if (it.kind == 's') {
            const char *text = va_arg(values, char *) ?: "(null)";
            out = put(out, text, strlen(text), &it);
        } else if (it.kind == 'c') {
            out = put(out, &(char){va_arg(values, int)}, 1, &it);
        } else {
            long value = it.is_long       ? va_arg(values, long)
                         : it.kind == 'X' ? (long)va_arg(values, unsigned)
                                          : (long)va_arg(values, int);
            out = put_number(out, value, &it);
        }
    }
    *out = '\0';
    return out - buffer;
}

static int print(char *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    /* A bug hunt has to see a fault where the plain game has it. */
    bool is_hunted = running->probes->on & PROBE_ALARMS;
    int size = !is_hunted && is_simple(format) ? print_simply(buffer, format, values)
                                               : vsprintf(buffer, format, values);
    va_end(values);
    return size;
}

const struct hook format_hooks[] = {FORMAT_HOOKS, {0}};

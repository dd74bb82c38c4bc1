#include "hooks/streams.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>

#include "instance/files.h"
#include "instance/running.h"

/* Our FILE * is the address of a descriptor; any other is one of the standard streams. */
static bool ours(struct instance *game, struct descriptor *file)
{
    return file >= game->world.descriptors && file < game->world.descriptors + DESCRIPTORS;
}

static struct descriptor *on_fopen(const char *path, const char *mode)
{
    return file_open(running, path, *mode == 'w'   ? O_CREAT | O_TRUNC
                                    : *mode == 'a' ? O_CREAT | O_APPEND
                                                   : 0);
}

static int on_fclose(struct descriptor *file)
{
    if (ours(running, file))
        file->open = false;
    return 0;
}

static size_t on_fread(void *bytes, size_t size, size_t count, struct descriptor *file)
{
    return ours(running, file) && size ? file_read(running, file, bytes, size * count) / size : 0;
}

static size_t on_fwrite(const void *bytes, size_t size, size_t count, struct descriptor *file)
{
    if (ours(running, file))
        file_write(running, file, bytes, size * count);
    return size ? count : 0;
}

static int on_fgetc(struct descriptor *file)
{
    unsigned char byte;
    return on_fread(&byte, 1, 1, file) ? byte : EOF;
}

static int on_fputc(int byte, struct descriptor *file)
{
    on_fwrite(&byte, 1, 1, file);
    return byte;
}

static int on_fputs(const char *text, struct descriptor *file)
{
    return on_fwrite(text, 1, strlen(text), file);
}

static char *on_fgets(char *line, int capacity, struct descriptor *file)
{
    struct instance *game = running;
    size_t size = 0;
    const char *contents = ours(game, file) ? file_contents(game, file->name, &size) : NULL;
    if (!contents || file->position >= size)
        return NULL;
    const char *start = contents + file->position;
    const char *end = memchr(start, '\n', size - file->position);
    size_t length = end ? (size_t)(end + 1 - start) : size - file->position;
    line[file_read(game, file, line, length < (size_t)capacity ? length : capacity - 1u)] = '\0';
    return line;
}

static int on_fprintf(struct descriptor *file, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return on_fputs(text, file);
}

/* The game scans whole lines of nhdat (dlb.c: readlibdir), and a record file that is empty. */
static int on_fscanf(struct descriptor *file, const char *format, ...)
{
    char line[256];
    if (!on_fgets(line, sizeof line, file))
        return EOF;
    va_list arguments;
    va_start(arguments, format);
    int matched = vsscanf(line, format, arguments);
    va_end(arguments);
    return matched;
}

static int on_fseek(struct descriptor *file, long offset, int whence)
{
    file_seek(running, file, offset, whence);
    return 0;
}

static long on_ftell(struct descriptor *file)
{
    return file->position;
}

static void on_rewind(struct descriptor *file)
{
    file->position = 0;
}

const struct hook stream_hooks[] = {STREAM_HOOKS, {0}};

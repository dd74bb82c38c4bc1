/* Takes over just before the game's `main`, and obeys orders between its keys. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "coverage.h"
#include "disk.h"
#include "faults.h"
#include "forks.h"
#include "image.h"
#include "keyboard.h"
#include "luck.h"
#include "mail.h"
#include "screen.h"
#include "snapshots.h"
#include "streams.h"

typedef int main_function(int count, char **arguments, char **environment);

bool is_forking;
static main_function *game_main;
static ucontext_t server;

struct beginning {
    uint64_t seed;
    int64_t clock;
    uint8_t spoils_freed, argument_count;
    char strings[]; /* the arguments and then the environment, each ended by a zero */
} __attribute__((packed));

static void begin(const struct beginning *it, size_t size)
{
    char *string = memcpy(WORLD->setting, it->strings, size -= sizeof *it);
    char **argument = WORLD->arguments, **variable = WORLD->environment;
    for (int i = 0; string < WORLD->setting + size; i++, string += strlen(string) + 1)
        *(i < it->argument_count ? argument++ : variable++) = string;
    environ = WORLD->environment;
    WORLD->spoils_freed = it->spoils_freed;
    WORLD->stage = PLAYING;
    luck_begin(it->seed, it->clock);
}

static void tell_content(const char *name)
{
    static char bytes[1 << 15];
    const struct file *file = disk_find(name);
    mail_tell(CONTENT, bytes, file ? disk_read(file, 0, bytes, sizeof bytes) : 0);
}

/* Whether the game is to run. */
static bool obey(const struct record *order)
{
    const char *bytes = order->bytes;
    uint64_t number = 0;
    memcpy(&number, bytes, order->size < sizeof number ? order->size : sizeof number);
    switch ((enum order)order->kind) {
    case BEGIN:
        begin((const void *)bytes, order->size);
        return true;
    case WRITE:
        number = strlen(bytes) + 1;
        disk_write(disk_create(bytes), 0, bytes + number, order->size - number);
        break;
    case PRESS:
        keyboard_offer(bytes, order->size, 0);
        return WORLD->stage == PLAYING;
    case TYPE:
        keyboard_offer(bytes + 1, order->size - 1, *bytes);
        return WORLD->stage == PLAYING;
    case RESEED:
        if (!luck_renew(number))
            mail_tell(NO_LUCK, "", 0);
        break;
    case HOLD:
        (is_forking ? forks_hold : snapshots_hold)(number);
        break;
    case RESTORE:
        is_forking ? forks_restore(number) : snapshots_restore(number);
        break;
    case FORGET:
        snapshots_forget(number);
        break;
    case READ:
        tell_content(bytes);
        break;
    case PLANT:
        coverage_plant(bytes, order->size);
        break;
    case WATCH:
        faults_set_watch(bytes);
    }
    return false;
}

/* Returns when the game has something to do. */
static void serve(void)
{
    for (;;) {
        faults_note_progress();
        keyboard_report();
        const struct record *order = mail_next_order();
        if (order && obey(order))
            return;
        if (!order) {
            uint64_t status[] = {WORLD->stage, WORLD->pressed, (uintptr_t)WORLD->waiting_at};
            coverage_report();
            /* Python looks for these two at the end. */
            mail_tell(STATUS, status, sizeof status);
            mail_tell(SCREEN, &WORLD->screen, sizeof WORLD->screen);
            mail_exchange();
        }
    }
}

void yield(void)
{
    if (is_forking)
        serve();
    else
        swapcontext(&WORLD->context, &server);
}

static void play(void)
{
    int count = 0;
    while (WORLD->arguments[count])
        count++;
    exit(game_main(count, WORLD->arguments, environ));
}

static void reserve(void *start, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (mmap(start, size, PROT_READ | PROT_WRITE, flags, -1, 0) != start)
        syscall(SYS_exit_group, ENOMEM);
}

static _Noreturn int host(int count, char **arguments, char **environment)
{
    (void)count, (void)arguments, (void)environment;
    is_forking = getenv("SAVESCUM_FORKS");
    mail_open(STDIN_FILENO);
    reserve(WORLD, HEAP + HEAP_BYTES + PAGE - (char *)WORLD);
    reserve(DISK, DISK_PAGES * PAGE);
    reserve(STACK_TOP - STACK_BYTES, STACK_BYTES);
    faults_watch();
    image_survey();
    coverage_open();
    forks_open();
    image.is_hosted = true;
    screen_reset();
    streams_replace_standard();
    if (is_forking) {
        serve();
        play();
    }
    getcontext(&WORLD->context);
    WORLD->context.uc_stack = (stack_t){.ss_sp = STACK_TOP - STACK_BYTES, .ss_size = STACK_BYTES};
    makecontext(&WORLD->context, play, 0);
    for (;;) {
        serve();
        swapcontext(&server, &WORLD->context);
    }
}

EXPORTED int __libc_start_main(main_function *main, int count, char **arguments, void *init,
                               void *fini, void *loader_fini, void *stack_end)
{
    game_main = main;
    return REAL(__libc_start_main)(host, count, arguments, init, fini, loader_fini, stack_end);
}

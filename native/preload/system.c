/* The rest of the system, as the game sees it: one user, one terminal, and no other process. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "faults.h"
#include "image.h"

enum { USER_ID = 1000 };

#define ANSWER(declaration, answer) \
    EXPORTED declaration \
    { \
        return answer; \
    }

ANSWER(uid_t getuid(void), USER_ID)
ANSWER(uid_t geteuid(void), USER_ID)
ANSWER(gid_t getgid(void), USER_ID)
ANSWER(gid_t getegid(void), USER_ID)
ANSWER(int setuid(uid_t user), 0)
ANSWER(int setgid(gid_t group), 0)
ANSWER(char *getlogin(void), getenv("USER"))
ANSWER(struct passwd *getpwnam(const char *name), getpwuid(USER_ID))

EXPORTED struct passwd *getpwuid(uid_t id)
{
    static struct passwd user = {.pw_uid = USER_ID, .pw_gid = USER_ID};
    user.pw_name = user.pw_gecos = getlogin();
    user.pw_dir = user.pw_shell = getenv("HOME");
    return &user;
}

/* A shell, a pager or a compressor seems to run and to succeed. */
ANSWER(pid_t fork(void), getpid() + 1)
ANSWER(pid_t waitpid(pid_t child, int *status, int options), (status ? *status = 0 : 0, fork()))
ANSWER(pid_t wait(int *status), waitpid(0, status, 0))
ANSWER(int system(const char *command), 0)
ANSWER(FILE *popen(const char *command, const char *mode), (errno = EPERM, NULL))
ANSWER(int kill(pid_t process, int number), (errno = ESRCH, -1))
ANSWER(int chmod(const char *path, mode_t mode), 0)
ANSWER(int mkdir(const char *path, mode_t mode), 0)

ANSWER(sighandler_t signal(int number, sighandler_t handler), SIG_DFL)
ANSWER(sighandler_t __sysv_signal(int number, sighandler_t handler), SIG_DFL)
ANSWER(int sigaction(int number, const struct sigaction *new, struct sigaction *old),
       (old ? *old = (struct sigaction){0}, 0 : 0))

ANSWER(unsigned sleep(unsigned seconds), 0)
ANSWER(int usleep(useconds_t microseconds), 0)
ANSWER(int nanosleep(const struct timespec *wanted, struct timespec *left), 0)

ANSWER(int isatty(int number), (unsigned)number <= STDERR_FILENO)
ANSWER(int tcsetattr(int number, int when, const struct termios *modes), 0)

EXPORTED int tcgetattr(int number, struct termios *modes)
{
    *modes = (struct termios){
        .c_oflag = OPOST | ONLCR,
        .c_cflag = B38400 | CS8,
        .c_lflag = ICANON | ECHO,
        .c_cc = {[VINTR] = CTRL('c'), [VERASE] = 0x7f, [VKILL] = CTRL('u')},
    };
    return 0;
}

EXPORTED int ioctl(int number, unsigned long request, ...)
{
    if (request != TIOCGWINSZ)
        return errno = ENOTTY, -1;
    va_list rest;
    va_start(rest, request);
    *va_arg(rest, struct winsize *) = (struct winsize){.ws_row = ROWS, .ws_col = COLUMNS};
    va_end(rest);
    return 0;
}

EXPORTED void exit(int status)
{
    if (!image.is_hosted)
        syscall(SYS_exit_group, status);
    fflush(stdout);
    faults_stop(ENDED, status ? "the game exited with an error" : "");
}
ALSO_NAMED(_exit, exit);

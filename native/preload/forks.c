#include "forks.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "coverage.h"
#include "faults.h"
#include "mail.h"

enum { NOBODY = -1 };

static volatile int64_t *wanted;

void forks_open(void)
{
    wanted = shared_memory(sizeof *wanted);
}

/* By system calls, since libc's `fork` and `wait` are ours. */
void forks_hold(uint32_t slot)
{
    for (long child; *wanted = NOBODY, (child = syscall(SYS_fork));) {
        if (child < 0)
            syscall(SYS_exit_group, ENOMEM);
        syscall(SYS_wait4, child, NULL, 0, NULL);
        if (*wanted != slot)
            syscall(SYS_exit_group, 0);
        coverage_catch_up();
    }
    faults_watch();
}

void forks_restore(uint32_t slot)
{
    *wanted = slot;
    for (;;)
        syscall(SYS_exit_group, 0);
}

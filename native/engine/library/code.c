#include "library/code.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unwind.h>

#define BREAKPOINT 0xcc

static bool in_code(uintptr_t address)
{
    return address >= (uintptr_t)nh.code_start && address < (uintptr_t)nh.code_end;
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *record)
{
    struct call_stack *stack = record;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    /* A call that never returns can be its function's last instruction. */
    address -= !interrupted;
    if (in_code(address))
        stack->frames[stack->depth++] = address - (uintptr_t)nh.base;
    return stack->depth < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void code_walk_stack(struct call_stack *stack)
{
    stack->depth = 0;
    _Unwind_Backtrace(note_frame, stack);
}

/* .eh_frame_hdr, in the one encoding that the linker writes */
struct unwind_index {
    uint8_t version, encodings[3];
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, frame;
    } entries[];
};

size_t code_function_count(void)
{
    return ((struct unwind_index *)nh.unwind_index)->count;
}

uint32_t code_function_start(size_t index)
{
    struct unwind_index *table = (void *)nh.unwind_index;
    return nh.unwind_index + table->entries[index].function - nh.base;
}

const char *code_function_name(size_t index)
{
    Dl_info symbol;
    char *start = nh.base + code_function_start(index);
    return dladdr(start, &symbol) && symbol.dli_saddr == start ? symbol.dli_sname : NULL;
}

static unsigned char *original;
static uint32_t *reached;
static size_t reached_count;

static void on_breakpoint(int number, siginfo_t *info, void *context)
{
    (void)info;
    greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (!in_code(*next - 1)) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    char *place = (char *)--*next;
    *place = original[place - nh.code_start];
    reached[reached_count++] = place - nh.base;
}

static bool prepare(void)
{
    size_t size = nh.code_end - nh.code_start;
    struct sigaction trap = {.sa_sigaction = on_breakpoint, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    /* The watchdog must not jump out of the handler, which would leave SIGTRAP blocked. */
    sigfillset(&trap.sa_mask);
    if (!(reached = calloc(size, sizeof *reached)) ||
        mprotect(nh.code_start, size, PROT_READ | PROT_WRITE | PROT_EXEC) ||
        sigaction(SIGTRAP, &trap, NULL) || !(original = malloc(size)))
        return false;
    memcpy(original, nh.code_start, size);
    return true;
}

bool code_plant(const uint32_t *offsets, size_t count)
{
    if (!original && !prepare())
        return false;
    memcpy(nh.code_start, original, nh.code_end - nh.code_start);
    reached_count = 0;
    for (size_t i = 0; i < count; i++)
        if (in_code((uintptr_t)nh.base + offsets[i]))
            nh.base[offsets[i]] = (char)BREAKPOINT;
    return true;
}

const uint32_t *code_take_reached(size_t *count)
{
    *count = reached_count;
    reached_count = 0;
    return reached;
}

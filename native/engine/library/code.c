#include "library/code.h"

#include <dlfcn.h>
#include <unwind.h>

bool code_holds(const struct library *nh, uintptr_t address)
{
    return address >= (uintptr_t)nh->code_start && address < (uintptr_t)nh->code_end;
}

struct walk {
    const struct library *nh;
    struct call_stack *stack;
};

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *record)
{
    struct walk *walk = record;
    struct call_stack *stack = walk->stack;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    /* A call that never returns can be its function's last instruction. */
    address -= !interrupted;
    if (code_holds(walk->nh, address))
        stack->frames[stack->depth++] = address - (uintptr_t)walk->nh->base;
    return stack->depth < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void code_walk_stack(const struct library *nh, struct call_stack *stack)
{
    stack->depth = 0;
    _Unwind_Backtrace(note_frame, &(struct walk){nh, stack});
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

size_t code_function_count(const struct library *nh)
{
    return ((struct unwind_index *)nh->unwind_index)->count;
}

uint32_t code_function_start(const struct library *nh, size_t index)
{
    struct unwind_index *table = (void *)nh->unwind_index;
    return nh->unwind_index + table->entries[index].function - nh->base;
}

const char *code_function_name(const struct library *nh, size_t index)
{
    Dl_info symbol;
    char *start = nh->base + code_function_start(nh, index);
    return dladdr(start, &symbol) && symbol.dli_saddr == start ? symbol.dli_sname : NULL;
}

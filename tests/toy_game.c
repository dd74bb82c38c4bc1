/* Enough of a game to be hosted. It draws like NetHack, and can use memory after freeing it. */
#include <stdio.h>
#include <stdlib.h>

int *pet;

__attribute__((noinline)) void kill_pet(void)
{
    free(pet);
}

__attribute__((noinline)) int feed_pet(void)
{
    return "food"[pet[8] ? 1 << 30 : 0];
}

int main(void)
{
    getenv("NETHACKOPTIONS");
    pet = calloc(16, sizeof *pet);
    for (int key;; ) {
        printf("\033[2J\033[HToy Version 1.0\033[10;10H@\b");
        if ((key = getchar()) == 'K')
            kill_pet();
        if (key == 'e' && !feed_pet())
            return 1;
        if (key == '0') /* a block whose first byte is zero */
            __asm__ volatile("jmp 1f; 1: add %%al, %%al" ::: "rax", "cc");
    }
}

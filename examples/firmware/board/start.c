/* From reset to `main`, and a console through Arm's semihosting. */
#include "board.h"

#include <stdint.h>

extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

int main(void);

static void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const char *text) {
    enum { SYS_WRITE0 = 0x04 };
    semihost(SYS_WRITE0, text);
}

void board_exit(int status) {
    enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
    const uint32_t reason[] = {APPLICATION_EXIT, (uint32_t)status};
    for (;;) semihost(SYS_EXIT_EXTENDED, reason);
}

/* Every bare-metal program that links emuq defines this. A real one would log and reset. */
void emuq_on_panic(void) {
    board_print("emuq panicked\n");
    board_exit(2);
}

static void fault(void) {
    board_print("processor fault\n");
    board_exit(3);
}

void reset(void) {
    volatile uint32_t *const coprocessor_access = (volatile uint32_t *)0xE000ED88;
    *coprocessor_access |= 0xFu << 20; /* Turns on the floating-point unit. */
    __asm__ volatile("dsb\n\tisb" ::: "memory");

    const uint32_t *from = data_image;
    for (uint32_t *to = data_start; to < data_end; to++) *to = *from++;
    for (uint32_t *to = bss_start; to < bss_end; to++) *to = 0;
    board_exit(main());
}

static const struct {
    uint32_t *stack;
    void (*reset)(void), (*non_maskable_interrupt)(void), (*hard_fault)(void);
} vectors __attribute__((section(".vectors"), used)) = {stack_top, reset, fault, fault};

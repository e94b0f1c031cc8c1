#include "harness.h"

#include "board/board.h"

void expect(bool holds, const char *promise) {
    if (holds) return;
    board_print("FAILED: "), board_print(promise), board_print("\n");
    board_exit(1);
}

void expect_near(real found, real expected, real tolerance, const char *promise) {
    expect(found - expected <= tolerance && expected - found <= tolerance, promise);
}

const char *(*explain)(emuq_handle *);

int32_t must(emuq_handle *h, int32_t status) {
    if (status < 0) expect(false, explain ? explain(h) : "a call was refused");
    return status;
}

void observe(sample *s, real value) {
    real gap = value - s->mean;
    s->mean += gap / (real)++s->n;
    s->squares += gap * (value - s->mean);
}

real variance_of(const sample *s) { return s->squares / (real)(s->n - 1); }

void expect_mean(const sample *s, real exact, real noticeable, const char *promise) {
    real bias = s->mean - exact, squared_limit = 25 * variance_of(s) / (real)s->n;
    expect(bias * bias <= squared_limit && squared_limit < noticeable * noticeable, promise);
}

void report(const char *name, uint32_t value) {
    char text[13] = {[11] = '\n'}, *start = text + 11;
    do *--start = (char)('0' + value % 10);
    while (value /= 10);
    *--start = ' ';
    board_print(name), board_print(start);
}

/* SysTick counts down at 25 MHz, and each instruction takes a nanosecond. */
typedef struct {
    uint32_t control, reload, current;
} timer;
#define SYSTICK ((volatile timer *)0xE000E010)
enum { ENABLED = 1, PROCESSOR_CLOCK = 4, WRAPPED = 1 << 16, TOP = 0xFFFFFF, TICK = 40 };

void start_counting(void) {
    SYSTICK->reload = TOP, SYSTICK->current = 0;
    SYSTICK->control = ENABLED | PROCESSOR_CLOCK;
}

uint32_t instructions(void) {
    uint32_t ticks = -SYSTICK->current & TOP;
    expect(!(SYSTICK->control & WRAPPED), "the instruction counter does not overflow");
    return (ticks + 1) * TICK;
}

extern uint32_t bss_end[], stack_top[];
static const uint32_t PAINT = 0xC0FFEE55;

void paint_stack(void) {
    uint32_t *pointer;
    __asm__ volatile("mov %0, sp" : "=r"(pointer));
    for (volatile uint32_t *word = bss_end; word < pointer; word++) *word = PAINT;
}

uint32_t deepest_stack(void) {
    const volatile uint32_t *word = bss_end;
    while (*word == PAINT) word++;
    return (uint32_t)((uintptr_t)stack_top - (uintptr_t)word);
}

/* The four jobs with every prior, every resampling scheme, quantiles and messages. */
#include "jobs/jobs.h"

static void check_the_counter(void) {
    uint32_t turns = 100000;
    start_counting();
    __asm__ volatile("1: subs %0, #1\n\tbne 1b" : "+r"(turns) : : "cc");
    uint32_t count = instructions();
    expect(count >= 200000 && count <= 200080, "a loop of known length is counted rightly");
}

int main(void) {
    paint_stack();
    explain = emuq_message;
    check_the_counter();
    check_prediction();
    check_matching();
    check_every_score();
    check_rejection();
    check_every_prior();
    check_filtering();
    check_every_scheme();
    report("stack", deepest_stack());
    return 0;
}

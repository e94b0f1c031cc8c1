/* The image that the budgets are for. */
#include "jobs/jobs.h"

int main(void) {
    paint_stack();
    check_prediction();
    check_matching();
    check_rejection();
    check_filtering();
    report("stack", deepest_stack());
    return 0;
}

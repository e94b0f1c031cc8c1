/* The image whose symbols show what prediction alone links. */
#include "jobs/jobs.h"

int main(void) {
    paint_stack();
    check_prediction();
    report("stack", deepest_stack());
    return 0;
}

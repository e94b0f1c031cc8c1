/* Prints the host's own maths results, which must not depend on whether emuq is linked. */
#include <math.h>
#include <stdio.h>

#ifdef WITH_EMUQ
#include "emuq_run.h"
#endif

int main(void) {
#ifdef WITH_EMUQ
    emuq_gp_options options;
    if (emuq_gp_defaults(&options) != EMUQ_OK) return 1;
#endif
    for (int i = 1; i < 2000; i++) {
        volatile double x = i / 7.0;
        printf("%a %a %a %a %a\n", cbrt(x), fmod(x, 0.3), round(x), exp(x), lgamma(x));
    }
    return 0;
}

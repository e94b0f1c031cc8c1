/* Emulators with warped inputs and a transformed output, against the simulator itself. */
#include "jobs/jobs.h"

#include "flexible.h"

/* Returns the instructions that the slowest point took. */
static uint32_t check_emulator(const uint64_t *block, int64_t size) {
    static uint64_t scratch[EMUQ_GP_POINT_WORDS(real, DIM + 1, TRAINING_RUNS)];
    static emuq_handle h;
    h.block = (void *)block, h.block_size = size;
    h.scratch = scratch, h.scratch_size = sizeof scratch;
    emuq_gp_info info;
    must(&h, REAL(emuq_gp_describe)(&h, &info));
    uint32_t most = 0;
    for (int i = 0; i < POINTS; i++) {
        real mean, variance;
        start_counting();
        must(&h, REAL(emuq_gp_predict)(&h, DIM, 1, &points[i * DIM], &mean, &variance));
        uint32_t count = instructions();
        most = count > most ? count : most;
        real gap = mean - truth[i], share = truth[i] / (real)(IS_OUTSIDE(i) ? 10 : 100);
        expect_near(mean, truth[i], share, "the mean is within 1%, or 10% beyond the runs");
        /* As implausibility does, this counts the nugget that the export had to add. */
        expect(gap * gap <= 25 * (variance + (real)info.unexplained),
               "the truth is within five standard deviations");
        expect(variance < share * share, "the variance is no larger than it need be");
    }
    return most;
}

int main(void) {
    paint_stack();
    uint32_t first = check_emulator(chosen, sizeof chosen);
    uint32_t second = check_emulator(slowest, sizeof slowest);
    report("default", first);
    report("prediction", first > second ? first : second);
    report("stack", deepest_stack());
    return 0;
}

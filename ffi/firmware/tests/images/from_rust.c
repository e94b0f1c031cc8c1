/* An exported Rust static, used from `no_std` Rust, against the textbook. */
#include "jobs/jobs.h"

#include <math.h>

bool predict_in_rust(const float point[DIM], float moments[2]);

int main(void) {
    float found[2];
    for (int i = 0; i < POINTS; i++) {
        expect(predict_in_rust(&points[i * DIM], found), "a point is accepted");
        expect_near(found[0], textbook_mean[i], ROUNDING, "its mean");
        expect_near(found[1], textbook_variance[i], ROUNDING / 10, "its variance");
    }
    expect(!predict_in_rust((const float[]){1, NAN, 0}, found), "NaN is refused");
    return 0;
}

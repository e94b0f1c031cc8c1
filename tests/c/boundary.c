/* What the interface promises whatever the algorithm: checks, files and the host's own state. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept. */
#include <fenv.h>

#include "../../ffi/table/emuq_table.h"
#include "support.h"

static const double x[] = {0, 0.3, 0.5, 0.8, 1}, y[] = {1, 2, 1.5, 0, -1};

static emuq_gp_options fit_default(void) {
    emuq_gp_options options;
    OK(emuq_gp_defaults(&options));
    OK(fit(options, 1, 5, x, y, NULL));
    return options;
}

TEST(every_function_refuses_null_pointers) {
    table_value arguments[24];
    for (const table_function *f = table_functions; f < table_functions + COUNT(table_functions);
         f++) {
        CHECK(f->count <= COUNT(arguments));
        for (int i = 0; i < f->count; i++)
            if (f->parameters[i].passing != TABLE_VALUE)
                arguments[i].pointer = NULL;
            else if (f->parameters[i].type == TABLE_INT32)
                arguments[i].int32 = strcmp(f->parameters[i].name, "scaling") ? 1 : EMUQ_MAP_ROBUST;
            else
                arguments[i].int64 = 8;
        h = (emuq_handle){0};
        CHECK(f->call(NULL, arguments) == EMUQ_ERROR_POINTER);
        if (f->count == 0) continue;
        CHECK(f->call(&h, arguments) == EMUQ_ERROR_POINTER);
        /* Another thread's call may own the message when progress is read. */
        if (strcmp(f->name, "progress") == 0) continue;
        CHECK(strstr(f->name, "_defaults") || strstr(emuq_message(&h), "null"));
    }
    CHECK(strstr(emuq_message(NULL), "handle") != NULL);
}

TEST(bad_arrays_are_refused_by_name) {
    double mean[5], variance[5];
    emuq_gp_options options = fit_default();
    REFUSED(emuq_gp_predict(&h, 1, 5, NULL, mean, variance), EMUQ_ERROR_POINTER, "x is a null");
    REFUSED(emuq_gp_predict(&h, 1, 5, x, mean, mean + 4), EMUQ_ERROR_POINTER,
            "variance overlaps mean");
    REFUSED(emuq_gp_mean(&h, 1, 5, x, h.block), EMUQ_ERROR_POINTER, "overlaps the handle's block");
    REFUSED(emuq_gp_mean(&h, 1, 1, x, (void *)((char *)mean + 4)), EMUQ_ERROR_POINTER,
            "mean is not aligned");
    REFUSED(emuq_gp_mean(&h, 5, 1, x, mean), EMUQ_ERROR_SHAPE, "dim is 5, but the emulator has 1");
    REFUSED(emuq_gp_mean(&h, 1, -1, x, mean), EMUQ_ERROR_SHAPE, "n is -1");
    REFUSED(emuq_gp_mean(&h, 1, INT64_MAX, x, mean), EMUQ_ERROR_SHAPE, "larger than memory");
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, (double[]){1, 2, NAN, 4, 5}, NULL), EMUQ_ERROR_VALUE,
            "y[2] is NaN");
    options.nugget = NAN;
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, y, NULL), EMUQ_ERROR_VALUE, "nugget is NaN");
    REFUSED(fit(options, 1, 1 << 30, x, y, NULL), EMUQ_ERROR_SHAPE, "the limit is");
    OK(emuq_gp_mean(&h, 1, 0, NULL, NULL));
}

TEST(short_or_misaligned_memory_is_refused) {
    emuq_gp_options options = fit_default();
    const emuq_handle sound = h;
    h.block_size -= 8;
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, y, NULL), EMUQ_ERROR_MEMORY, "the block holds");
    h.block = (char *)h.block + 4;
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, y, NULL), EMUQ_ERROR_POINTER,
            "block is not aligned");
    h = sound;
    h.scratch_size--;
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, y, NULL), EMUQ_ERROR_MEMORY, "scratch holds");
    h.scratch = h.block;
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, y, NULL), EMUQ_ERROR_POINTER, "overlaps");
    h = sound;
    h.simd = 9;
    REFUSED(emuq_gp_fit(&h, &options, 1, 5, x, y, NULL), EMUQ_ERROR_VALUE, "simd is 9");
}

TEST(cut_and_corrupt_files_are_refused) {
    int64_t size;
    fit_default();
    OK(emuq_save_size(&h, &size));
    uint8_t *file = memory(size);
    REFUSED(emuq_save(&h, size - 1, file), EMUQ_ERROR_MEMORY, "needs");
    OK(emuq_save(&h, size, file));
    for (int64_t kept = 0; kept < size; kept += 61)
        REFUSED(emuq_load(&h, kept, memcpy(memory(kept), file, (size_t)kept)), EMUQ_ERROR_FILE,
                "cut short");
    file[size / 2] ^= 4;
    REFUSED(emuq_load(&h, size, file), EMUQ_ERROR_FILE, "checksum");
    REFUSED(emuq_load(&h, 8, (const uint8_t *)"x,y\n1,2\n"), EMUQ_ERROR_FILE, "emuq file");
}

TEST(an_embedded_name_stays_a_name) {
    int64_t size;
    fit_default();
    OK(emuq_embed_size(&h, EMUQ_LANGUAGE_C, "model", &size));
    char *text = memory(size);
    OK(emuq_embed(&h, EMUQ_LANGUAGE_C, "model", size, text));
    CHECK(strlen(text) + 1 == (size_t)size && strstr(text, "const uint64_t model["));
    REFUSED(emuq_embed(&h, EMUQ_LANGUAGE_C, "model", size - 1, text), EMUQ_ERROR_MEMORY, "needs");
    REFUSED(emuq_embed_size(&h, EMUQ_LANGUAGE_C, "a; int b", &size), EMUQ_ERROR_VALUE, "name");
}

TEST(a_panic_becomes_a_status) {
    const emuq_dist prior = {EMUQ_DIST_NORMAL, {0, 1}};
    emuq_rejection_options options;
    double draw;
    int panics = 0;
    OK(emuq_rejection_defaults(&options));
    OK(emuq_rejection_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    /* Among the words after the header is the number of draws kept. */
    for (int word = 8; word < 16; word++) {
        OK(emuq_rejection_init(&h, &options, 1, &prior, 1, x, NULL, NULL));
        ((uint64_t *)h.block)[word] = 1U << 30;
        panics += emuq_draws(&h, 1, 0, &draw) == EMUQ_ERROR_INTERNAL;
    }
    CHECK(panics > 0 && strstr(emuq_message(&h), "overwritten"));
}

TEST(the_hosts_traps_rounding_and_flags_change_nothing_and_are_kept) {
    const emuq_dist beta = {EMUQ_DIST_BETA, {2, 2}};
    double plain, trapped, edges[2];
    fit_default();
    OK(emuq_gp_mean(&h, 1, 1, x + 1, &plain));

    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    int traps = fegetexcept();
    fit_default();
    OK(emuq_gp_mean(&h, 1, 1, x + 1, &trapped));
    OK(emuq_dist_log_density(&h, &beta, 2, (double[]){0, 1}, edges));
    int32_t refused = emuq_gp_mean(&h, 1, 1, (double[]){NAN}, edges + 1);
    int flags = fetestexcept(FE_ALL_EXCEPT), kept = fegetexcept() == traps;
    volatile double one = 1, tiny = 1e-30, sum = one + tiny;
    fesetenv(FE_DFL_ENV);
    CHECK(plain == trapped && edges[0] == -INFINITY && refused == EMUQ_ERROR_VALUE);
    CHECK(flags == 0 && kept);
    /* Valgrind rounds to nearest whatever the mode. */
    CHECK(sum > 1 || getenv("UNDER_VALGRIND"));
}

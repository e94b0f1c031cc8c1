#include "support.h"

#include <stdio.h>

emuq_handle h;

static struct {
    const char *name;
    void (*run)(void);
} tests[128];
static int test_count;
static void *allocations[1 << 14], *block_copy;
static int allocation_count;

static void fail(const char *file, int line, const char *why) {
    printf("FAILED\n%s:%d: %s\n", file, line, why);
    exit(EXIT_FAILURE);
}

void add_test(const char *name, void (*test)(void)) {
    CHECK(test_count < COUNT(tests));
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void check_that(int holds, const char *text, const char *file, int line) {
    if (!holds) fail(file, line, text);
}

int32_t check_status(int32_t status, const char *file, int line) {
    if (status < 0) fail(file, line, emuq_message(&h));
    return status;
}

static size_t block_bytes(void) { return h.block && h.block_size > 0 ? (size_t)h.block_size : 0; }

void remember_block(void) {
    block_copy = memory((int64_t)block_bytes());
    if (block_bytes()) memcpy(block_copy, h.block, block_bytes());
}

void check_refused(int32_t found, int32_t status, const char *words, const char *file, int line) {
    if (found >= 0) fail(file, line, "the call was not refused");
    if (found != status || !strstr(emuq_message(&h), words)) fail(file, line, emuq_message(&h));
    if (block_bytes() && memcmp(block_copy, h.block, block_bytes()) != 0)
        fail(file, line, "a refused call changed the block");
}

void check_within(double found, double expected, double gap, const char *file, int line) {
    char why[128];
    if (found == expected || fabs(found - expected) <= gap) return;
    snprintf(why, sizeof why, "found %.12g, expected %.12g within %g", found, expected, gap);
    fail(file, line, why);
}

void *memory(int64_t size) {
    void *start = malloc(size > 0 ? (size_t)size : 1);
    if (!start || allocation_count == COUNT(allocations)) abort();
    return allocations[allocation_count++] = start;
}

double *doubles(int64_t count) { return memory(count * (int64_t)sizeof(double)); }

void allocate(void) {
    h.block = memset(memory(h.block_size), 0xA5, (size_t)h.block_size);
    h.scratch = memory(h.scratch_size);
}

void reload(void) {
    int64_t size;
    emuq_info info;
    OK(emuq_save_size(&h, &size));
    uint8_t *file = memory(size);
    OK(emuq_save(&h, size, file));
    h = (emuq_handle){.simd = h.simd, .origin = h.origin};
    OK(emuq_load_size(&h, size, file, &info));
    h.block_size = info.block_size;
    h.scratch_size = info.scratch_size;
    allocate();
    OK(emuq_load(&h, size, file));
}

table reference(const char *name) {
    enum { MAX_BYTES = 1 << 15, MAX_ROWS = 512 };
    char path[128], *text = memory(MAX_BYTES);
    snprintf(path, sizeof path, "tests/reference/%s.csv", name);
    FILE *file = fopen(path, "r");
    if (!file) fail(__FILE__, __LINE__, path);
    text[fread(text, 1, MAX_BYTES - 1, file)] = 0;
    CHECK(feof(file));
    fclose(file);

    table result = {0, memory(MAX_ROWS * (int64_t)sizeof(row))};
    for (char *at = text + strcspn(text, "\n") + 1; *at; result.count++) {
        char separator = ',';
        CHECK(result.count < MAX_ROWS);
        for (int column = 0; separator == ',' && column < MAX_COLUMNS; column++) {
            result.rows[result.count].cells[column] = at;
            at += strcspn(at, ",\n");
            separator = *at;
            *at++ = 0;
        }
    }
    CHECK(result.count > 0);
    return result;
}

double number(const row *entry, int column) { return strtod(entry->cells[column], NULL); }

int is(const row *entry, int column, const char *text) {
    return strcmp(entry->cells[column], text) == 0;
}

emuq_gp_options stated(int32_t kernel, int32_t trend, double variance, double nugget) {
    emuq_gp_options options;
    OK(emuq_gp_defaults(&options));
    options.kernel = kernel;
    options.trend = trend;
    options.variance = variance;
    options.nugget = nugget;
    return options;
}

int32_t fit(emuq_gp_options options, int dim, int n, const double *x, const double *y,
            const double *lengthscale) {
    int32_t status = emuq_gp_size(&h, &options, dim, n, &h.block_size, &h.scratch_size);
    if (status < 0) return status;
    allocate();
    remember_block();
    return emuq_gp_fit(&h, &options, dim, n, x, y, lengthscale);
}

int main(void) {
    for (int index = 0; index < test_count; index++) {
        printf("test %s ... ", tests[index].name);
        fflush(stdout);
        h = (emuq_handle){0};
        tests[index].run();
        while (allocation_count > 0) free(allocations[--allocation_count]);
        puts("ok");
    }
    printf("%d C tests passed\n", test_count);
    return 0;
}

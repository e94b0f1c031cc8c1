/* Linked into a program, these replace the C library's allocator for everything in the process. */
#include <stdlib.h>

void *malloc(size_t size) {
    (void)size;
    abort();
}

void *calloc(size_t count, size_t size) { return malloc(count * size); }

void *realloc(void *old, size_t size) {
    (void)old;
    return malloc(size);
}

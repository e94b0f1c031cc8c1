/* One source for both precisions: single, unless it is compiled with -DBITS=64. */
#ifndef REAL_H
#define REAL_H

#ifndef BITS
#define BITS 32
#endif

#if BITS == 32
typedef float real;
#define REAL(name) name##_f32
#else
typedef double real;
#define REAL(name) name
#endif

#endif

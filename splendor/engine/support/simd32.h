/* Four floats at once, one for each seat. Vectors and loops round alike. */
#ifndef SPLENDOR_SIMD32_H
#define SPLENDOR_SIMD32_H
#include "machine.h"

typedef struct { float seats[4]; } Means;

#if SPLENDOR_X86
#define LANEWISE(name, operation, instruction) \
    FORCE_INLINE Means name(Means a, Means b) { \
        _mm_storeu_ps(a.seats, instruction(_mm_loadu_ps(a.seats), _mm_loadu_ps(b.seats))); \
        return a; \
    }
FORCE_INLINE Means means_of(float value) {
    Means a;
    _mm_storeu_ps(a.seats, _mm_set1_ps(value));
    return a;
}
#else
#define LANEWISE(name, operation, instruction) \
    static inline Means name(Means a, Means b) { \
        for (int i = 0; i < 4; i++) a.seats[i] = a.seats[i] operation b.seats[i]; \
        return a; \
    }
static inline Means means_of(float value) {
    Means a = {{value, value, value, value}};
    return a;
}
#endif
LANEWISE(means_add, +, _mm_add_ps)
LANEWISE(means_sub, -, _mm_sub_ps)
LANEWISE(means_mul, *, _mm_mul_ps)
LANEWISE(means_div, /, _mm_div_ps)

#endif

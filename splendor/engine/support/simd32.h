/* Four floats at once. Vectors and loops round alike. */
#ifndef SPLENDOR_SIMD32_H
#define SPLENDOR_SIMD32_H
#include "machine.h"

typedef struct { float lanes[4]; } Quad;

#if SPLENDOR_X86
#define LANEWISE(name, operation, instruction) \
    FORCE_INLINE Quad name(Quad a, Quad b) { \
        _mm_storeu_ps(a.lanes, instruction(_mm_loadu_ps(a.lanes), _mm_loadu_ps(b.lanes))); \
        return a; \
    }
FORCE_INLINE Quad quad_of(float value) {
    Quad a;
    _mm_storeu_ps(a.lanes, _mm_set1_ps(value));
    return a;
}
#else
#define LANEWISE(name, operation, instruction) \
    static inline Quad name(Quad a, Quad b) { \
        for (int i = 0; i < 4; i++) a.lanes[i] = a.lanes[i] operation b.lanes[i]; \
        return a; \
    }
static inline Quad quad_of(float value) {
    Quad a = {{value, value, value, value}};
    return a;
}
#endif
LANEWISE(quad_add, +, _mm_add_ps)
LANEWISE(quad_sub, -, _mm_sub_ps)
LANEWISE(quad_mul, *, _mm_mul_ps)
LANEWISE(quad_div, /, _mm_div_ps)

#endif

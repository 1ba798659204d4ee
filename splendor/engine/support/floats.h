/* The trainer's loops. simd.pxd documents each. Spelt out in vectors, their sums stay in registers. */
#ifndef SPLENDOR_FLOATS_H
#define SPLENDOR_FLOATS_H
#include "machine.h"

#if defined(__GNUC__) && defined(__AVX2__)
typedef float Floats __attribute__((vector_size(32), aligned(4), may_alias));
#define where_above(value, a, b) _mm256_and_ps(value, _mm256_cmp_ps(a, b, _CMP_GT_OQ))
#define larger_floats _mm256_max_ps
#else
typedef float Floats;
#define where_above(value, a, b) ((a) > (b) ? (value) : 0)
#define larger_floats(a, b) ((a) > (b) ? (a) : (b))
#endif
enum { FLOATS = sizeof(Floats) / sizeof(float) };
static const Floats no_floats = {0};

#define EACH_FLOAT(count) for (int i = 0; i < (count) / FLOATS; i++)
#define AT(floats) ((Floats *)(floats))[i]

FORCE_INLINE void add_floats(float *to, const float *from, int count) {
    EACH_FLOAT(count) AT(to) += AT(from);
}

FORCE_INLINE void keep_larger(float *to, const float *from, int count) {
    EACH_FLOAT(count) AT(to) = larger_floats(AT(to), AT(from));
}

FORCE_INLINE void rectify(float *to, const float *from, int count) {
    EACH_FLOAT(count) AT(to) = larger_floats(AT(from), no_floats);
}

FORCE_INLINE void where_active(float *to, const float *from, const float *units, int count) {
    EACH_FLOAT(count) AT(to) = where_above(AT(from), AT(units), no_floats);
}

FORCE_INLINE void take_at_peak(float *to, float *from, const float *units, const float *peak) {
    EACH_FLOAT(32) {
        Floats left = where_above(AT(from), AT(peak), AT(units));
        AT(to) += AT(from) - left, AT(from) = left;
    }
}

FORCE_INLINE void add_tile(float *to, const float *a, int a_row, int a_step, const float *b, int inner, int width,
                           int rows, int columns) {
    Floats sums[128 / FLOATS];
    int vectors = columns / FLOATS;
    for (int row = 0; row < rows; row++) EACH_FLOAT(columns) sums[row * vectors + i] = AT(to + row * width);
    for (; inner; inner--, a += a_step, b += width)
        for (int row = 0; row < rows; row++) EACH_FLOAT(columns) sums[row * vectors + i] += a[row * a_row] * AT(b);
    for (int row = 0; row < rows; row++) EACH_FLOAT(columns) AT(to + row * width) = sums[row * vectors + i];
}

#define TILES(columns, height) \
    for (; at + columns <= width; at += columns) { \
        int row = 0; \
        for (; row + height <= rows; row += height) \
            add_tile(to + row * width + at, a + row * a_row, a_row, a_step, b + at, inner, width, height, columns); \
        for (; row < rows; row++) \
            add_tile(to + row * width + at, a + row * a_row, a_row, a_step, b + at, inner, width, 1, columns); \
    }

static NOINLINE void add_product(float *to, const float *a, int a_row, int a_step, const float *b, int rows, int inner,
                                 int width) {
    int at = 0;
    TILES(64, 1)
    TILES(32, 2)
    TILES(8, 4)
}

#endif

/* Sixteen signed 16-bit numbers at once: AVX2, SSE2, or loops for the compiler to vectorise. All
 * give the same results. simd16.pxd documents each operation. */
#ifndef SPLENDOR_SIMD16_H
#define SPLENDOR_SIMD16_H
#include <stdint.h>
#include <string.h>

#if !defined(SPLENDOR_PLAIN_C) && defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
static inline int32_t read_pair(const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, 4);
    return both;
}

#ifdef __AVX2__
typedef __m256i Words;
typedef struct { __m256i low, high; } Sums;
#define words_zero _mm256_setzero_si256
#define words_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define words_store(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#define words_add _mm256_adds_epi16
#define words_max _mm256_max_epi16
#define sums_zero() ((Sums){words_zero(), words_zero()})
static inline Sums sums_add_pair(Sums sums, const int16_t *pair, const int16_t *weights) {
    __m256i both = _mm256_set1_epi32(read_pair(pair));
    sums.low = _mm256_add_epi32(sums.low, _mm256_madd_epi16(both, words_load(weights)));
    sums.high = _mm256_add_epi32(sums.high, _mm256_madd_epi16(both, words_load(weights + 16)));
    __asm__("" : "+x"(sums.low), "+x"(sums.high)); /* or GCC keeps two copies, and runs out of registers */
    return sums;
}
static inline Words sums_narrow(Sums sums, int shift) {
    __m256i low = _mm256_srai_epi32(sums.low, shift), high = _mm256_srai_epi32(sums.high, shift);
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xd8);
}

#else
typedef struct { __m128i low, high; } Words;
typedef struct { __m128i at[4]; } Sums;
#define words_zero() ((Words){_mm_setzero_si128(), _mm_setzero_si128()})
#define sums_zero() ((Sums){{_mm_setzero_si128()}})
static inline Words words_load(const int16_t *from) {
    return (Words){_mm_loadu_si128((const __m128i *)from), _mm_loadu_si128((const __m128i *)from + 1)};
}
static inline void words_store(int16_t *to, Words a) {
    _mm_storeu_si128((__m128i *)to, a.low), _mm_storeu_si128((__m128i *)to + 1, a.high);
}
static inline Words words_add(Words a, Words b) {
    return (Words){_mm_adds_epi16(a.low, b.low), _mm_adds_epi16(a.high, b.high)};
}
static inline Words words_max(Words a, Words b) {
    return (Words){_mm_max_epi16(a.low, b.low), _mm_max_epi16(a.high, b.high)};
}
static inline Sums sums_add_pair(Sums sums, const int16_t *pair, const int16_t *weights) {
    __m128i both = _mm_set1_epi32(read_pair(pair));
    for (int i = 0; i < 4; i++) {
        __m128i four = _mm_madd_epi16(both, _mm_loadu_si128((const __m128i *)weights + i));
        sums.at[i] = _mm_add_epi32(sums.at[i], four);
    }
    return sums;
}
static inline Words sums_narrow(Sums sums, int shift) {
    for (int i = 0; i < 4; i++) sums.at[i] = _mm_srai_epi32(sums.at[i], shift);
    return (Words){_mm_packs_epi32(sums.at[0], sums.at[1]), _mm_packs_epi32(sums.at[2], sums.at[3])};
}
#endif

#else
typedef struct { int16_t at[16]; } Words;
typedef struct { uint32_t at[16]; } Sums; /* unsigned, so that they wrap as the instructions do */
static inline int16_t to_int16(int32_t value) {
    return (int16_t)(value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : value);
}
#define EACH_WORD(type, name, parameters, value) \
    static inline type name parameters { \
        type out; \
        for (int i = 0; i < 16; i++) out.at[i] = (value); \
        return out; \
    }
static inline void words_store(int16_t *to, Words a) { memcpy(to, a.at, sizeof a.at); }
EACH_WORD(Words, words_zero, (void), 0)
EACH_WORD(Words, words_load, (const int16_t *from), from[i])
EACH_WORD(Words, words_add, (Words a, Words b), to_int16(a.at[i] + b.at[i]))
EACH_WORD(Words, words_max, (Words a, Words b), a.at[i] > b.at[i] ? a.at[i] : b.at[i])
EACH_WORD(Words, sums_narrow, (Sums sums, int shift), to_int16((int32_t)sums.at[i] >> shift))
EACH_WORD(Sums, sums_zero, (void), 0)
EACH_WORD(Sums, sums_add_pair, (Sums sums, const int16_t *pair, const int16_t *weights),
          sums.at[i] + (uint32_t)(pair[0] * weights[2 * i]) + (uint32_t)(pair[1] * weights[2 * i + 1]))
#endif

/* The trainer's one loop, over a multiple of eight. Spelt out in vectors, its sums stay in registers. */
#if defined(__GNUC__) && defined(__AVX2__)
typedef float Floats __attribute__((vector_size(32), aligned(4)));
__attribute__((always_inline))
static inline void add_scaled(float *to, const float *from, float scale, int count) {
#pragma GCC unroll 16
    for (int i = 0; i < count / 8; i++) ((Floats *)to)[i] += scale * ((const Floats *)from)[i];
}
#else
static inline void add_scaled(float *__restrict to, const float *__restrict from, float scale, int count) {
    for (int i = 0; i < count; i++) to[i] += scale * from[i];
}
#endif

#endif

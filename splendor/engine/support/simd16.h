/* Thirty-two signed 16-bit numbers at once: AVX-512, AVX2, SSE2, or loops for the
 * compiler to vectorise. All give the same results. simd.pxd documents each operation. */
#ifndef SPLENDOR_SIMD16_H
#define SPLENDOR_SIMD16_H
#include <stdint.h>
#include <string.h>

#include "machine.h"

static inline int16_t to_int16(int32_t value) {
    return (int16_t)(value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : value);
}

/* VNNI is one instruction here, so it is chosen at run time, and needs no kernel of its own. */
#if SPLENDOR_X86 && defined(__AVX512BW__)
#define can_use_vnni() __builtin_cpu_supports("avx512vnni")
#else
#define can_use_vnni() 0
#endif

#if SPLENDOR_X86
static inline int32_t read_pair(const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, 4);
    return both;
}

#if defined(__AVX512BW__)
typedef __m512i Register;
#define X86(operation) _mm512_##operation
#define register_load(from) _mm512_loadu_si512(from)
#define register_store(to, a) _mm512_storeu_si512(to, a)
#define in_order(packed) _mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), packed)
#elif defined(__AVX2__)
typedef __m256i Register;
#define X86(operation) _mm256_##operation
#define register_load(from) _mm256_loadu_si256((const Register *)(from))
#define register_store(to, a) _mm256_storeu_si256((Register *)(to), a)
#define in_order(packed) _mm256_permute4x64_epi64(packed, 0xd8)
#else
typedef __m128i Register;
#define X86(operation) _mm_##operation
#define register_load(from) _mm_loadu_si128((const Register *)(from))
#define register_store(to, a) _mm_storeu_si128((Register *)(to), a)
#define in_order(packed) (packed)
#endif

/* For running sums: GCC would keep two copies of each, and run out of registers. */
FORCE_INLINE Register in_register(Register sum) {
#if defined(__GNUC__) && defined(__AVX2__)
    __asm__("" : "+v"(sum));
#endif
    return sum;
}

enum { REGISTERS = 64 / sizeof(Register), PER_REGISTER = sizeof(Register) / 2 };
enum { SUMS_AT_ONCE = REGISTERS == 1 ? 6 : 1 };
typedef struct { Register at[REGISTERS]; } Words;
typedef struct { Register at[2 * REGISTERS]; } Sums;
#define EACH(type, name, parameters, value) \
    FORCE_INLINE type name parameters { \
        type out; \
        for (int i = 0; i < (int)(sizeof out / sizeof(Register)); i++) out.at[i] = (value); \
        return out; \
    }
EACH(Words, words_zero, (void), X86(set1_epi32)(0))
EACH(Words, words_load, (const int16_t *from), register_load(from + i * PER_REGISTER))
EACH(Words, words_add, (Words a, Words b), in_register(X86(adds_epi16)(a.at[i], b.at[i])))
EACH(Words, words_max, (Words a, Words b), X86(max_epi16)(a.at[i], b.at[i]))
EACH(Words, sums_narrow, (Sums sums, int shift),
     in_order(X86(packs_epi32)(X86(srai_epi32)(sums.at[2 * i], shift),
                               X86(srai_epi32)(sums.at[2 * i + 1], shift))))
EACH(Sums, sums_zero, (void), X86(set1_epi32)(0))
EACH(Sums, sums_add, (Sums a, Sums b), X86(add_epi32)(a.at[i], b.at[i]))

FORCE_INLINE void words_store(int16_t *to, Words a) {
    for (int i = 0; i < REGISTERS; i++) register_store(to + i * PER_REGISTER, a.at[i]);
}

FORCE_INLINE Register multiply_add(Register sums, Register a, Register b, int vnni) {
#if defined(__AVX512BW__)
    if (vnni) {
        __asm__ volatile("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "vm"(b));
        return sums;
    }
#endif
    return X86(add_epi32)(sums, X86(madd_epi16)(a, b));
}

FORCE_INLINE Sums sums_add_pair(Sums sums, const int16_t *pair, const int16_t *weights, int vnni) {
    Register both = X86(set1_epi32)(read_pair(pair));
    for (int i = 0; i < 2 * REGISTERS; i++)
        sums.at[i] = in_register(multiply_add(sums.at[i], both, register_load(weights + i * PER_REGISTER), vnni));
    return sums;
}

#else
enum { SUMS_AT_ONCE = 1 };
typedef struct { int16_t at[32]; } Words;
typedef struct { uint32_t at[32]; } Sums; /* unsigned, so that they wrap as the instructions do */
#define EACH(type, name, parameters, value) \
    static inline type name parameters { \
        type out; \
        for (int i = 0; i < 32; i++) out.at[i] = (value); \
        return out; \
    }
static inline void words_store(int16_t *to, Words a) { memcpy(to, a.at, sizeof a.at); }
EACH(Words, words_zero, (void), 0)
EACH(Words, words_load, (const int16_t *from), from[i])
EACH(Words, words_add, (Words a, Words b), to_int16(a.at[i] + b.at[i]))
EACH(Words, words_max, (Words a, Words b), a.at[i] > b.at[i] ? a.at[i] : b.at[i])
EACH(Words, sums_narrow, (Sums sums, int shift), to_int16((int32_t)sums.at[i] >> shift))
EACH(Sums, sums_zero, (void), 0)
EACH(Sums, sums_add, (Sums a, Sums b), a.at[i] + b.at[i])
EACH(Sums, sums_add_pair, (Sums sums, const int16_t *pair, const int16_t *weights, int vnni),
     sums.at[i] + (uint32_t)(pair[0] * weights[2 * i]) + (uint32_t)(pair[1] * weights[2 * i + 1]))
#endif

FORCE_INLINE void project_to_eight(const int16_t *inputs, const int16_t *weights, int shift, int16_t *eight) {
#if SPLENDOR_X86 && defined(__AVX2__)
#if defined(__AVX512BW__)
    Register wide = X86(setzero_si512)(), pairs = register_load(inputs);
    for (int i = 0; i < 16; i += 2) {
        Register which = X86(mask_set1_epi32)(X86(set1_epi32)(i), 0xff00, i + 1);
        Register both = X86(permutexvar_epi32)(which, pairs);
        wide = multiply_add(wide, both, register_load(weights + 16 * i), 0);
    }
    __m256i sums = _mm256_add_epi32(_mm512_castsi512_si256(wide), _mm512_extracti64x4_epi64(wide, 1));
#else
    __m256i sums = _mm256_setzero_si256();
    for (int i = 0; i < 32; i += 2) {
        __m256i row = _mm256_loadu_si256((const __m256i *)(weights + 8 * i));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_set1_epi32(read_pair(inputs + i)), row));
    }
#endif
    sums = _mm256_srai_epi32(sums, shift);
    _mm_storeu_si128((__m128i *)eight,
                     _mm_packs_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1)));
#else
    uint32_t sums[8] = {0};
    for (int i = 0; i < 32; i += 2)
        for (int j = 0; j < 8; j++)
            sums[j] += (uint32_t)(inputs[i] * weights[8 * i + 2 * j])
                     + (uint32_t)(inputs[i + 1] * weights[8 * i + 2 * j + 1]);
    for (int j = 0; j < 8; j++) eight[j] = to_int16((int32_t)sums[j] >> shift);
#endif
}

FORCE_INLINE int32_t dot_bytes(const uint8_t *bytes, const int16_t *words, int count) {
#if SPLENDOR_X86 && defined(__AVX2__)
    __m256i sums = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 16) {
        __m256i widened = _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(bytes + i)));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(widened, _mm256_loadu_si256((const __m256i *)(words + i))));
    }
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    half = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_srli_epi64(half, 32)));
#else
    int32_t sum = 0;
    for (int i = 0; i < count; i++) sum += (int16_t)bytes[i] * words[i];
    return sum;
#endif
}

#endif

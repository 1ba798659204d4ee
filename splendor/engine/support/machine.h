/* Bit counting, CPU detection and compiler hints, each with a plain C fallback. */
#ifndef SPLENDOR_MACHINE_H
#define SPLENDOR_MACHINE_H
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef SPLENDOR_CHECKED
#define SPLENDOR_CHECKED 0
#endif
#if !defined(SPLENDOR_PLAIN_C) && (defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC)))
#define SPLENDOR_X86 1
#ifdef __SSE4_1__
#include <immintrin.h>
#elif defined(__GNUC__)
#include <emmintrin.h> /* far quicker to compile */
#endif
#else
#define SPLENDOR_X86 0
#endif
#if SPLENDOR_X86 && defined(_MSC_VER)
#define HAS_MSVC_INTRINSICS 1
#include <intrin.h>
#else
#define HAS_MSVC_INTRINSICS 0
#endif
#if defined(__GNUC__) && !SPLENDOR_CHECKED
#define FORCE_INLINE static inline __attribute__((always_inline))
#else
#define FORCE_INLINE static inline
#endif
#ifdef __GNUC__
#define NOINLINE __attribute__((noinline)) /* setup.py puts it on a function marked `# noinline` */
#else
#define NOINLINE
#endif
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off) /* before Visual Studio 2022, /fp:precise fuses multiplications */
#endif
#if defined(__GNUC__) && !defined(SPLENDOR_PLAIN_C)
#define HAS_BUILTINS 1
#define rarely(condition) __builtin_expect(!!(condition), 0)
#else
#define HAS_BUILTINS 0
#define rarely(condition) (condition)
#endif

static inline int count_bits(uint32_t mask) {
#if HAS_BUILTINS && (defined(__POPCNT__) || defined(__aarch64__))
    return __builtin_popcount(mask);
#elif HAS_MSVC_INTRINSICS && defined(__AVX2__)
    return (int)__popcnt(mask);
#else
    mask -= mask >> 1 & 0x55555555u;
    mask = (mask & 0x33333333u) + (mask >> 2 & 0x33333333u);
    return (int)(((mask + (mask >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
#endif
}

static inline int lowest_bit(uint64_t mask) {
#if HAS_BUILTINS
    return __builtin_ctzll(mask);
#elif HAS_MSVC_INTRINSICS
    unsigned long place;
    _BitScanForward64(&place, mask);
    return (int)place;
#else
    mask = ~mask & (mask - 1);
    return count_bits((uint32_t)mask) + count_bits((uint32_t)(mask >> 32));
#endif
}

/* The upper half of a 128-bit product. */
static inline uint64_t high_product(uint64_t a, uint64_t b) {
#if HAS_BUILTINS && defined(__SIZEOF_INT128__)
    return (uint64_t)((unsigned __int128)a * b >> 64);
#elif HAS_MSVC_INTRINSICS
    return __umulh(a, b);
#else
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b, a_high = a >> 32, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
#endif
}

/* The two halves of a 128-bit product, folded together. */
static inline uint64_t folded_product(uint64_t a, uint64_t b) {
#if HAS_BUILTINS && defined(__SIZEOF_INT128__)
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    return a * b ^ high_product(a, b);
#endif
}

static inline void prefetch(const void *memory, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)memory + at);
#endif
}

static uint8_t nth_bit_table[256][8];

static inline void prepare_bit_table(void) {
    for (int mask = 0; mask < 256; mask++)
        for (int bit = 0, n = 0; bit < 8; bit++)
            if (mask >> bit & 1) nth_bit_table[mask][n++] = (uint8_t)bit;
}

#define nth_bit_of_byte(mask, n) nth_bit_table[mask][n]

/* Writes eight bytes, of which the first are `start` plus the place of each bit. */
static inline void list_bits_of_byte(uint32_t mask, uint32_t start, uint8_t *eight) {
    uint64_t places;
    memcpy(&places, nth_bit_table[mask], 8);
    places += start * 0x0101010101010101ULL;
    memcpy(eight, &places, 8);
}

static inline int nth_bit(uint32_t mask, uint32_t n) {
    /* Find the byte by counting: a branch would be a coin toss, and pdep is slow on older AMD. */
    uint32_t shift = (uint32_t)count_bits(mask << 16) <= n ? 16 : 0;
    shift += (uint32_t)count_bits(mask << (24 - shift)) <= n ? 8 : 0;
    n -= (uint32_t)count_bits(mask & ((1u << shift) - 1));
    return (int)shift + nth_bit_table[mask >> shift & 0xff][n];
}

#if HAS_BUILTINS && defined(__x86_64__)
static inline int cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")
        && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}
static inline int cpu_has_avx512(void) {
    return cpu_has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#elif HAS_MSVC_INTRINSICS
static inline int cpu_has_avx2(void) {
    enum { POPCNT_OSXSAVE_AVX = 1 << 23 | 1 << 27 | 1 << 28, BMI_AVX2_BMI2 = 1 << 3 | 1 << 5 | 1 << 8 };
    int leaves[4], basic[4], extended[4];
    __cpuid(leaves, 0), __cpuid(basic, 1), __cpuidex(extended, 7, 0);
    return leaves[0] >= 7 && (basic[2] & POPCNT_OSXSAVE_AVX) == POPCNT_OSXSAVE_AVX
        && (extended[1] & BMI_AVX2_BMI2) == BMI_AVX2_BMI2 && (_xgetbv(0) & 6) == 6;
}
#define cpu_has_avx512() 0
#else
#define cpu_has_avx2() 0
#define cpu_has_avx512() 0
#endif

#define flag_is_set(flag) (*(const volatile int *)(flag))

static inline void invariant(int holds, const char *claim) {
    if (holds) return;
    fprintf(stderr, "splendor: the engine's consistency check failed: %s\n", claim);
    abort();
}

#endif

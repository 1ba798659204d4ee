/* Sixteen unsigned bytes at once: SSE2 or better, NEON, or plain C. All three give the same
 * results. simd.pxd documents each operation. */
#ifndef SPLENDOR_SIMD8_H
#define SPLENDOR_SIMD8_H
#include <stdint.h>
#include <string.h>

#include "machine.h"

#if SPLENDOR_X86
typedef __m128i Lanes;
#define lanes_load(bytes) _mm_loadu_si128((const __m128i *)(bytes))
#define lanes_store(bytes, a) _mm_storeu_si128((__m128i *)(bytes), a)
#define lanes_of(value) _mm_set1_epi8((char)(value))
#define lanes_from_word(word) _mm_cvtsi64_si128((long long)(word))
#define lanes_to_word(a) ((uint64_t)_mm_cvtsi128_si64(a))
#define lanes_add _mm_adds_epu8
#define lanes_sub _mm_subs_epu8
#define lanes_min _mm_min_epu8
#define lanes_max _mm_max_epu8
#define lanes_and _mm_and_si128
#define lanes_or _mm_or_si128
#define lanes_unless(a, mask) _mm_andnot_si128(mask, a)
#define lanes_equal _mm_cmpeq_epi8
#define lanes_bits(mask) ((uint32_t)_mm_movemask_epi8(mask))
#define lanes_times(a, factor) _mm_mullo_epi16(a, _mm_set1_epi16(factor))
#define lanes_quarter(a) _mm_and_si128(_mm_srli_epi16(a, 2), _mm_set1_epi8(63))
static inline int lanes_sum(Lanes a) {
    Lanes halves = _mm_sad_epu8(a, _mm_setzero_si128());
    return _mm_cvtsi128_si32(_mm_add_epi32(halves, _mm_unpackhi_epi64(halves, halves)));
}
static inline Lanes lanes_five_sums(const Lanes *five) {
    Lanes zero = _mm_setzero_si128();
    Lanes first = _mm_packs_epi32(_mm_sad_epu8(five[0], zero), _mm_sad_epu8(five[1], zero));
    Lanes second = _mm_packs_epi32(_mm_sad_epu8(five[2], zero), _mm_sad_epu8(five[3], zero));
    Lanes last = _mm_packs_epi32(_mm_packs_epi32(_mm_sad_epu8(five[4], zero), zero), zero);
    Lanes ones = _mm_set1_epi16(1), four = _mm_packs_epi32(first, second);
    Lanes sums = _mm_packs_epi32(_mm_madd_epi16(four, ones), _mm_madd_epi16(last, ones));
    return _mm_packus_epi16(_mm_srli_epi16(sums, 2), zero);
}
static inline Lanes lanes_product(Lanes a, Lanes b) {
    Lanes low = _mm_set1_epi16(255);
    Lanes even = _mm_mullo_epi16(_mm_and_si128(a, low), _mm_and_si128(b, low));
    Lanes odd = _mm_mullo_epi16(_mm_srli_epi16(a, 8), _mm_srli_epi16(b, 8));
    even = _mm_sub_epi16(even, _mm_subs_epu16(even, low));
    odd = _mm_sub_epi16(odd, _mm_subs_epu16(odd, low));
    return _mm_or_si128(even, _mm_slli_epi16(odd, 8));
}
#if defined(__SSE4_1__) || defined(__AVX2__)
#define lanes_pick _mm_shuffle_epi8
#define lanes_repeat(a, lane) _mm_shuffle_epi8(a, _mm_set1_epi8((char)(lane)))
static inline Lanes lanes_every_largest(Lanes a) {
    Lanes ones = _mm_set1_epi8(-1), flipped = _mm_xor_si128(a, ones);
    flipped = _mm_minpos_epu16(_mm_min_epu8(flipped, _mm_srli_epi16(flipped, 8)));
    return _mm_xor_si128(lanes_repeat(flipped, 0), ones);
}
#else
static inline Lanes lanes_pick(Lanes table, Lanes index) {
    uint8_t from[16], at[16];
    memcpy(from, &table, 16), memcpy(at, &index, 16);
    uint64_t low = 0, high = 0;
    for (int i = 0; i < 8; i++) {
        low |= (uint64_t)from[at[i]] << 8 * i;
        high |= (uint64_t)from[at[i + 8]] << 8 * i;
    }
    return _mm_set_epi64x((long long)high, (long long)low);
}
#define lanes_repeat(a, lane) lanes_of(lanes_to_word(a) >> 8 * (lane))
static inline Lanes lanes_every_largest(Lanes a) {
    a = _mm_max_epu8(a, _mm_srli_si128(a, 8));
    a = _mm_max_epu8(a, _mm_srli_si128(a, 4));
    a = _mm_max_epu8(a, _mm_srli_si128(a, 2));
    return lanes_repeat(_mm_max_epu8(a, _mm_srli_si128(a, 1)), 0);
}
#endif
static inline Lanes lanes_from_bits(uint32_t bits) {
    Lanes place = _mm_set1_epi64x((long long)0x8040201008040201ULL);
    Lanes spread = _mm_cvtsi32_si128((int)bits);
#if defined(__SSE4_1__) || defined(__AVX2__)
    spread = _mm_shuffle_epi8(spread, _mm_set_epi64x(0x0101010101010101LL, 0));
#else
    spread = _mm_unpacklo_epi8(spread, spread);
    spread = _mm_shuffle_epi32(_mm_unpacklo_epi16(spread, spread), 0x50);
#endif
    return _mm_cmpeq_epi8(_mm_and_si128(spread, place), place);
}

#elif !defined(SPLENDOR_PLAIN_C) && defined(__aarch64__) && defined(__AARCH64EL__)
#include <arm_neon.h>
typedef uint8x16_t Lanes;
#define lanes_load vld1q_u8
#define lanes_store vst1q_u8
#define lanes_of(value) vdupq_n_u8((uint8_t)(value))
#define lanes_from_word(word) vcombine_u8(vcreate_u8(word), vcreate_u8(0))
#define lanes_to_word(a) vgetq_lane_u64(vreinterpretq_u64_u8(a), 0)
#define lanes_add vqaddq_u8
#define lanes_sub vqsubq_u8
#define lanes_min vminq_u8
#define lanes_max vmaxq_u8
#define lanes_and vandq_u8
#define lanes_or vorrq_u8
#define lanes_unless vbicq_u8
#define lanes_equal vceqq_u8
#define lanes_times(a, factor) vmulq_u8(a, lanes_of(factor))
#define lanes_quarter(a) vshrq_n_u8(a, 2)
#define lanes_sum(a) ((int)vaddlvq_u8(a))
#define lanes_every_largest(a) vdupq_n_u8(vmaxvq_u8(a))
#define lanes_pick vqtbl1q_u8
#define lanes_repeat(a, lane) vqtbl1q_u8(a, lanes_of(lane))
#define LANE_PLACES vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL))
static inline uint32_t lanes_bits(Lanes mask) {
    Lanes placed = vandq_u8(mask, LANE_PLACES);
    return vaddv_u8(vget_low_u8(placed)) | (uint32_t)vaddv_u8(vget_high_u8(placed)) << 8;
}
static inline Lanes lanes_from_bits(uint32_t bits) {
    return vtstq_u8(vcombine_u8(vdup_n_u8((uint8_t)bits), vdup_n_u8((uint8_t)(bits >> 8))), LANE_PLACES);
}
static inline Lanes lanes_five_sums(const Lanes *five) {
    uint16x8_t zero = vdupq_n_u16(0);
    uint16x8_t first = vpaddq_u16(vpaddlq_u8(five[0]), vpaddlq_u8(five[1]));
    uint16x8_t second = vpaddq_u16(vpaddlq_u8(five[2]), vpaddlq_u8(five[3]));
    uint16x8_t last = vpaddq_u16(vpaddq_u16(vpaddlq_u8(five[4]), zero), zero);
    return vcombine_u8(vqshrn_n_u16(vpaddq_u16(vpaddq_u16(first, second), last), 2), vcreate_u8(0));
}
static inline Lanes lanes_product(Lanes a, Lanes b) {
    return vcombine_u8(vqmovn_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b))), vqmovn_u16(vmull_high_u8(a, b)));
}

#else
typedef struct { uint8_t at[16]; } Lanes;
#define EACH_LANE(name, parameters, value) \
    static inline Lanes name parameters { \
        Lanes out; \
        for (int i = 0; i < 16; i++) out.at[i] = (uint8_t)(value); \
        return out; \
    }
#define OVER_LANES(type, name, step) \
    static inline type name(Lanes a) { \
        type out = 0; \
        for (int i = 0; i < 16; i++) out = (step); \
        return out; \
    }
static inline void lanes_store(uint8_t *bytes, Lanes a) { memcpy(bytes, a.at, 16); }
EACH_LANE(lanes_load, (const uint8_t *bytes), bytes[i])
EACH_LANE(lanes_of, (int value), value)
EACH_LANE(lanes_from_word, (uint64_t word), i < 8 ? word >> 8 * i : 0)
EACH_LANE(lanes_from_bits, (uint32_t bits), bits >> i & 1 ? 255 : 0)
EACH_LANE(lanes_add, (Lanes a, Lanes b), a.at[i] + b.at[i] > 255 ? 255 : a.at[i] + b.at[i])
EACH_LANE(lanes_sub, (Lanes a, Lanes b), a.at[i] > b.at[i] ? a.at[i] - b.at[i] : 0)
EACH_LANE(lanes_product, (Lanes a, Lanes b), a.at[i] * b.at[i] > 255 ? 255 : a.at[i] * b.at[i])
EACH_LANE(lanes_min, (Lanes a, Lanes b), a.at[i] < b.at[i] ? a.at[i] : b.at[i])
EACH_LANE(lanes_max, (Lanes a, Lanes b), a.at[i] > b.at[i] ? a.at[i] : b.at[i])
EACH_LANE(lanes_and, (Lanes a, Lanes b), a.at[i] & b.at[i])
EACH_LANE(lanes_or, (Lanes a, Lanes b), a.at[i] | b.at[i])
EACH_LANE(lanes_unless, (Lanes a, Lanes mask), a.at[i] & ~mask.at[i])
EACH_LANE(lanes_equal, (Lanes a, Lanes b), a.at[i] == b.at[i] ? 255 : 0)
EACH_LANE(lanes_times, (Lanes a, int factor), a.at[i] * factor)
EACH_LANE(lanes_quarter, (Lanes a), a.at[i] >> 2)
EACH_LANE(lanes_pick, (Lanes table, Lanes index), table.at[index.at[i]])
EACH_LANE(lanes_repeat, (Lanes a, int lane), a.at[lane])
OVER_LANES(uint64_t, lanes_to_word, i < 8 ? out | (uint64_t)a.at[i] << 8 * i : out)
OVER_LANES(uint32_t, lanes_bits, out | (uint32_t)(a.at[i] >> 7) << i)
OVER_LANES(int, lanes_sum, out + a.at[i])
OVER_LANES(int, lanes_largest, a.at[i] > out ? a.at[i] : out)
#define lanes_every_largest(a) lanes_of(lanes_largest(a))
EACH_LANE(lanes_five_sums, (const Lanes *five),
          i >= 5 ? 0 : lanes_sum(five[i]) / 4 > 255 ? 255 : lanes_sum(five[i]) / 4)
#endif

#endif

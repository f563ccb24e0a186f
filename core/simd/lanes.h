/* Lane types for the kernels, one register wide, and the operations that C has no operator for.
 *
 * A comparison gives a mask of all ones or all zeros per lane. Each operation but
 * lb_estimate_rsqrt has one IEEE 754 result, so every instruction set gives the same bits. */
#ifndef LB_CORE_SIMD_LANES_H
#define LB_CORE_SIMD_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/simd/isa.h"

/* LB_UNROLLED is a loop whose count is a constant once it is inlined, so that arrays of vectors
 * stay in registers. LB_ROLLED trades that for a quick build, which a sanitizer needs too. */
#if defined(__SANITIZE_ADDRESS__) || defined(LB_ROLLED)
#define LB_INLINE static inline
#define LB_UNROLLED(i, count) for (int i = 0; i < (count); i++)
#else
#define LB_INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define LB_UNROLLED(i, count) _Pragma("clang loop unroll(full)") for (int i = 0; i < (count); i++)
#else
#define LB_UNROLLED(i, count) _Pragma("GCC unroll 32") for (int i = 0; i < (count); i++)
#endif
#endif

/* LB_VECTOR_BYTES comes from the build. Lanes count 32-bit elements. */
enum { LB_LANES = LB_VECTOR_BYTES / 4, LB_WIDE_LANES = LB_LANES / 2 };

#define LB_VECTOR(element, lanes) element __attribute__((vector_size(sizeof(element) * (lanes))))
typedef LB_VECTOR(int8_t, 4 * LB_LANES) vi8;
typedef LB_VECTOR(uint8_t, 4 * LB_LANES) vu8;
typedef LB_VECTOR(int16_t, 2 * LB_LANES) vi16;
typedef LB_VECTOR(uint16_t, 2 * LB_LANES) vu16;
typedef LB_VECTOR(float, LB_LANES) vf32;
typedef LB_VECTOR(int32_t, LB_LANES) vi32;
typedef LB_VECTOR(uint32_t, LB_LANES) vu32;
typedef LB_VECTOR(double, LB_WIDE_LANES) vf64;
typedef LB_VECTOR(int64_t, LB_WIDE_LANES) vi64;
typedef LB_VECTOR(uint64_t, LB_WIDE_LANES) vu64;

/* A whole vf32 as doubles. */
typedef struct {
    vf64 half[2];
} vf64x2;

/* Subtracting zero keeps the sign of a zero. */
LB_INLINE vf32 lb_splat(float x) {
    return x - (vf32){0};
}

LB_INLINE vi32 lb_splat_int(int32_t x) {
    return x - (vi32){0};
}

LB_INLINE vi16 lb_splat16(int x) {
    return (int16_t)x - (vi16){0};
}

LB_INLINE vf64 lb_splat_wide(double x) {
    return x - (vf64){0};
}

/* Loads and stores take any alignment. */
LB_INLINE vi32 lb_load32(const void *from) {
    vi32 x;
    memcpy(&x, from, sizeof x);
    return x;
}

LB_INLINE void lb_store32(void *to, vi32 x) {
    memcpy(to, &x, sizeof x);
}

/* Each of these defines the same operations; portable.h says what they mean. */
#if defined(LB_ISA_avx2)
#include "core/simd/avx2.h"
#elif defined(LB_ISA_avx512)
#include "core/simd/avx512.h"
#elif defined(LB_ISA_neon)
#include "core/simd/neon.h"
#else
#include "core/simd/portable.h"
#endif

LB_INLINE vf32 lb_select(vi32 mask, vf32 yes, vf32 no) {
    return (vf32)lb_select_int(mask, (vi32)yes, (vi32)no);
}

LB_INLINE vf64 lb_select_wide(vi64 mask, vf64 yes, vf64 no) {
    return (vf64)lb_select_int((vi32)mask, (vi32)yes, (vi32)no);
}

/* A choice of lanes. An instruction set that has registers for one defines LB_NATIVE_MASKS and its
 * own versions of these, and then does an operation and the choice of its result in one step. */
#ifndef LB_NATIVE_MASKS
typedef vi32 lb_mask;

LB_INLINE lb_mask lb_less(vf32 a, vf32 b) {
    return a < b;
}

LB_INLINE lb_mask lb_identical(vf32 a, vf32 b) {
    return (vi32)a == (vi32)b;
}

LB_INLINE uint32_t lb_chosen_bits(lb_mask mask) {
    return lb_mask_bits(mask);
}

LB_INLINE vf32 lb_where(lb_mask mask, vf32 yes, vf32 no) {
    return lb_select(mask, yes, no);
}

LB_INLINE vf32 lb_only_where(lb_mask mask, vf32 x) {
    return (vf32)(mask & (vi32)x);
}

LB_INLINE vf32 lb_subtract_where(lb_mask mask, vf32 x, vf32 y) {
    return x - lb_only_where(mask, y);
}
#endif

/* By the low five bits of each index. It is quick only where two registers hold the table. */
LB_INLINE vf32 lb_look_up_floats(const float table[32], vi32 index) {
#ifdef LB_ISA_avx512
    return _mm512_permutex2var_ps(_mm512_loadu_ps(table), (__m512i)index,
                                  _mm512_loadu_ps(table + 16));
#else
    vf32 found = {0};
    for (int i = 0; i < LB_LANES; i++)
        found[i] = table[index[i] & 31];
    return found;
#endif
}

LB_INLINE vi32 lb_shift_left(vi32 x, int bits) {
    return (vi32)((vu32)x << bits);
}

LB_INLINE vi32 lb_shift_right(vi32 x, int bits) {
    return (vi32)((vu32)x >> bits);
}

LB_INLINE vf32 lb_abs(vf32 x) {
    return (vf32)((vi32)x & INT32_MAX);
}

LB_INLINE vf64 lb_abs_wide(vf64 x) {
    return (vf64)((vi64)x & INT64_MAX);
}

/* Negates y where x has its sign bit set. */
LB_INLINE vf32 lb_flip_sign(vf32 y, vf32 x) {
    return (vf32)((vi32)y ^ ((vi32)x & INT32_MIN));
}

LB_INLINE vi32 lb_is_nan_lane(vf32 x) {
    return (vi32)lb_abs(x) > 0x7f800000;
}

#endif

/* The lane operations of portable.h in AVX-512 F, DQ, BW and VL. Included by lanes.h. */
#ifndef LB_CORE_SIMD_AVX512_H
#define LB_CORE_SIMD_AVX512_H

#include <immintrin.h>

#define LB_NATIVE_F16
#define LB_NATIVE_MASKS

LB_INLINE vi32 lb_select_int(vi32 mask, vi32 yes, vi32 no) {
    return (mask & yes) | (~mask & no);
}

LB_INLINE bool lb_any(vi32 mask) {
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
}

LB_INLINE uint32_t lb_mask_bits(vi32 mask) {
    return _mm512_movepi32_mask((__m512i)mask);
}

LB_INLINE vi32 lb_min_int(vi32 a, vi32 b) {
    return (vi32)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

LB_INLINE vi32 lb_max_int(vi32 a, vi32 b) {
    return (vi32)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

LB_INLINE vi16 lb_min16(vi16 a, vi16 b) {
    return (vi16)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

LB_INLINE vi16 lb_max16(vi16 a, vi16 b) {
    return (vi16)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

LB_INLINE vi16 lb_excess16(vi16 a, vi16 b) {
    return (vi16)_mm512_subs_epu16((__m512i)a, (__m512i)b);
}

LB_INLINE vf32 lb_fma(vf32 a, vf32 b, vf32 c) {
    return _mm512_fmadd_ps(a, b, c);
}

LB_INLINE vf64 lb_fma_wide(vf64 a, vf64 b, vf64 c) {
    return _mm512_fmadd_pd(a, b, c);
}

LB_INLINE vf32 lb_sqrt(vf32 x) {
    return _mm512_sqrt_ps(x);
}

LB_INLINE vf64 lb_sqrt_wide(vf64 x) {
    return _mm512_sqrt_pd(x);
}

LB_INLINE vf32 lb_estimate_rsqrt(vf32 x) {
    return _mm512_rsqrt14_ps(x);
}

LB_INLINE vf32 lb_rint(vf32 x) {
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

LB_INLINE vf32 lb_floor(vf32 x) {
    return _mm512_floor_ps(x);
}

LB_INLINE vf64 lb_floor_wide(vf64 x) {
    return _mm512_floor_pd(x);
}

LB_INLINE vf64x2 lb_widen(vf32 x) {
    return (vf64x2){{_mm512_cvtps_pd(_mm512_castps512_ps256(x)),
                     _mm512_cvtps_pd(_mm512_extractf32x8_ps(x, 1))}};
}

LB_INLINE vf64 lb_load_widened(const void *from) {
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
}

LB_INLINE vf64x2 lb_widen_int(vi32 x) {
    return (vf64x2){{_mm512_cvtepi32_pd(_mm512_castsi512_si256((__m512i)x)),
                     _mm512_cvtepi32_pd(_mm512_extracti32x8_epi32((__m512i)x, 1))}};
}

LB_INLINE vf32 lb_narrow(vf64x2 x) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(x.half[0])),
                              _mm512_cvtpd_ps(x.half[1]), 1);
}

LB_INLINE vi32 lb_narrow_int(vf64x2 x) {
    return (vi32)_mm512_inserti32x8(_mm512_castsi256_si512(_mm512_cvttpd_epi32(x.half[0])),
                                    _mm512_cvttpd_epi32(x.half[1]), 1);
}

LB_INLINE vi32 lb_even_lanes(vi32 a, vi32 b) {
    vi32 from = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return (vi32)_mm512_permutex2var_epi32((__m512i)a, (__m512i)from, (__m512i)b);
}

LB_INLINE vi16 lb_high_halves(vi32 a, vi32 b) {
    vi64 from = {0, 2, 4, 6, 1, 3, 5, 7};
    return (vi16)_mm512_permutexvar_epi64(
        (__m512i)from, _mm512_packs_epi32((__m512i)(a >> 16), (__m512i)(b >> 16)));
}

LB_INLINE vi16 lb_look_up(const uint8_t table[16], vi16 index) {
    return (vi16)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table)),
                                     (__m512i)index);
}

LB_INLINE vi32 lb_zip_first(vi32 a, vi32 b) {
    vi32 from = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    return (vi32)_mm512_permutex2var_epi32((__m512i)a, (__m512i)from, (__m512i)b);
}

LB_INLINE vi32 lb_zip_second(vi32 a, vi32 b) {
    vi32 from = {8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31};
    return (vi32)_mm512_permutex2var_epi32((__m512i)a, (__m512i)from, (__m512i)b);
}

LB_INLINE vf64 lb_pair_firsts(vf64 a, vf64 b) {
    return _mm512_unpacklo_pd(a, b);
}

LB_INLINE vf64 lb_pair_seconds(vf64 a, vf64 b) {
    return _mm512_unpackhi_pd(a, b);
}

LB_INLINE vu16 lb_high_product16(vu16 a, vu16 b) {
    return (vu16)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

LB_INLINE vu64 lb_product32(vu64 a, vu64 b) {
    return (vu64)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

LB_INLINE vi32 lb_load8(const void *from) {
    return (vi32)_mm512_cvtepu8_epi32(_mm_loadu_si128(from));
}

LB_INLINE vi32 lb_load16(const void *from) {
    return (vi32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(from));
}

LB_INLINE void lb_store8(void *to, vi32 x) {
    _mm_storeu_si128(to, _mm512_cvtepi32_epi8((__m512i)x));
}

LB_INLINE void lb_store16(void *to, vi32 x) {
    _mm256_storeu_si256(to, _mm512_cvtepi32_epi16((__m512i)x));
}

LB_INLINE void lb_store_bytes(void *to, vi16 x) {
    _mm256_storeu_si256(to, _mm512_cvtepi16_epi8((__m512i)x));
}

LB_INLINE vf32 lb_load_f16(const void *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256(from));
}

LB_INLINE void lb_store_f16(void *to, vf32 x) {
    _mm256_storeu_si256(to, _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC));
}

typedef __mmask16 lb_mask;

LB_INLINE lb_mask lb_less(vf32 a, vf32 b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

LB_INLINE lb_mask lb_identical(vf32 a, vf32 b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

LB_INLINE uint32_t lb_chosen_bits(lb_mask mask) {
    return mask;
}

LB_INLINE vf32 lb_where(lb_mask mask, vf32 yes, vf32 no) {
    return _mm512_mask_mov_ps(no, mask, yes);
}

LB_INLINE vf32 lb_only_where(lb_mask mask, vf32 x) {
    return _mm512_maskz_mov_ps(mask, x);
}

LB_INLINE vf32 lb_subtract_where(lb_mask mask, vf32 x, vf32 y) {
    return _mm512_mask_sub_ps(x, mask, x, y);
}

#endif

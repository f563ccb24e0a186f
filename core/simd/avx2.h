/* The lane operations of portable.h in AVX2, FMA and F16C. Included by lanes.h. */
#ifndef LB_CORE_SIMD_AVX2_H
#define LB_CORE_SIMD_AVX2_H

#include <immintrin.h>

#define LB_NATIVE_F16

LB_INLINE vi32 lb_select_int(vi32 mask, vi32 yes, vi32 no) {
    return (vi32)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
}

LB_INLINE bool lb_any(vi32 mask) {
    return _mm256_movemask_ps((__m256)mask) != 0;
}

LB_INLINE uint32_t lb_mask_bits(vi32 mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

LB_INLINE vi32 lb_min_int(vi32 a, vi32 b) {
    return (vi32)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

LB_INLINE vi32 lb_max_int(vi32 a, vi32 b) {
    return (vi32)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

LB_INLINE vi16 lb_min16(vi16 a, vi16 b) {
    return (vi16)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

LB_INLINE vi16 lb_max16(vi16 a, vi16 b) {
    return (vi16)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

LB_INLINE vi16 lb_excess16(vi16 a, vi16 b) {
    return (vi16)_mm256_subs_epu16((__m256i)a, (__m256i)b);
}

LB_INLINE vf32 lb_fma(vf32 a, vf32 b, vf32 c) {
    return _mm256_fmadd_ps(a, b, c);
}

LB_INLINE vf64 lb_fma_wide(vf64 a, vf64 b, vf64 c) {
    return _mm256_fmadd_pd(a, b, c);
}

LB_INLINE vf32 lb_sqrt(vf32 x) {
    return _mm256_sqrt_ps(x);
}

LB_INLINE vf64 lb_sqrt_wide(vf64 x) {
    return _mm256_sqrt_pd(x);
}

LB_INLINE vf32 lb_estimate_rsqrt(vf32 x) {
    return _mm256_rsqrt_ps(x);
}

LB_INLINE vf32 lb_rint(vf32 x) {
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

LB_INLINE vf32 lb_floor(vf32 x) {
    return _mm256_floor_ps(x);
}

LB_INLINE vf64 lb_floor_wide(vf64 x) {
    return _mm256_floor_pd(x);
}

LB_INLINE vf64x2 lb_widen(vf32 x) {
    return (vf64x2){
        {_mm256_cvtps_pd(_mm256_castps256_ps128(x)), _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1))}};
}

LB_INLINE vf64 lb_load_widened(const void *from) {
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

LB_INLINE vf64x2 lb_widen_int(vi32 x) {
    return (vf64x2){{_mm256_cvtepi32_pd(_mm256_castsi256_si128((__m256i)x)),
                     _mm256_cvtepi32_pd(_mm256_extracti128_si256((__m256i)x, 1))}};
}

LB_INLINE vf32 lb_narrow(vf64x2 x) {
    return _mm256_set_m128(_mm256_cvtpd_ps(x.half[1]), _mm256_cvtpd_ps(x.half[0]));
}

LB_INLINE vi32 lb_narrow_int(vf64x2 x) {
    return (vi32)_mm256_set_m128i(_mm256_cvttpd_epi32(x.half[1]), _mm256_cvttpd_epi32(x.half[0]));
}

LB_INLINE vi32 lb_even_lanes(vi32 a, vi32 b) {
    return (vi32)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88),
                                       0xd8);
}

LB_INLINE vi16 lb_high_halves(vi32 a, vi32 b) {
    return (vi16)_mm256_permute4x64_epi64(
        _mm256_packs_epi32((__m256i)(a >> 16), (__m256i)(b >> 16)), 0xd8);
}

LB_INLINE vi16 lb_look_up(const uint8_t table[16], vi16 index) {
    return (vi16)_mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)), (__m256i)index);
}

LB_INLINE vi32 lb_zip_first(vi32 a, vi32 b) {
    return (vi32)_mm256_permute2f128_ps(_mm256_unpacklo_ps((__m256)a, (__m256)b),
                                        _mm256_unpackhi_ps((__m256)a, (__m256)b), 0x20);
}

LB_INLINE vi32 lb_zip_second(vi32 a, vi32 b) {
    return (vi32)_mm256_permute2f128_ps(_mm256_unpacklo_ps((__m256)a, (__m256)b),
                                        _mm256_unpackhi_ps((__m256)a, (__m256)b), 0x31);
}

LB_INLINE vf64 lb_pair_firsts(vf64 a, vf64 b) {
    return _mm256_unpacklo_pd(a, b);
}

LB_INLINE vf64 lb_pair_seconds(vf64 a, vf64 b) {
    return _mm256_unpackhi_pd(a, b);
}

LB_INLINE vu16 lb_high_product16(vu16 a, vu16 b) {
    return (vu16)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

LB_INLINE vu64 lb_product32(vu64 a, vu64 b) {
    return (vu64)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

LB_INLINE vi32 lb_load8(const void *from) {
    return (vi32)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}

LB_INLINE vi32 lb_load16(const void *from) {
    return (vi32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from));
}

LB_INLINE void lb_store8(void *to, vi32 x) {
    __m256i low = _mm256_shuffle_epi8((__m256i)x, _mm256_set1_epi32(0x0c080400));
    _mm_storeu_si64(
        to, _mm_blend_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1), 2));
}

LB_INLINE void lb_store16(void *to, vi32 x) {
    __m256i low = (__m256i)(x & 0xffff);
    _mm_storeu_si128(
        to, _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}

LB_INLINE void lb_store_bytes(void *to, vi16 x) {
    _mm_storeu_si128(to, _mm_packus_epi16(_mm256_castsi256_si128((__m256i)x),
                                          _mm256_extracti128_si256((__m256i)x, 1)));
}

LB_INLINE vf32 lb_load_f16(const void *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128(from));
}

LB_INLINE void lb_store_f16(void *to, vf32 x) {
    _mm_storeu_si128(to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

#endif

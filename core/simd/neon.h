/* The lane operations of portable.h in AArch64 NEON. Included by lanes.h. */
#ifndef LB_CORE_SIMD_NEON_H
#define LB_CORE_SIMD_NEON_H

#include <arm_neon.h>

#define LB_NATIVE_F16

LB_INLINE vi32 lb_select_int(vi32 mask, vi32 yes, vi32 no) {
    return vbslq_s32((uint32x4_t)mask, yes, no);
}

LB_INLINE bool lb_any(vi32 mask) {
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}

LB_INLINE uint32_t lb_mask_bits(vi32 mask) {
    return vaddvq_u32((uint32x4_t)(mask & (vi32){1, 2, 4, 8}));
}

LB_INLINE vi32 lb_min_int(vi32 a, vi32 b) {
    return vminq_s32(a, b);
}

LB_INLINE vi32 lb_max_int(vi32 a, vi32 b) {
    return vmaxq_s32(a, b);
}

LB_INLINE vi16 lb_min16(vi16 a, vi16 b) {
    return vminq_s16(a, b);
}

LB_INLINE vi16 lb_max16(vi16 a, vi16 b) {
    return vmaxq_s16(a, b);
}

LB_INLINE vi16 lb_excess16(vi16 a, vi16 b) {
    return (vi16)vqsubq_u16((vu16)a, (vu16)b);
}

LB_INLINE vf32 lb_fma(vf32 a, vf32 b, vf32 c) {
    return vfmaq_f32(c, a, b);
}

LB_INLINE vf64 lb_fma_wide(vf64 a, vf64 b, vf64 c) {
    return vfmaq_f64(c, a, b);
}

LB_INLINE vf32 lb_sqrt(vf32 x) {
    return vsqrtq_f32(x);
}

LB_INLINE vf64 lb_sqrt_wide(vf64 x) {
    return vsqrtq_f64(x);
}

/* The instruction gives 8 bits, and a Newton step doubles them. */
LB_INLINE vf32 lb_estimate_rsqrt(vf32 x) {
    vf32 r = vrsqrteq_f32(x);
    return r * vrsqrtsq_f32(x * r, r);
}

LB_INLINE vf32 lb_rint(vf32 x) {
    return vrndnq_f32(x);
}

LB_INLINE vf32 lb_floor(vf32 x) {
    return vrndmq_f32(x);
}

LB_INLINE vf64 lb_floor_wide(vf64 x) {
    return vrndmq_f64(x);
}

LB_INLINE vf64x2 lb_widen(vf32 x) {
    return (vf64x2){{vcvt_f64_f32(vget_low_f32(x)), vcvt_high_f64_f32(x)}};
}

LB_INLINE vf64 lb_load_widened(const void *from) {
    return vcvt_f64_f32(vreinterpret_f32_u8(vld1_u8(from)));
}

LB_INLINE vf64x2 lb_widen_int(vi32 x) {
    return (vf64x2){{vcvtq_f64_s64(vmovl_s32(vget_low_s32(x))), vcvtq_f64_s64(vmovl_high_s32(x))}};
}

LB_INLINE vf32 lb_narrow(vf64x2 x) {
    return vcvt_high_f32_f64(vcvt_f32_f64(x.half[0]), x.half[1]);
}

LB_INLINE vi32 lb_narrow_int(vf64x2 x) {
    return vmovn_high_s64(vmovn_s64(vcvtq_s64_f64(x.half[0])), vcvtq_s64_f64(x.half[1]));
}

LB_INLINE vi32 lb_even_lanes(vi32 a, vi32 b) {
    return vuzp1q_s32(a, b);
}

LB_INLINE vi16 lb_high_halves(vi32 a, vi32 b) {
    return vuzp2q_s16((vi16)a, (vi16)b);
}

LB_INLINE vi16 lb_look_up(const uint8_t table[16], vi16 index) {
    return (vi16)vqtbl1q_u8(vld1q_u8(table), (vu8)index);
}

LB_INLINE vi32 lb_zip_first(vi32 a, vi32 b) {
    return vzip1q_s32(a, b);
}

LB_INLINE vi32 lb_zip_second(vi32 a, vi32 b) {
    return vzip2q_s32(a, b);
}

LB_INLINE vf64 lb_pair_firsts(vf64 a, vf64 b) {
    return vtrn1q_f64(a, b);
}

LB_INLINE vf64 lb_pair_seconds(vf64 a, vf64 b) {
    return vtrn2q_f64(a, b);
}

LB_INLINE vu16 lb_high_product16(vu16 a, vu16 b) {
    return vuzp2q_u16((vu16)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (vu16)vmull_high_u16(a, b));
}

LB_INLINE vu64 lb_product32(vu64 a, vu64 b) {
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
}

LB_INLINE vi32 lb_load8(const void *from) {
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return (vi32)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes))));
}

LB_INLINE vi32 lb_load16(const void *from) {
    return (vi32)vmovl_u16(vreinterpret_u16_u8(vld1_u8(from)));
}

LB_INLINE void lb_store8(void *to, vi32 x) {
    int16x4_t words = vmovn_s32(x);
    int8x8_t bytes = vmovn_s16(vcombine_s16(words, words));
    memcpy(to, &bytes, 4);
}

LB_INLINE void lb_store16(void *to, vi32 x) {
    vst1_u8(to, vreinterpret_u8_s16(vmovn_s32(x)));
}

LB_INLINE void lb_store_bytes(void *to, vi16 x) {
    vst1_u8(to, vmovn_u16((vu16)x));
}

LB_INLINE vf32 lb_load_f16(const void *from) {
    return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from)));
}

LB_INLINE void lb_store_f16(void *to, vf32 x) {
    vst1_u8(to, vreinterpret_u8_f16(vcvt_f16_f32(x)));
}

#endif

/* The multiplications of dequantizing and of the scaled matmul. Scales are applied in doubles,
 * where no product of them rounds or leaves the range. */
#include "impl/batch.h"
#include "impl/blocks/loops.h"

LB_INLINE vf64x2 scaled(vf32 x, const float *scales, float whole_scale) {
    vf64x2 product = lb_widen(x);
    LB_UNROLLED (i, 2)
        product.half[i] *= lb_load_widened(scales + i * LB_WIDE_LANES) * (double)whole_scale;
    return product;
}

/* Rounds to odd at 13 bits: two more than f16 has, and few enough to be exact in an f32 from a
 * quarter of the least bf16 upward. */
LB_INLINE vf64 to_odd(vf64 x) {
    const uint64_t dropped = ((uint64_t)1 << (53 - 13)) - 1;
    return (vf64)(((vu64)x | (((vu64)x & dropped) + dropped)) & ~dropped);
}

void LB_FOR_ISA(lb_rescale)(char *dst, lb_type to, const float *x, const float *scale,
                            float whole_scale, size_t count) {
    for (size_t i = 0; i < count; i += LB_LANES) {
        vf64x2 product = scaled((vf32)lb_load32(x + i), scale + i, whole_scale);
        if (to != LB_F32)
            product = (vf64x2){{to_odd(product.half[0]), to_odd(product.half[1])}};
        lb_store_float(dst + i * lb_float_size(to), lb_narrow(product), to);
    }
}

/* The product of two elements is exact in f32, so fusing it would change nothing. */
void LB_FOR_ISA(lb_add_tile_product)(float sum[][LB_TILE_SIDE], const lb_mx_tile *tile,
                                     size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        for (size_t col = 0; col < LB_TILE_SIDE; col += LB_BATCH * LB_LANES) {
            vf32 block[LB_BATCH] = {0};
            for (int k = 0; k < LB_MX_BLOCK; k++)
                LB_UNROLLED (i, LB_BATCH)
                    block[i] += tile->a[row][k] * (vf32)lb_load32(&tile->b[k][col + i * LB_LANES]);
            LB_UNROLLED (i, LB_BATCH) {
                size_t at = col + i * LB_LANES;
                vf32 term = lb_narrow(scaled(block[i], tile->b_scale + at, tile->a_scale[row]));
                lb_store32(sum[row] + at, (vi32)((vf32)lb_load32(sum[row] + at) + term));
            }
        }
    }
}

/* The inner loops of the block-scaled kernels, each compiled once per instruction set. */
#ifndef LB_IMPL_BLOCKS_LOOPS_H
#define LB_IMPL_BLOCKS_LOOPS_H

#include "impl/unary.h"

enum { LB_MX_BLOCK = 32 };

/* The elements that the 3510 has. */
#define LB_DEVICE_FP8 (LB_TYPE_BIT(LB_E4M3FN) | LB_TYPE_BIT(LB_E5M2))
#define LB_DEVICE_FP4 (LB_TYPE_BIT(LB_E2M1) | LB_TYPE_BIT(LB_E1M2))

/* A tensor of shape (outer, length, inner), with blocks along its middle axis. */
typedef struct {
    const char *src;
    char *data, *scale;
    size_t outer, length, inner, block;
    size_t blocks; /* scales along that axis, padding included */
    bool paired;   /* two blocks that follow one another have their scales side by side */
    lb_loop_options cast;

    /* A scale's byte is the exponent field of the block's largest magnitude times `shrink`, after
     * `carry` is added to its fraction, less `emax`. */
    float shrink;
    int32_t carry, emax;

    bool flushes;     /* byte 0 makes zeros of its block */
    int32_t vanishes; /* as the bits of an f32: a scaled size up to this one is 0; -1 if none is */
} lb_mx_job;

typedef void lb_quantize_loop(const lb_mx_job *job);

/* x * scale * whole_scale, which must be exact in a double, rounded once. `count` is a multiple of
 * LB_LOOP_STEP. */
typedef void lb_rescale_loop(char *dst, lb_type to, const float *x, const float *scale,
                             float whole_scale, size_t count);

enum { LB_TILE_SIDE = LB_LOOP_STEP };

/* One block of k, for a square of a product. */
typedef struct {
    float a[LB_TILE_SIDE][LB_MX_BLOCK], b[LB_MX_BLOCK][LB_TILE_SIDE];
    float a_scale[LB_TILE_SIDE], b_scale[LB_TILE_SIDE];
} lb_mx_tile;

/* Adds the tile's product to the first rows of `sum`. */
typedef void lb_tile_loop(float sum[][LB_TILE_SIDE], const lb_mx_tile *tile, size_t rows);

LB_DECLARE(lb_quantize_loop, lb_mx_quantize_loop);
LB_DECLARE(lb_rescale_loop, lb_rescale);
LB_DECLARE(lb_tile_loop, lb_add_tile_product);

#endif

/* Vectorized CPU kernels in the style of the Ascend 3510.
 *
 * Every function checks its arguments first, and writes nothing unless it returns LB_OK. Null
 * data is LB_INVALID, even in an empty tensor. An elementwise output may be exactly one of its
 * inputs; any other overlap is LB_INVALID. The kernels expect the default floating-point mode
 * (round to nearest, subnormals kept), and give the same bits on every instruction set, NaN
 * payloads aside. A call may use 64 KiB of stack. */
#ifndef LASTBIT_KERNELS_H
#define LASTBIT_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

#include <lastbit/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    LB_3510,        /* a CPU model of the device's algorithm, flaws included */
    LB_3510_CANN92, /* the algorithm that CANN 9.2 brought; Asin only */
    LB_TUNED        /* correctly rounded; complex division has a bound instead */
} lb_family;

/* The inverse of the normal distribution function, for the first `count` elements; f32.
 * LB_3510 needs both tensors aligned to 32 bytes. */
lb_status lb_ndtri(lb_family family, const lb_tensor *dst, const lb_tensor *src, int64_t count);

/* f16, bf16 and f32. */
lb_status lb_asin(lb_family family, const lb_tensor *dst, const lb_tensor *src);

/* Converts src to the type of dst. With `saturate`, floats of up to 16 bits stay finite. Bits that
 * a small float lacks are ignored in src. */
lb_status lb_cast(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode,
                  bool saturate);
/* The same, where the tensor of 4-bit floats has two in a byte, the first in the low half. Its
 * shape counts the floats. A half that is left over in dst becomes 0. */
lb_status lb_cast_x2(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode,
                     bool saturate);

/* Whether LB_TUNED has a cast, and whether a given family has it. */
bool lb_cast_supported(lb_type from, lb_type to, lb_mode mode);
bool lb_family_casts(lb_family family, lb_type from, lb_type to, lb_mode mode);

/* Rounds f16, bf16 or f32 to an integral value of the same type; modes LB_RINT to LB_TRUNC. */
lb_status lb_round(lb_family family, const lb_tensor *dst, const lb_tensor *src, lb_mode mode);

/* a / b with NumPy's broadcasting, in f16, bf16, f32, f64, c64, c128 and the integers but
 * u32 and u64. Integers floor.
 * A zero anywhere in an integer divisor, or a pair MIN / -1, is LB_INNER. */
lb_status lb_div(lb_family family, const lb_tensor *dst, const lb_tensor *a, const lb_tensor *b);

/* Index x of an axis (0 for rows, 1 for columns) adds
 * (x % shape[axis][0]) * stride[axis][0] + (x / shape[axis][0]) * stride[axis][1] elements.
 * LB_SWIZZLE_128X4 first shuffles the rows of each tile: row r of the 128 counts as
 * 4 (r % 32) + r / 32.
 * The fields are for reading: only a layout as lb_layout_make left it may be passed back. */
typedef struct {
    lb_type type;
    lb_pattern pattern;
    int64_t rows, cols;
    int64_t shape[2][2];
    int64_t stride[2][2];
} lb_layout;

/* c0 = 0 takes the default for the type. For LB_NC1HWC0 the rows are C, and the columns H times W.
 */
lb_status lb_layout_make(lb_layout *layout, lb_pattern pattern, lb_type type, int64_t rows,
                         int64_t cols, int64_t c0);
/* -1 outside the matrix. */
int64_t lb_layout_offset(const lb_layout *layout, int64_t row, int64_t col);
/* The product of the extents; the largest extent times its stride; the largest offset plus 1. */
int64_t lb_layout_size(const lb_layout *layout);
int64_t lb_layout_capacity(const lb_layout *layout);
int64_t lb_layout_cosize(const lb_layout *layout);

/* Between a rows x cols matrix and a tensor of lb_layout_capacity elements, which may not overlap.
 * Packing zeroes the padding, and unpacking ignores it. `matrix` may have leading axes, and
 * `packed` then holds each of its matrices in turn. For LB_NC1HWC0, its last four axes are N, C, H
 * and W. */
lb_status lb_pack(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                  const lb_layout *layout);
lb_status lb_unpack(lb_family family, const lb_tensor *matrix, const lb_tensor *packed,
                    const lb_layout *layout);
/* The same for 4-bit floats that lie two in a byte on both sides, as in lb_cast_x2. */
lb_status lb_pack_x2(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                     const lb_layout *layout);
lb_status lb_unpack_x2(lb_family family, const lb_tensor *matrix, const lb_tensor *packed,
                       const lb_layout *layout);

/* Block-scaled formats, in which a value is an element times its block's scale. The last block of
 * an axis may be short. No output may overlap another tensor. In the _x2 forms, the elements are
 * 4-bit floats that lie two in a byte, as in lb_cast_x2.
 *
 * Quantizes f16, bf16 or f32 to the type of `data`, in blocks along one axis (-1 is the last).
 * `scale` is e8m0, and has src's shape with that axis counted in blocks. Or it has the device's
 * shape, with that axis counted in pairs of blocks and a new last axis of 2; a scale that is left
 * over there becomes byte 0. Elements saturate. A block with a NaN or an infinity gets byte 255 and
 * zeros. The _x2 form needs an even last axis, and even blocks along it.
 * LB_3510 takes up to 7 axes, and f32 only along an axis of at least 32. */
lb_status lb_mx_quantize(lb_family family, const lb_tensor *data, const lb_tensor *scale,
                         const lb_tensor *src, int axis, int64_t block, lb_mx_rule rule,
                         lb_mode mode);
lb_status lb_mx_quantize_x2(lb_family family, const lb_tensor *data, const lb_tensor *scale,
                            const lb_tensor *src, int axis, int64_t block, lb_mx_rule rule,
                            lb_mode mode);
/* Whether a family has such a quantizer. */
bool lb_family_quantizes(lb_family family, lb_type from, lb_type to, int64_t block, lb_mx_rule rule,
                         lb_mode mode);

/* data * scale * whole_scale, rounded once, to f16, bf16 or f32. `data` holds small floats or i8,
 * and `scale` small floats or f32. `block` has a length for each axis, and `scale` has data's shape
 * counted in those. whole_scale is 1 in a format that has none, and must be for i8 with f32. */
lb_status lb_dequantize(lb_family family, const lb_tensor *dst, const lb_tensor *data,
                        const lb_tensor *scale, const int64_t *block, float whole_scale);
lb_status lb_dequantize_x2(lb_family family, const lb_tensor *dst, const lb_tensor *data,
                           const lb_tensor *scale, const int64_t *block, float whole_scale);

/* Matrices as lb_pack leaves them. */
typedef struct {
    lb_tensor tensor;
    lb_layout layout;
} lb_laid_out;

/* The product of a (m x k) and b (k x n), whose e8m0 scales each cover 32 elements along k. The
 * scales' count along k may be padded to even. a and b are both e4m3fn or e5m2, or both e2m1 or
 * e1m2, and dst is f32. All five hold the same number of matrices, in any layouts. The inputs'
 * padding is ignored, and dst's is zeroed.
 * LB_3510 only. How the device accumulates is not public, so this sums in f32. */
lb_status lb_scaled_matmul(lb_family family, const lb_laid_out *dst, const lb_laid_out *a,
                           const lb_laid_out *a_scale, const lb_laid_out *b,
                           const lb_laid_out *b_scale);
lb_status lb_scaled_matmul_x2(lb_family family, const lb_laid_out *dst, const lb_laid_out *a,
                              const lb_laid_out *a_scale, const lb_laid_out *b,
                              const lb_laid_out *b_scale);

/* The instruction set in use: "generic", "avx2", "avx512" or "neon". It starts as the best that
 * the CPU has. Selecting one that it lacks is LB_INVALID. */
const char *lb_isa_name(void);
lb_status lb_isa_select(const char *name);

/* The most OpenMP threads that one call may use; 0, the default, leaves it to OpenMP. */
void lb_set_threads(int threads);

#ifdef __cplusplus
}
#endif

#endif

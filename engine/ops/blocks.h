/* The entries of the ops on block-scaled formats. The referee of ref/blocks/ rules on the results
 * of all but the product, which has a band. */
#ifndef LB_ENGINE_OPS_BLOCKS_H
#define LB_ENGINE_OPS_BLOCKS_H

#include "engine/ops/hooks.h"
#include "engine/ops/library.h"
#include "ref/tensors/extents.h"

/* Fails, with the shape that was due, where blocks, scales or packed values do not fit. */
lb_shapes_hook lb_block_shapes;

/* Of the fields that such an op has. */
bool lb_check_block_params(const char *name, const lb_params *params, lb_error *error);

/* For an op that has a referee: n, and the number of its rows. */
lb_extents lb_block_extents(const lb_shape *first_input);

#define LB_SCALED(data, scale)                                                                     \
    {data, .types = LB_MX_ELEMENTS | LB_BYTE_ELEMENTS}, {                                          \
        scale, .types = LB_OF(E8M0) | LB_OF(E4M3FN) | LB_OF(F32), .usual = "e8m0"                  \
    }
#define LB_TENSOR_SCALE                                                                            \
    { "tensor_scale", .types = LB_OF(F32), .usual = "f32" }

#define LB_QUANTIZER(op, its_scheme, count, its_signature, length, ...)                            \
    .name = (op), .scheme = (its_scheme), .inputs = (count), .outputs = 2,                         \
    .signature = (its_signature), .shapes = lb_block_shapes, .block = {0, length},                 \
    .operand = {{"x", .types = LB_NARROW_FLOATS}, LB_TENSOR_SCALE, [LB_OUT] = __VA_ARGS__}
#define LB_NVFP4(count, signature)                                                                 \
    {                                                                                              \
        LB_QUANTIZER("nvfp4_quantize", LB_NVFP4_QUANTIZER, count, signature, 16,                   \
                     {"data", .types = LB_OF(E2M1), .usual = "e2m1"},                              \
                     {"scale", .types = LB_OF(E4M3FN), .usual = "e4m3fn"}),                        \
            .fields = "axis block"                                                                 \
    }
#define LB_DEQUANTIZE(count, its_signature)                                                        \
    {                                                                                              \
        .name = "dequantize", .scheme = LB_DEQUANTIZER, .inputs = (count), .outputs = 1,           \
        .signature = (its_signature), .shapes = lb_block_shapes, .fields = "axis block",           \
        .builtin = &lb_builtin_dequantize, .operand = {                                            \
            LB_SCALED("data", "scale"),                                                            \
            LB_TENSOR_SCALE,                                                                       \
            [LB_OUT] = {.types = LB_NARROW_FLOATS, .usual = "f32"}                                 \
        }                                                                                          \
    }

#define LB_BLOCK_ENTRIES                                                                           \
    {LB_QUANTIZER("mx_quantize", LB_MX_QUANTIZER, 1, "(n)->(n),(j)", 32,                           \
                  {"data", .types = LB_MX_ELEMENTS},                                               \
                  {"scale", .types = LB_OF(E8M0), .usual = "e8m0"}),                               \
     .fields = "to mode axis block rule", .builtin = &lb_builtin_mx_quantize},                     \
        LB_NVFP4(1, "(n)->(n),(j)"), LB_NVFP4(2, "(n),()->(n),(j)"),                               \
        {LB_QUANTIZER("quantize", LB_F32_QUANTIZER, 1, "(n)->(n),(j)", LB_WHOLE_TENSOR,            \
                      {"data", .types = LB_BYTE_ELEMENTS},                                         \
                      {"scale", .types = LB_OF(F32), .usual = "f32"}),                             \
         .fields = "to axis block largest eps"},                                                   \
        LB_DEQUANTIZE(2, "(n),(j)->(n)"), LB_DEQUANTIZE(3, "(n),(j),()->(n)"), {                   \
        .name = "scaled_matmul", .scheme = LB_SCALED_PRODUCT, .inputs = 4, .outputs = 1,           \
        .signature = "(m,k),(i,j),(k,n),(p,q)->(m,n)",                                             \
        .formula = "(a, a_scale, b, b_scale) -> a @ b", .broadcasts = 1 << 1 | 1 << 3,             \
        .shapes = lb_block_shapes, .fields = "block", .builtin = &lb_builtin_scaled_matmul,        \
        .operand = {                                                                               \
            LB_SCALED("a", "a_scale"),                                                             \
            LB_SCALED("b", "b_scale"),                                                             \
            [LB_OUT] = {.types = LB_NARROW_FLOATS, .usual = "f32"}                                 \
        }                                                                                          \
    }

#endif

#include "core/type.h"

#define ONES(bits) (UINT64_MAX >> (64 - (bits)))

#define FLOAT(id, exponent, fraction)                                                              \
    .kind = LB_FLOAT, .size = (1 + (exponent) + (fraction)) / 8, .part = (id),                     \
    .fraction_bits = (fraction), .exponent_bits = (exponent),                                      \
    .sign = (uint64_t)1 << ((exponent) + (fraction)), .infinity = ONES(exponent) << (fraction),    \
    .all_ones = ONES(1 + (exponent) + (fraction))

#define INTEGER(id, bits, is_signed)                                                               \
    .kind = LB_INTEGER, .size = (bits) / 8, .part = (id),                                          \
    .sign = (uint64_t)(is_signed) << ((bits)-1), .all_ones = ONES(bits)

const lb_type_info lb_types[LB_TYPE_COUNT] = {
    [LB_F16] = {"f16", {"float16", "half", "fp16"}, FLOAT(LB_F16, 5, 10)},
    [LB_BF16] = {"bf16", {"bfloat16"}, FLOAT(LB_BF16, 8, 7)},
    [LB_F32] = {"f32", {"float32", "float", "fp32"}, FLOAT(LB_F32, 8, 23)},
    [LB_F64] = {"f64", {"float64", "double", "fp64"}, FLOAT(LB_F64, 11, 52)},
    [LB_C64] = {"c64", {"complex64"}, .kind = LB_COMPLEX, .size = 8, .part = LB_F32},
    [LB_C128] = {"c128", {"complex128"}, .kind = LB_COMPLEX, .size = 16, .part = LB_F64},
    [LB_I8] = {"i8", {"int8"}, INTEGER(LB_I8, 8, true)},
    [LB_I16] = {"i16", {"int16"}, INTEGER(LB_I16, 16, true)},
    [LB_I32] = {"i32", {"int32"}, INTEGER(LB_I32, 32, true)},
    [LB_I64] = {"i64", {"int64"}, INTEGER(LB_I64, 64, true)},
    [LB_U8] = {"u8", {"uint8"}, INTEGER(LB_U8, 8, false)},
    [LB_U16] = {"u16", {"uint16"}, INTEGER(LB_U16, 16, false)},
    [LB_U32] = {"u32", {"uint32"}, INTEGER(LB_U32, 32, false)},
    [LB_U64] = {"u64", {"uint64"}, INTEGER(LB_U64, 64, false)},
};

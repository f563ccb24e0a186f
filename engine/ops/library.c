#include "engine/ops/library.h"

#include "ref/blocks/tiles.h"

#define TENSOR(index)                                                                              \
    (&(lb_tensor){call->operand[index].data, call->operand[index].type,                            \
                  call->operand[index].shape.rank, call->operand[index].shape.extent})

enum { NDTRI_ALIGNMENT = 32 };

const char *const lb_family_names[] = {"3510", "3510-cann9.2", "tuned", NULL};

lb_layout lb_library_layout(const lb_call *call, int operand) {
    const lb_operand_layout given = call->params.layouts[operand];
    const lb_operand *it = &call->operand[operand];
    const lb_pattern pattern = given.is_given ? given.pattern : LB_ND;
    int own = pattern == LB_NC1HWC0 ? 3 : 2, leading = it->shape.rank - own;
    lb_layout layout = {0};
    if (leading < 0)
        return layout;
    int64_t rows = it->shape.extent[leading],
            cols = lb_extent_product(own - 1, it->shape.extent + leading + 1);
    bool pairs_rows = pattern == LB_NN || pattern == LB_SCALE_B_ND;
    if (lb_layout_make(&layout, pattern, it->type, rows + (pairs_rows ? rows % 2 : 0),
                       cols + (pattern == LB_SCALE_A_DN ? cols % 2 : 0), given.c0) == LB_OK) {
        layout.rows = rows; /* the rest of a last pair is padding */
        layout.cols = cols;
    }
    return layout;
}

static lb_status call_ndtri(lb_family family, const lb_call *call) {
    return lb_ndtri(family, TENSOR(LB_OUT), TENSOR(0), call->count);
}

static bool ndtri_accepts(lb_family family, const lb_params *params, const lb_placement *placement,
                          lb_error *error) {
    size_t shift = (size_t)placement->overlap * lb_types[params->in[0]].size;
    bool aligned =
        (placement->misalign[0] | placement->misalign[LB_OUT] | shift) % NDTRI_ALIGNMENT == 0;
    return aligned || family != LB_3510 ||
           lb_fail(error, "the \"3510\" ndtri needs buffers aligned to %d bytes", NDTRI_ALIGNMENT);
}

static lb_status call_asin(lb_family family, const lb_call *call) {
    return lb_asin(family, TENSOR(LB_OUT), TENSOR(0));
}

static lb_status call_cast(lb_family family, const lb_call *call) {
    return (call->params.packs ? lb_cast_x2 : lb_cast)(family, TENSOR(LB_OUT), TENSOR(0),
                                                       call->params.mode, call->params.sat);
}

static bool cast_accepts(lb_family family, const lb_params *params, const lb_placement *placement,
                         lb_error *error) {
    (void)placement;
    if (lb_family_casts(family, params->in[0], params->to, params->mode))
        return true;
    char modes[96] = "";
    for (int mode = 0; mode < LB_MODE_COUNT; mode++)
        if (lb_family_casts(family, params->in[0], params->to, (lb_mode)mode))
            lb_append(modes, sizeof modes, "%s%s", *modes ? ", " : "", lb_mode_names[mode]);
    const char *name = lb_family_names[family], *from = lb_types[params->in[0]].name,
               *to = lb_types[params->to].name;
    if (!*modes)
        return lb_fail(error, "there is no \"%s\" cast from %s to %s", name, from, to);
    return lb_fail(error, "the \"%s\" cast from %s to %s does not round by \"%s\", only by %s",
                   name, from, to, lb_mode_names[params->mode], modes);
}

static lb_status call_round(lb_family family, const lb_call *call) {
    return lb_round(family, TENSOR(LB_OUT), TENSOR(0), call->params.mode);
}

static lb_status call_div(lb_family family, const lb_call *call) {
    return lb_div(family, TENSOR(LB_OUT), TENSOR(0), TENSOR(1));
}

static lb_status call_layout(lb_family family, const lb_call *call) {
    const lb_params *params = &call->params;
    bool unpack = params->direction == LB_UNPACK;
    const lb_shape *tensor = &call->operand[unpack ? LB_OUT : 0].shape;
    int own = params->pattern == LB_NC1HWC0 ? 3 : 2, leading = tensor->rank - own;
    lb_layout layout;
    if (leading < 0 ||
        lb_layout_make(&layout, params->pattern, params->in[0], tensor->extent[leading],
                       lb_extent_product(own - 1, tensor->extent + leading + 1), params->c0))
        return LB_INVALID;
    return (params->packs ? (unpack ? lb_unpack_x2 : lb_pack_x2)
            : unpack      ? lb_unpack
                          : lb_pack)(family, TENSOR(LB_OUT), TENSOR(0), &layout);
}

static lb_status call_mx_quantize(lb_family family, const lb_call *call) {
    const lb_params *params = &call->params;
    return (params->packs ? lb_mx_quantize_x2
                          : lb_mx_quantize)(family, TENSOR(LB_OUT), TENSOR(LB_OUT + 1), TENSOR(0),
                                            params->axes.count ? *params->axes.axis : -1,
                                            params->block.length, params->rule, params->mode);
}

static bool mx_quantize_accepts(lb_family family, const lb_params *params,
                                const lb_placement *placement, lb_error *error) {
    (void)placement;
    return (!params->block.rows && params->block.length > 0 &&
            lb_family_quantizes(family, params->in[0], params->out[0], params->block.length,
                                params->rule, params->mode)) ||
           lb_fail(error,
                   "there is no \"%s\" mx_quantize from %s to %s with block=%s rule=%s mode=%s",
                   lb_family_names[family], lb_types[params->in[0]].name,
                   lb_types[params->out[0]].name, lb_format_blocking(params->block).text,
                   lb_rule_names[params->rule], lb_mode_names[params->mode]);
}

static lb_status call_dequantize(lb_family family, const lb_call *call) {
    const lb_operand *scale = &call->operand[1];
    const lb_shape shape[] = {call->operand[0].shape, scale->shape};
    lb_tiles tiles;
    float whole = 1;
    if (!lb_find_tiles(&call->params, 0, shape, &tiles, &(lb_error){""}) ||
        (call->params.has_optional && !call->operand[2].data))
        return LB_INVALID;
    if (call->params.has_optional)
        memcpy(&whole, call->operand[2].data, sizeof whole);
    return (call->params.packs ? lb_dequantize_x2 : lb_dequantize)(
        family, TENSOR(LB_OUT), TENSOR(0),
        &(lb_tensor){scale->data, scale->type, tiles.scales.rank, tiles.scales.extent},
        tiles.length, whole);
}

static bool dequantize_accepts(lb_family family, const lb_params *params,
                               const lb_placement *placement, lb_error *error) {
    (void)placement;
    return !(params->has_optional && params->in[0] == LB_I8 && params->in[1] == LB_F32) ||
           lb_fail(error, "the \"%s\" dequantize takes no tensor_scale for i8 with f32 scales",
                   lb_family_names[family]);
}

static lb_status call_scaled_matmul(lb_family family, const lb_call *call) {
    lb_laid_out it[LB_OUT + 1];
    lb_shape flat[LB_OUT + 1];
    LB_EACH_OPERAND (i, &call->params) {
        const lb_operand *operand = &call->operand[i];
        flat[i] = lb_vector_shape((int64_t)lb_stored_count(operand));
        it[i] = (lb_laid_out){{operand->data, operand->type, 1, flat[i].extent},
                              lb_library_layout(call, i)};
    }
    return (call->params.packs ? lb_scaled_matmul_x2 : lb_scaled_matmul)(family, &it[LB_OUT], it,
                                                                         it + 1, it + 2, it + 3);
}

#define FP8 (LB_OF(E4M3FN) | LB_OF(E5M2))
#define FP4 (LB_OF(E2M1) | LB_OF(E1M2))

static bool scaled_matmul_accepts(lb_family family, const lb_params *params,
                                  const lb_placement *placement, lb_error *error) {
    const lb_type *in = params->in;
    (void)placement;
    return (lb_type_in(in[2], lb_type_in(in[0], FP8) ? FP8 : FP4) && in[1] == LB_E8M0 &&
            in[3] == LB_E8M0 && params->to == LB_F32 && !params->block.rows &&
            (!params->block.length || params->block.length == lb_usual_length(LB_E8M0))) ||
           lb_fail(error,
                   "the \"%s\" scaled_matmul takes two fp8 or two fp4 matrices, with e8m0 scales "
                   "for blocks of 32, and gives f32",
                   lb_family_names[family]);
}

#define USUAL (1 << LB_3510 | 1 << LB_TUNED)
#define DIVISIBLE                                                                                  \
    (LB_OF(F16) | LB_OF(BF16) | LB_OF(F32) | LB_OF(F64) | LB_OF(C64) | LB_OF(I8) | LB_OF(I16) |    \
     LB_OF(I32) | LB_OF(I64) | LB_OF(U8) | LB_OF(U16))

const lb_builtin lb_builtin_ndtri = {USUAL, LB_OF(F32), call_ndtri, ndtri_accepts, false};
const lb_builtin lb_builtin_asin = {USUAL | 1 << LB_3510_CANN92, LB_NARROW_FLOATS, call_asin, NULL,
                                    false};
const lb_builtin lb_builtin_cast = {
    USUAL, LB_NARROW_FLOATS | LB_SMALL_FLOATS | LB_OF(I32) | LB_OF(U32) | LB_OF(I64) | LB_OF(U64),
    call_cast, cast_accepts, false};
const lb_builtin lb_builtin_round = {USUAL, LB_NARROW_FLOATS, call_round, NULL, false};
const lb_builtin lb_builtin_div = {USUAL, DIVISIBLE | LB_OF(C128), call_div, NULL, false};
const lb_builtin lb_builtin_layout = {USUAL, LB_ALL_TYPES & ~LB_OF(C128), call_layout, NULL, false};
const lb_builtin lb_builtin_mx_quantize = {USUAL, LB_NARROW_FLOATS, call_mx_quantize,
                                           mx_quantize_accepts, false};
const lb_builtin lb_builtin_dequantize = {USUAL, LB_MX_ELEMENTS | LB_BYTE_ELEMENTS, call_dequantize,
                                          dequantize_accepts, false};
const lb_builtin lb_builtin_scaled_matmul = {1 << LB_3510, FP8 | FP4, call_scaled_matmul,
                                             scaled_matmul_accepts, true};

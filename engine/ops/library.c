#include "engine/ops/library.h"

#define TENSOR(index)                                                                              \
    (&(lb_tensor){call->operand[index].data, call->operand[index].type,                            \
                  call->operand[index].shape.rank, call->operand[index].shape.extent})

enum { NDTRI_ALIGNMENT = 32 };

const char *const lb_family_names[] = {"3510", "3510-cann9.2", "tuned", NULL};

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

#define USUAL (1 << LB_3510 | 1 << LB_TUNED)
#define OF(type) LB_TYPE_BIT(LB_##type)
#define DIVISIBLE                                                                                  \
    (OF(F16) | OF(BF16) | OF(F32) | OF(F64) | OF(C64) | OF(I8) | OF(I16) | OF(I32) | OF(I64) |     \
     OF(U8) | OF(U16))

const lb_builtin lb_builtin_ndtri = {USUAL, OF(F32), call_ndtri, ndtri_accepts};
const lb_builtin lb_builtin_asin = {USUAL | 1 << LB_3510_CANN92, LB_NARROW_FLOATS, call_asin, NULL};
const lb_builtin lb_builtin_cast = {
    USUAL, LB_NARROW_FLOATS | LB_SMALL_FLOATS | OF(I32) | OF(U32) | OF(I64) | OF(U64), call_cast,
    cast_accepts};
const lb_builtin lb_builtin_round = {USUAL, LB_NARROW_FLOATS, call_round, NULL};
const lb_builtin lb_builtin_div = {USUAL, DIVISIBLE | OF(C128), call_div, NULL};
const lb_builtin lb_builtin_layout = {USUAL, LB_ALL_TYPES & ~OF(C128), call_layout, NULL};

/* Calls the kernel library, through its public functions only. */
#include "engine/ops.h"

#define TENSOR(index)                                                                              \
    (&(lb_tensor){call->operand[index].data, call->operand[index].type,                            \
                  call->operand[index].shape.rank, call->operand[index].shape.extent})

enum { NDTRI_ALIGNMENT = 32 };

lb_status lb_call_ndtri(lb_family family, const lb_call *call) {
    return lb_ndtri(family, TENSOR(LB_OUT), TENSOR(0), call->count);
}

bool lb_ndtri_accepts(lb_family family, const lb_params *params, const lb_placement *placement,
                      lb_error *error) {
    size_t shift = (size_t)placement->overlap * lb_types[params->type].size;
    bool aligned =
        (placement->misalign[0] | placement->misalign[LB_OUT] | shift) % NDTRI_ALIGNMENT == 0;
    return aligned || family != LB_3510 ||
           lb_fail(error, "the \"3510\" ndtri needs buffers aligned to %d bytes", NDTRI_ALIGNMENT);
}

lb_status lb_call_asin(lb_family family, const lb_call *call) {
    return lb_asin(family, TENSOR(LB_OUT), TENSOR(0));
}

lb_status lb_call_cast(lb_family family, const lb_call *call) {
    return lb_cast(family, TENSOR(LB_OUT), TENSOR(0), call->params.mode, call->params.sat);
}

bool lb_cast_accepts(lb_family family, const lb_params *params, const lb_placement *placement,
                     lb_error *error) {
    (void)placement;
    if (lb_cast_supported(params->type, params->to, params->mode))
        return true;
    char modes[96] = "";
    for (int mode = 0; mode < LB_MODE_COUNT; mode++)
        if (lb_cast_supported(params->type, params->to, (lb_mode)mode))
            lb_append(modes, sizeof modes, "%s%s", *modes ? ", " : "", lb_mode_names[mode]);
    return lb_fail(error, "the \"%s\" cast from %s to %s has no mode \"%s\"; %s%s",
                   lb_family_names[family], lb_types[params->type].name, lb_types[params->to].name,
                   lb_mode_names[params->mode],
                   *modes ? "its modes are " : "that pair of types has no modes at all", modes);
}

lb_status lb_call_round(lb_family family, const lb_call *call) {
    return lb_round(family, TENSOR(LB_OUT), TENSOR(0), call->params.mode);
}

lb_status lb_call_div(lb_family family, const lb_call *call) {
    return lb_div(family, TENSOR(LB_OUT), TENSOR(0), TENSOR(1));
}

lb_status lb_call_layout(lb_family family, const lb_call *call) {
    const lb_params *params = &call->params;
    const lb_shape *matrix = &call->operand[params->unpack ? LB_OUT : 0].shape;
    lb_layout layout;
    if (matrix->rank != 2 || lb_layout_make(&layout, params->pattern, params->type,
                                            matrix->extent[0], matrix->extent[1], params->c0))
        return LB_INVALID;
    return (params->unpack ? lb_unpack : lb_pack)(family, TENSOR(LB_OUT), TENSOR(0), &layout);
}

#include "tests/plugins/right.h"

#include <math.h>

#include "core/names.h"
#include "core/params.h"

lb_tensor tensor_of(const lb_plugin_tensor *tensor) {
    int type = 0;
    while (!is(lb_types[type].name, tensor->type))
        type++;
    return (lb_tensor){tensor->data, (lb_type)type, (int)tensor->rank, tensor->shape};
}

static float rsqrt_by_libm(float x) {
    return (float)(1 / sqrt((double)x));
}

/* Two terms of the series near 0, and Newton's method on ln erfc elsewhere. */
static float erfinv_by_libm(float x) {
    double size = fabsf(x), slope = M_2_SQRTPI;
    if (!(size < 1))
        return size == 1 ? x * INFINITY : NAN;
    if (size < 0x1p-7)
        return (float)(x / slope * (1 + M_PI / 12 * size * size));
    double u = size < 0.7 ? size / slope : sqrt(-log(1 - size)), step = u;
    while (fabs(step) > 0x1p-14 * u) {
        step = log(erfc(u) / (1 - size)) * erfc(u) * exp(u * u) / slope;
        u += step;
    }
    return (float)copysign(u, x);
}

int run_libm(const lb_plugin_call *call) {
#define LIBM(name)                                                                                 \
    { #name, name##f }
    static const struct {
        const char *op;
        float (*function)(float);
    } table[] = {LIBM(exp),
                 LIBM(exp2),
                 LIBM(expm1),
                 LIBM(log),
                 LIBM(log2),
                 LIBM(log10),
                 LIBM(log1p),
                 LIBM(sqrt),
                 LIBM(cbrt),
                 LIBM(sin),
                 LIBM(cos),
                 LIBM(tan),
                 LIBM(asin),
                 LIBM(acos),
                 LIBM(atan),
                 LIBM(asinh),
                 LIBM(sinh),
                 LIBM(cosh),
                 LIBM(tanh),
                 LIBM(erf),
                 LIBM(erfc),
                 {"rsqrt", rsqrt_by_libm},
                 {"erfinv", erfinv_by_libm}};
    for (size_t k = 0; k < LB_COUNT(table) && is(call->out.type, "f32"); k++) {
        if (!is(call->op, table[k].op))
            continue;
        for (int64_t i = 0; i < call->count; i++)
            ((float *)call->out.data)[i] =
                table[k].function(((const float *)call->inputs[0].data)[i]);
        return LB_PLUGIN_OK;
    }
    return LB_PLUGIN_UNSUPPORTED;
}

int run_right(const lb_plugin_call *call) {
    lb_tensor a = tensor_of(&call->inputs[0]), out = tensor_of(&call->out);
    /* A rounding op is named for its mode. */
    const char *name = lb_plugin_param(call, "mode") ? lb_plugin_param(call, "mode") : call->op;
    lb_mode mode = (lb_mode)lb_name_index(name, lb_mode_names);
    if (is(call->op, "ndtri"))
        return lb_ndtri(LB_TUNED, &out, &a, call->count);
    if (is(call->op, "asin"))
        return lb_asin(LB_TUNED, &out, &a);
    if (is(call->op, "cast"))
        return lb_cast_supported(a.type, out.type, mode)
                   ? (int)(is_packed(call) ? lb_cast_x2 : lb_cast)(LB_TUNED, &out, &a, mode,
                                                                   has(call, "sat", "true"))
                   : LB_PLUGIN_UNSUPPORTED;
    if (is(call->op, "div")) {
        lb_tensor b = tensor_of(&call->inputs[1]);
        return lb_div(LB_TUNED, &out, &a, &b);
    }
    if (lb_name_index(call->op, lb_mode_names) >= 0)
        return lb_round(LB_TUNED, &out, &a, mode);
    if (!is(call->op, "layout"))
        return run_libm(call);
    const lb_tensor *tensor = has(call, "direction", "unpack") ? &out : &a;
    const int64_t *end = tensor->shape + tensor->rank;
    bool channels = has(call, "pattern", "nc1hwc0");
    lb_layout layout;
    if (lb_layout_make(
            &layout, (lb_pattern)lb_name_index(lb_plugin_param(call, "pattern"), lb_pattern_names),
            a.type, end[channels ? -3 : -2], end[-1] * (channels ? end[-2] : 1), c0_of(call)))
        return LB_INVALID;
    if (is_packed(call))
        return (has(call, "direction", "unpack") ? lb_unpack_x2 : lb_pack_x2)(LB_TUNED, &out, &a,
                                                                              &layout);
    return (has(call, "direction", "unpack") ? lb_unpack : lb_pack)(LB_TUNED, &out, &a, &layout);
}

#include "tests/plugins/right.h"

#include "core/names.h"
#include "core/params.h"

lb_tensor tensor_of(const lb_plugin_tensor *tensor) {
    int type = 0;
    while (!is(lb_types[type].name, tensor->type))
        type++;
    return (lb_tensor){tensor->data, (lb_type)type, (int)tensor->rank, tensor->shape};
}

int run_right(const lb_plugin_call *call) {
    lb_tensor a = tensor_of(&call->in[0]), out = tensor_of(&call->out);
    lb_mode mode = (lb_mode)lb_name_index(call->mode, lb_mode_names);
    if (is(call->op, "ndtri"))
        return lb_ndtri(LB_TUNED, &out, &a, call->count);
    if (is(call->op, "asin"))
        return lb_asin(LB_TUNED, &out, &a);
    if (is(call->op, "cast"))
        return lb_cast_supported(a.type, out.type, mode)
                   ? (int)lb_cast(LB_TUNED, &out, &a, mode, call->saturate)
                   : LB_PLUGIN_UNSUPPORTED;
    if (is(call->op, "div")) {
        lb_tensor b = tensor_of(&call->in[1]);
        return lb_div(LB_TUNED, &out, &a, &b);
    }
    if (!is(call->op, "layout"))
        return lb_round(LB_TUNED, &out, &a, mode);
    const int64_t *matrix = call->unpack ? out.shape : a.shape;
    lb_layout layout;
    if (lb_layout_make(&layout, (lb_pattern)lb_name_index(call->pattern, lb_pattern_names), a.type,
                       matrix[0], matrix[1], call->c0))
        return LB_INVALID;
    return (call->unpack ? lb_unpack : lb_pack)(LB_TUNED, &out, &a, &layout);
}

#include "core/params.h"

#include <inttypes.h>
#include <string.h>

#include "core/error.h"

const char *const lb_mode_names[] = {"rint", "floor", "ceil", "round", "trunc",
                                     "odd",  "even",  "zero", "none",  NULL};
const char *const lb_pattern_names[] = {
    "nd",         "dn",         "nd_ext",  "dn_ext",        "nz",
    "zn",         "zz",         "nn",      "scale_a_nd",    "scale_a_dn",
    "scale_b_nd", "scale_b_dn", "nc1hwc0", "swizzle_128x4", NULL};
const char *const lb_status_names[] = {"ok", "invalid", "inner", NULL};
const char *const lb_direction_names[] = {"pack", "unpack", NULL};
const char *const lb_rule_names[] = {"floor", "ceil", "even", "rceil", NULL};
const char *const lb_operand_names[] = {"in0", "in1", "in2",  "in3",  "in4",  "in5", "in6",
                                        "in7", "out", "out1", "out2", "out3", NULL};
_Static_assert(LB_COUNT(lb_operand_names) == LB_OPERANDS + 1, "each operand has a name");

lb_shape_text lb_format_shape(const lb_shape *shape) {
    lb_shape_text out = {""};
    if (shape->rank == 0)
        lb_append(out.text, sizeof out.text, "scalar");
    for (int axis = 0; axis < shape->rank; axis++)
        lb_append(out.text, sizeof out.text, "%s%" PRId64, axis ? "x" : "", shape->extent[axis]);
    return out;
}

lb_shape_text lb_format_blocking(lb_blocking block) {
    return block.rows         ? lb_format_shape(&(lb_shape){2, {block.rows, block.length}})
           : block.length > 0 ? lb_format_shape(&(lb_shape){1, {block.length}})
           : block.length == LB_WHOLE_ROW    ? (lb_shape_text){"row"}
           : block.length == LB_WHOLE_TENSOR ? (lb_shape_text){"tensor"}
                                             : (lb_shape_text){""};
}

bool lb_same_shape(const lb_shape *a, const lb_shape *b) {
    return a->rank == b->rank &&
           memcmp(a->extent, b->extent, (size_t)a->rank * sizeof a->extent[0]) == 0;
}

static lb_inputs_text format_each(const lb_type *types, int count, const lb_value *in,
                                  lb_value_text (*format)(lb_type type, lb_value value)) {
    lb_inputs_text out = {""};
    for (int i = 0; i < count; i++)
        lb_append(out.text, sizeof out.text, "%s%s", i ? " " : "", format(types[i], in[i]).text);
    return out;
}

lb_inputs_text lb_format_inputs(const lb_type *types, int count, const lb_value *in) {
    return format_each(types, count, in, lb_format_bits);
}

lb_inputs_text lb_format_input_values(const lb_type *types, int count, const lb_value *in) {
    return format_each(types, count, in, lb_format_decimal);
}

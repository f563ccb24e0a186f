#include "engine/ops.h"

#include <inttypes.h>

#include "core/names.h"

#define USUAL_FAMILIES (1 << LB_3510 | 1 << LB_TUNED)
#define WIDE_INTEGERS                                                                              \
    (LB_TYPE_BIT(LB_I32) | LB_TYPE_BIT(LB_U32) | LB_TYPE_BIT(LB_I64) | LB_TYPE_BIT(LB_U64))
#define UP_TO_8_BYTES (LB_ALL_TYPES & ~LB_TYPE_BIT(LB_C128))

#define ROUNDING_OP(op_name, op_mode)                                                              \
    {                                                                                              \
        .name = (op_name), .inputs = 1, .mode = (op_mode), .types = LB_FLOATS,                     \
        .reference = {&lb_ref_round}, .builtin_types = LB_NARROW_FLOATS,                           \
        .families = USUAL_FAMILIES, .builtin = lb_call_round, .points = lb_round_points,           \
        .tie = lb_round_tie                                                                        \
    }

/* A reference for outside kernels: there is no built-in one. */
#define FUNCTION(function, op_axis, op_points)                                                     \
    {                                                                                              \
        .name = #function, .inputs = 1, .axis = (op_axis), .types = LB_FLOATS,                     \
        .reference = {&lb_ref_##function}, .points = (op_points)                                   \
    }

const lb_op lb_ops[] = {
    {.name = "ndtri",
     .inputs = 1,
     .fields = LB_COUNT_FIELD,
     .axis = LB_PROBABILITY_AXIS,
     .types = LB_FLOATS,
     .reference = {&lb_ref_ndtri},
     .builtin_types = LB_TYPE_BIT(LB_F32),
     .families = USUAL_FAMILIES,
     .builtin = lb_call_ndtri,
     .accepts = lb_ndtri_accepts,
     .points = lb_ndtri_points},
    {.name = "asin",
     .inputs = 1,
     .axis = LB_UNIT_AXIS,
     .types = LB_FLOATS,
     .reference = {&lb_ref_asin},
     .builtin_types = LB_NARROW_FLOATS,
     .families = USUAL_FAMILIES | 1 << LB_3510_CANN92,
     .builtin = lb_call_asin,
     .points = lb_asin_points},
    {.name = "cast",
     .inputs = 1,
     .fields = LB_CAST_FIELDS,
     .types = LB_REAL_TYPES,
     .reference = {&lb_ref_cast, &lb_ref_cast},
     .builtin_types = LB_NARROW_FLOATS | WIDE_INTEGERS,
     .families = USUAL_FAMILIES,
     .builtin = lb_call_cast,
     .accepts = lb_cast_accepts,
     .points = lb_cast_points,
     .tie = lb_cast_tie},
    ROUNDING_OP("round", LB_ROUND),
    ROUNDING_OP("rint", LB_RINT),
    ROUNDING_OP("floor", LB_FLOOR),
    ROUNDING_OP("ceil", LB_CEIL),
    ROUNDING_OP("trunc", LB_TRUNC),
    {.name = "div",
     .inputs = 2,
     .types = LB_ALL_TYPES,
     .reference = {&lb_ref_div_float, &lb_ref_div_integer, &lb_ref_div_complex},
     .builtin_types =
         LB_ALL_TYPES & ~(LB_TYPE_BIT(LB_BF16) | LB_TYPE_BIT(LB_U32) | LB_TYPE_BIT(LB_U64)),
     .families = USUAL_FAMILIES,
     .builtin = lb_call_div,
     .tie = lb_div_tie},
    {.name = "layout",
     .inputs = 1,
     .fields = LB_LAYOUT_FIELDS,
     .types = UP_TO_8_BYTES,
     .builtin_types = UP_TO_8_BYTES,
     .families = USUAL_FAMILIES,
     .builtin = lb_call_layout},
    FUNCTION(exp, LB_MAGNITUDE_AXIS, lb_exp_points),
    FUNCTION(exp2, LB_MAGNITUDE_AXIS, lb_exp2_points),
    FUNCTION(expm1, LB_MAGNITUDE_AXIS, lb_exp_points),
    FUNCTION(log, LB_MAGNITUDE_AXIS, lb_log_points),
    FUNCTION(log2, LB_MAGNITUDE_AXIS, lb_log_points),
    FUNCTION(log10, LB_MAGNITUDE_AXIS, lb_log_points),
    FUNCTION(log1p, LB_MAGNITUDE_AXIS, lb_log_points),
    FUNCTION(sqrt, LB_MAGNITUDE_AXIS, lb_root_points),
    FUNCTION(rsqrt, LB_MAGNITUDE_AXIS, lb_root_points),
    FUNCTION(cbrt, LB_MAGNITUDE_AXIS, lb_root_points),
    FUNCTION(sin, LB_MAGNITUDE_AXIS, lb_wave_points),
    FUNCTION(cos, LB_MAGNITUDE_AXIS, lb_wave_points),
    FUNCTION(tan, LB_MAGNITUDE_AXIS, lb_wave_points),
    FUNCTION(acos, LB_UNIT_AXIS, lb_arc_points),
    FUNCTION(atan, LB_MAGNITUDE_AXIS, lb_arc_points),
    FUNCTION(sinh, LB_MAGNITUDE_AXIS, lb_exp_points),
    FUNCTION(cosh, LB_MAGNITUDE_AXIS, lb_exp_points),
    FUNCTION(tanh, LB_MAGNITUDE_AXIS, lb_exp_points),
    FUNCTION(erf, LB_MAGNITUDE_AXIS, lb_erf_points),
    FUNCTION(erfc, LB_MAGNITUDE_AXIS, lb_erf_points),
    FUNCTION(erfinv, LB_UNIT_AXIS, lb_erfinv_points),
};

const size_t lb_op_count = LB_COUNT(lb_ops);
const char *const lb_family_names[] = {"3510", "3510-cann9.2", "tuned", NULL};

bool lb_op_find(const char *name, const lb_op **op, lb_error *error) {
    const char *names[LB_COUNT(lb_ops) + 1] = {NULL};
    for (size_t i = 0; i < lb_op_count; i++)
        names[i] = lb_ops[i].name;
    int index;
    if (!lb_name_find("op", name, names, &index, error))
        return false;
    *op = &lb_ops[index];
    return true;
}

bool lb_op_has_family(const lb_op *op, lb_family family) {
    return op->families >> family & 1;
}

bool lb_builtin_accepts(const lb_op *op, lb_family family, const lb_params *params,
                        const lb_placement *placement, lb_error *error) {
    if (!op->families)
        return lb_fail(error,
                       "%s has no built-in kernel; name your own, such as an lb.symbol or a plugin",
                       op->name);
    if (!lb_op_has_family(op, family))
        return lb_fail(error, "there is no \"%s\" kernel for %s", lb_family_names[family],
                       op->name);
    if (!lb_type_in(params->type, op->builtin_types))
        return lb_fail(error, "the \"%s\" %s takes %s, not %s", lb_family_names[family], op->name,
                       lb_type_names(op->builtin_types).text, lb_types[params->type].name);
    return !op->accepts || op->accepts(family, params, placement, error);
}

static lb_params_text format(const lb_op *op, const lb_params *params, bool flags) {
    lb_params_text out = {""};
    const char *first = flags ? " --" : "", *next = flags ? " --" : " ", *is = flags ? " " : "=";
    if (op->fields & LB_CAST_FIELDS) {
        lb_append(out.text, sizeof out.text, "%sto%s%s%smode%s%s", first, is,
                  lb_types[params->to].name, next, is, lb_mode_names[params->mode]);
        if (params->sat)
            lb_append(out.text, sizeof out.text, "%s", flags ? " --sat" : " sat=true");
    }
    if (op->fields & LB_LAYOUT_FIELDS) {
        lb_append(out.text, sizeof out.text, "%spattern%s%s%sdirection%s%s", first, is,
                  lb_pattern_names[params->pattern], next, is, lb_direction_names[params->unpack]);
        if (params->c0)
            lb_append(out.text, sizeof out.text, "%sc0%s%" PRId64, next, is, params->c0);
    }
    return out;
}

lb_params_text lb_format_params(const lb_op *op, const lb_params *params) {
    return format(op, params, false);
}

lb_params_text lb_format_flags(const lb_op *op, const lb_params *params) {
    return format(op, params, true);
}

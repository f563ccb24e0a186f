#include "engine/plan/budget.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/names.h"
#include "ref/estimates/gauge.h"
#include "ref/screens/whole_number.h"

static bool read_number(const char *text, double *x) {
    char *end;
    *x = strtod(text, &end);
    return end > text && !*end;
}

/* Whether a bound in ULP reads as a figure of a report does, and so stands for every error that is
 * printed so. 0.5 and the whole numbers do not. From 10^8 every figure is whole, and there only the
 * round ones are exact. */
static bool is_figure(const char *text, lb_ulps *figure) {
    double x;
    char rounded[32] = "";
    if (!read_number(text, &x) || x == 0.5)
        return false;
    *figure = lb_ulps_near(x);
    lb_append(rounded, sizeof rounded, x < 1e8 ? "%.0f" : "%.2e", x);
    return strtod(lb_format_ulps(*figure).text, NULL) == x && strtod(rounded, NULL) != x;
}

static void add_bound(lb_budget *budget, const lb_params *params, lb_region *region,
                      lb_manner manner, const char *size) {
    lb_ulps figure;
    unsigned reads = 0;
    if (size && manner.scale == LB_IN_ULPS && !manner.strict && is_figure(size, &figure)) {
        region->edge = lb_format_ulps_edge(figure);
        size = region->edge.text;
        manner.strict = figure % 2;
    }
    if (size && budget->spec.reads)
        lb_check_bound(size, params, &reads, &(lb_error){""});
    manner.from_one = budget->direction && manner.scale <= LB_IN_GAPS;
    region->bound[region->count++] = (lb_bound){manner, size};
    budget->uses |= 1U << manner.scale;
    budget->sizes_vary |= reads;
}

/* A bool has no error to bound, whatever an export says. */
static void add_region(lb_budget *budget, const lb_params *params, const lb_region_terms *terms,
                       bool is_truth) {
    const lb_scale scales[LB_BOUNDS] = {terms->unit, LB_ABSOLUTE, LB_RELATIVE};
    lb_region *region = &budget->region[budget->count++];
    *region = (lb_region){terms->text[LB_WHERE], .any = terms->any};
    for (int key = 0; key < LB_BOUNDS && !is_truth; key++)
        if (terms->text[key])
            add_bound(budget, params, region, (lb_manner){scales[key], .strict = terms->strict},
                      terms->text[key]);
    if (terms->text[LB_ROUNDS] && !is_truth)
        add_bound(budget, params, region, (lb_manner){.scale = terms->rounds}, NULL);
}

static bool read_spec(const lb_terms *terms, lb_spec *spec, lb_error *error) {
    lb_field_text text;
    *text.text = '\0';
    lb_append(text.text, sizeof text.text, "%s", terms->has_spec ? terms->spec : "");
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (lb_name_index(field->name, lb_region_keys) >= 0 && *lb_field_print(field, terms).text)
            lb_add_to_region(text.text, sizeof text.text, field->name,
                             lb_field_print(field, terms).text);
    spec->count = 0;
    spec->reads = 0;
    return !*text.text || lb_parse_spec(text.text, spec, error);
}

/* Integers must be right whatever the method, and complex results go by `close`. */
static void add_rules(lb_budget *budget, const lb_terms *terms, const lb_type_info *to) {
    budget->by_method = terms->has_compare && to->kind != LB_INTEGER;
    budget->method = to->kind == LB_COMPLEX ? LB_CLOSE_METHOD : terms->compare;
    budget->has_tolerance = terms->has_tolerance && !terms->has_compare && !lb_is_truth(to);
    budget->tolerance = terms->tolerance;
    if (budget->by_method && !(budget->method == LB_CLOSE_METHOD && terms->has_tolerance))
        budget->tolerance = lb_method_figures_of(budget->method, to->part).tolerance;
    budget->uses |= (budget->has_tolerance ? LB_USES_TOLERANCE : 0) |
                    (budget->by_method ? LB_USES_METHOD << budget->method : 0);
}

static lb_mode direction_of(const lb_op *op, const lb_params *params) {
    lb_mode mode = lb_op_has_field(op, "mode") ? lb_plain_mode(params->mode) : params->rounding;
    bool directed = mode == LB_FLOOR || mode == LB_CEIL || mode == LB_TRUNC;
    return directed && lb_types[params->to].kind == LB_FLOAT ? mode : LB_RINT;
}

void lb_fill_band_terms(lb_terms *terms, const lb_params *params) {
    enum { USUAL_DEPTH = 1 << 16 };
    lb_type usual = LB_F32;
    LB_EACH_OPERAND (i, params)
        usual = lb_type_of(params, i) == LB_F64 ? LB_F64 : usual;
    terms->accumulate = terms->has_accumulate ? terms->accumulate : (int)usual;
    terms->compute = terms->has_compute ? terms->compute : (int)usual;
    terms->depth = terms->has_depth ? terms->depth : USUAL_DEPTH;
    terms->has_accumulate = terms->has_compute = terms->has_depth = true;
}

/* A number of bits has the range of f32, or that of f64 if f32 has fewer. */
static lb_precision precision_of(int claimed) {
    enum { TF32_BITS = 11 };
    if (claimed >= 0 && claimed != LB_TF32)
        return lb_precision_of((lb_type)claimed);
    lb_precision it = lb_precision_of(-claimed > FLT_MANT_DIG ? LB_F64 : LB_F32);
    it.bits = claimed == LB_TF32 ? TF32_BITS : -claimed;
    return it;
}

lb_arithmetic lb_arithmetic_of(lb_terms terms, const lb_params *params) {
    lb_fill_band_terms(&terms, params);
    return (lb_arithmetic){precision_of(terms.accumulate), precision_of(terms.compute),
                           terms.depth};
}

bool lb_budget_of(const lb_terms *terms, const lb_op *op, const lb_params *params,
                  lb_budget *budget, lb_error *error) {
    const lb_type_info *to = &lb_types[params->to];
    const lb_params *scope = params->inputs ? params : NULL;
    if (!read_spec(terms, &budget->spec, error) ||
        !lb_bind_spec(&budget->spec, scope, terms->has_spec, error))
        return false;
    budget->direction = direction_of(op, params);
    lb_contract own =
        op->operand[LB_OUT + params->output].may_be_unspecified ? LB_ANY_INVALID_INT : 0;
    own |= op->operand[LB_OUT + params->output].derived ? LB_ANY_ZERO_SIGN : 0;
    budget->clauses = lb_clauses_that_apply(terms->contract | own, op, params, terms->flags);
    if (lb_op_has_band(op) && !terms->is_band) /* it gives a second band */
        budget->clauses &= ~(lb_contract)LB_FLUSH_INPUTS;
    budget->uses = (budget->direction ? LB_USES_DIRECTION : 0) | (terms->flags ? LB_USES_FLAGS : 0);
    budget->count = 0;
    budget->sizes_vary = false;
    for (int i = 0; i < budget->spec.count; i++)
        add_region(budget, scope, &budget->spec.region[i], lb_is_truth(to));
    if (!budget->count || budget->region[budget->count - 1].where)
        add_region(budget, scope, &(lb_region_terms){0}, false);
    add_rules(budget, terms, to);
    budget->by_band = terms->is_band;
    budget->arithmetic = lb_arithmetic_of(*terms, params);
    budget->has_regions = terms->has_spec;
    budget->has_bounds = budget->spec.count || !(budget->has_tolerance || budget->by_method);
    return true;
}

/* The share is a decimal that a double only approximates. */
uint64_t lb_share_allows(const lb_budget *budget, uint64_t count) {
    return (uint64_t)(budget->tolerance.share * (1 + 0x1p-52L) * (long double)count);
}

/* Reports may hold only 15 digits of a number. */
static bool exceeds(double now, double before) {
    return now - before > 1e-14 * before;
}

/* The size of a bound that is a constant; NaN for any other. */
static double size_of(const lb_bound *bound) {
    lb_reading reading;
    return bound->size && lb_gauge_constant(bound->size, NULL, &reading) ? reading.high : NAN;
}

/* A gap is never more than an ULP. */
static bool is_within(const lb_bound *now, const lb_bound *before) {
    lb_manner a = now->manner, b = before->manner;
    double size = size_of(now), old_size = size_of(before);
    if (a.scale >= LB_BESIDE)
        return b.scale >= LB_BESIDE ? a.scale >= b.scale : b.scale <= LB_IN_STEPS && old_size >= 1;
    if (a.scale != b.scale && !(a.scale == LB_IN_GAPS && b.scale == LB_IN_ULPS))
        return false;
    bool same =
        strcmp(now->size, before->size) == 0 || (size >= old_size && !exceeds(size, old_size));
    return same ? a.strict || !b.strict : size < old_size;
}

static bool region_is_looser(const lb_region *before, const lb_region *now) {
    bool looser = now->any;
    for (const lb_bound *bound = now->bound; bound < now->bound + now->count; bound++) {
        bool within = false;
        for (int k = 0; k < before->count; k++)
            within |= is_within(bound, &before->bound[k]);
        looser |= !within;
    }
    return looser && !before->any;
}

static bool has_same_where(const lb_region *a, const lb_region *b) {
    return a->where && b->where ? strcmp(a->where, b->where) == 0 : a->where == b->where;
}

/* Whether the other budget has the region's condition before its own region `index`. */
static bool comes_before(const lb_region *region, const lb_budget *other, int index) {
    for (int i = 0; i < index; i++)
        if (has_same_where(region, &other->region[i]))
            return true;
    return false;
}

/* Two regions can share an input, unless one has a condition that the other's budget took earlier.
 */
static bool bounds_are_looser(const lb_budget *before, const lb_budget *now) {
    for (int i = 0; i < before->count; i++)
        for (int k = 0; k < now->count; k++)
            if (!comes_before(&before->region[i], now, k) &&
                !comes_before(&now->region[k], before, i) &&
                region_is_looser(&before->region[i], &now->region[k]))
                return true;
    return false;
}

static bool asks_for_right(const lb_budget *budget) {
    bool right = budget->has_bounds && !budget->by_band;
    for (int i = 0; i < budget->count; i++)
        right &= !budget->region[i].any && !budget->region[i].count;
    return right;
}

bool lb_is_coarser(lb_precision now, lb_precision before) {
    return now.bits < before.bits || now.least_normal > before.least_normal ||
           now.largest < before.largest;
}

static bool band_is_looser(const lb_budget *before, const lb_budget *now) {
    const lb_arithmetic *old = &before->arithmetic, *new = &now->arithmetic;
    return before->by_band != now->by_band || lb_is_coarser(new->accumulate, old->accumulate) ||
           lb_is_coarser(new->compute, old->compute) || new->depth > old->depth;
}

bool lb_is_looser(const lb_budget *before, const lb_budget *now) {
    const lb_tolerance *old = &before->tolerance, *new = &now->tolerance;
    bool same_rule = before->has_tolerance == now->has_tolerance &&
                     before->by_method == now->by_method &&
                     (!now->by_method || before->method == now->method);
    bool rule_is_looser = (before->has_tolerance || before->by_method) &&
                          (!same_rule || exceeds(new->rtol, old->rtol) ||
                           exceeds(new->atol, old->atol) || exceeds(new->share, old->share));
    if (asks_for_right(now) && !now->by_method)
        return false;
    if (before->by_band || now->by_band)
        return band_is_looser(before, now);
    return rule_is_looser ||
           (before->has_bounds && (!now->has_bounds || bounds_are_looser(before, now)));
}

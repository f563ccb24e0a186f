#include "engine/plan/terms.h"

#include "core/plural.h"
#include "engine/plan/reach.h"
#include "engine/plan/standards.h"
#include "ref/blocks/rules.h"

/* Fails for a term that could never count. */
static bool check_region(const lb_case *c, const lb_budget *budget, int index, lb_error *error) {
    const char *const *text = budget->spec.region[index].text;
    bool sized = text[LB_MAX_ULP] || text[LB_MAX_ABS] || text[LB_MAX_REL];
    if (lb_is_truth(&lb_types[c->params.to]) && (sized || text[LB_ROUNDS]))
        return lb_fail(error, "a bool is right or wrong, so it takes no budget");
    if (text[LB_UNIT] && !text[LB_MAX_ULP])
        return lb_fail(error, "region %d has a unit, but no max_ulp to count in it", index + 1);
    if (budget->spec.region[index].strict && !sized)
        return lb_fail(error, "region %d is strict, but has no bound", index + 1);
    return !text[LB_ROUNDS] || (lb_op_approximates(c->op, &c->params) && !budget->direction) ||
           lb_fail(error,
                   "region %d has `rounds`, which is for an op that rounds to nearest, and "
                   "not by a rule or a mode",
                   index + 1);
}

static bool check_rules(const lb_case *c, const lb_terms *terms, const lb_budget *budget,
                        lb_error *error) {
    if (terms->has_tolerance && lb_is_truth(&lb_types[c->params.to]))
        return lb_fail(error, "a bool is right or wrong, so it takes no budget");
    return !(terms->has_tolerance && terms->has_compare) ||
           (budget->by_method && budget->method == LB_CLOSE_METHOD) ||
           lb_fail(error, "a tolerance would have no effect, since %s",
                   budget->by_method ? "of the vendor's methods only close reads one"
                                     : "the vendor's methods want integers to be right");
}

static bool check_budget(const lb_case *c, const lb_terms *terms, lb_error *error) {
    lb_budget budget;
    if (lb_part_count(c->params.in[0]) + lb_part_count(c->params.to) > 2 &&
        (terms->has_spec || terms->has_max_abs || terms->has_max_rel))
        return lb_fail(error, "a spec, max_abs and max_rel are for real types; use a tolerance");
    if (!lb_budget_of(terms, c->op, &c->params, &budget, error))
        return false;
    unsigned reads = budget.spec.reads;
    if (reads && lb_op_has_band(c->op))
        return lb_fail(error,
                       "a result of %s comes from whole rows, so a bound cannot name an input",
                       c->op->name);
    if (reads >> c->op->inputs)
        return lb_fail(error, "the terms use %c, but %s has %d input%s", reads >> 2 ? 'z' : 'y',
                       c->op->name, c->op->inputs, lb_plural(c->op->inputs));
    for (int i = 0; i < budget.spec.count && !c->stored; i++)
        if (!check_region(c, &budget, i, error))
            return false;
    return c->stored || (check_rules(c, terms, &budget, error) &&
                         (!budget.has_regions || lb_check_reach(&budget, &c->params, error)));
}

static bool check_flags(const lb_case *c, lb_error *error) {
    if (c->op->outputs > 1)
        return lb_fail(
            error,
            "flags are those of a whole call, so they are judged only for an op with one output");
    LB_EACH_OPERAND (i, c->op) {
        const lb_type_info *type = &lb_types[lb_type_of(&c->params, i)];
        if (type->kind != LB_FLOAT || lb_is_small(type))
            return lb_fail(error, "flags are judged in f16, bf16, f32 and f64, not in %s",
                           type->name);
    }
    if (!lb_op_approximates(c->op, &c->params))
        return lb_fail(error, "flags are judged for functions and arithmetic, not for %s",
                       c->op->name);
    return !c->one_call ||
           lb_fail(error, "flags need one input a call, so the inputs cannot be tensors");
}

/* The referee has its own rules, and only `compute` widens them. */
static bool settle_refereed(const lb_case *c, lb_terms *terms, lb_error *error) {
    lb_terms others = *terms;
    lb_budget budget;
    others.has_compute &= c->op->scheme == LB_MX_QUANTIZER;
    const lb_field *budgeted = lb_find_term(&others, LB_BUDGET);
    if (budgeted || terms->flags)
        return lb_fail(error, "%s is judged %s, so it takes no %s", c->op->name,
                       c->op->scheme == LB_MX_QUANTIZER ? "bit for bit"
                                                        : "in a band that only compute sets",
                       budgeted ? lb_field_key(budgeted) : "flags");
    if (!lb_budget_of(terms, c->op, &c->params, &budget, error))
        return false;
    terms->is_band = !lb_is_bit_exact(&c->params, budget.arithmetic.compute.bits);
    return true;
}

/* With no other budget, the band is the terms, and they then say all that sets it. */
static bool settle_band(const lb_case *c, lb_terms *terms, lb_error *error) {
    const lb_field *of_band = lb_find_term(terms, LB_OF_BAND);
    if (terms->invariant && (!lb_op_has_band(c->op) || c->op->scheme))
        return lb_fail(error,
                       "invariant is about the rows of an op over rows or matrices, and %s %s",
                       c->op->name,
                       lb_op_is_elementwise(c->op) ? "works element by element"
                       : c->op->scheme             ? "has blocks, which may span rows"
                                                   : "is none");
    if (lb_op_has_referee(c->op))
        return settle_refereed(c, terms, error);
    if (!lb_op_has_band(c->op))
        return !of_band || lb_fail(error,
                                   "%s sets the band of an op over rows or matrices, and %s works "
                                   "element by element",
                                   of_band->name, c->op->name);
    if (terms->flags || terms->has_spec || terms->has_standard)
        return lb_fail(
            error, "a result of %s comes from whole rows, and %s about the inputs of one element",
            c->op->name,
            terms->flags      ? "flags are"
            : terms->has_spec ? "a spec is"
                              : "a standard is");
    lb_terms others = *terms;
    lb_drop_terms(&others, LB_OF_BAND);
    terms->is_band = !lb_find_term(&others, LB_BUDGET);
    if (terms->is_band && lb_op_approximates(c->op, &c->params))
        lb_fill_band_terms(terms, &c->params);
    return true;
}

bool lb_settle_terms(lb_plan *plan, const lb_case *c, lb_terms *terms, const char **skip,
                     lb_error *error) {
    const char *whole = terms->has_standard ? "standard" : terms->has_spec ? "spec" : NULL;
    const char *other = terms->has_max_ulp                       ? "max_ulp"
                        : terms->has_max_abs                     ? "max_abs"
                        : terms->has_max_rel                     ? "max_rel"
                        : terms->has_standard && terms->has_spec ? "spec"
                                                                 : NULL;
    if (whole && other)
        return lb_fail(error, "a %s has bounds of its own, so it does not go with %s", whole,
                       other);
    return settle_band(c, terms, error) &&
           (!terms->has_standard || lb_apply_standard(plan, c, terms, skip, error)) &&
           check_budget(c, terms, error) && (!terms->flags || check_flags(c, error));
}

bool lb_needs_fair_sample(const lb_terms *terms) {
    return terms->has_compare || (terms->has_tolerance && terms->tolerance.share > 0);
}

static bool settle_output(lb_plan *plan, const lb_case *c, int output, lb_terms *terms,
                          const char **skip, lb_error *error) {
    lb_case its = lb_case_for(c, output);
    return lb_settle_terms(plan, &its, terms, skip, error) ||
           (c->op->outputs > 1 &&
            lb_fail_in(error, "output %s", c->op->operand[LB_OUT + output].name));
}

bool lb_settle_case_terms(lb_plan *plan, lb_case *c, lb_error *error) {
    for (lb_row *row = c->rows; row < c->rows + c->row_count; row++) {
        if (!settle_output(plan, c, row->output, &row->terms, &row->skip, error))
            return false;
        if (c->search_calls && !row->skip && lb_needs_fair_sample(&row->terms))
            row->skip = "these terms bound a mean or a share, and a search keeps only the worst "
                        "inputs; use a random sample";
        const lb_kernel_kind *kind = row->kernel.kind;
        if (row->terms.invariant && kind->is_recording)
            return lb_fail(error,
                           "invariant needs more calls of the kernel, and \"%s\" is a dump, which "
                           "has the results of one",
                           row->kernel.label);
        if (row->terms.flags && !row->skip && !kind->shares_buffers && !kind->reports_flags)
            return lb_fail(error,
                           "flags are seen only in a kernel that runs in lastbit's own process, "
                           "and \"%s\" does not",
                           row->kernel.label);
    }
    /* An export has the case's own terms. */
    for (int i = 0; i < c->op->outputs; i++)
        if (lb_terms_for(c, i)->has_standard &&
            !settle_output(plan, c, i, lb_terms_for(c, i), &c->unexported, error))
            return false;
    return true;
}

/* These describe a vendor, and hold only for some of its types, modes and saturations. A row's note
 * names them where they do not. */
static lb_contract vendors_clauses(const lb_params *params) {
    return (lb_is_small(&lb_types[params->to]) ? ~(lb_contract)0 << LB_FIRST_CHOICE : 0) |
           (lb_saturates(params) ? LB_OVERFLOW_INF : 0);
}

/* A suite may give one contract to cases of many types, so a clause need apply to only one. */
bool lb_check_clauses(lb_case *const *cases, size_t count, lb_error *error) {
    lb_contract apply = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (lb_case *const *it = cases; it < cases + count; it++) {
            const lb_case *c = *it;
            for (const lb_row *row = c->rows; row < c->rows + c->row_count && !c->stored; row++) {
                lb_contract given = row->terms.contract, idle = given & ~apply;
                lb_params params = lb_params_for(&c->params, row->output);
                apply |=
                    lb_clauses_that_apply(given, c->op, &params, row->terms.flags) |
                    (given & vendors_clauses(&params)) |
                    (lb_is_laid_out(&params, LB_OUT + row->output) ? given & LB_ANY_PADDING : 0);
                if (pass && idle)
                    return lb_fail(
                        error, "%s: case \"%s\": the clause %s can excuse nothing in %s of %s%s",
                        c->where, c->name, lb_format_contract(idle & -idle).text, c->op->name,
                        lb_field_print(lb_param_fields, &c->params).text,
                        count > 1 ? ", nor in any other case that has it" : "");
            }
        }
    }
    return true;
}

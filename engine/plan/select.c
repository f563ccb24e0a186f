#include "engine/plan/select.h"

#include <fnmatch.h>

#include "engine/plan/chunks.h"
#include "engine/plan/coverage.h"
#include "engine/plan/terms.h"

/* What was known of the case's own kernels, or of their refusals, says nothing about another. */
static bool replace_kernel(lb_plan *plan, lb_case *c, const lb_kernel *kernel, lb_error *error) {
    const char *skip = c->foreign_op ? c->rows->skip : NULL;
    lb_error why;
    lb_fit fit = skip ? LB_FITS : lb_case_fit(c, kernel, &why);
    if (fit != LB_FITS && !(fit == LB_REFUSES && c->form != LB_ACCEPTED) &&
        !(skip = lb_arena_print(&plan->arena, "%s", why.message)))
        return lb_out_of_memory(error);
    for (int i = 0; i < c->op->outputs; i++) {
        lb_row *row = &c->rows[i];
        *row = (lb_row){.kernel = *kernel, .terms = *lb_terms_for(c, i), .skip = skip, .output = i};
        lb_drop_terms(&row->terms, LB_OF_KNOWN);
        row->terms.has_status &= row->terms.status != LB_INVALID || c->form != LB_ACCEPTED;
    }
    c->row_count = (size_t)c->op->outputs;
    c->awaits_kernel = false;
    return true;
}

static bool check_kernels(const lb_case *c, lb_error *error) {
    for (const lb_row *row = c->rows; row < c->rows + c->row_count; row++)
        if (!row->skip && (lb_case_fit(c, &row->kernel, error) == LB_NO_SUCH || c->awaits_kernel))
            return lb_fail_in(error, "%s: case \"%s\"", c->where, c->name);
    return true;
}

/* A standard, or the vendor's method, takes the place of the row's own budget. Only `close` reads a
 * tolerance. */
static void override_terms(const lb_case *c, const lb_terms *given, lb_row *row) {
    lb_params params = lb_params_for(&c->params, row->output);
    lb_terms *terms = &row->terms;
    lb_kind kind = lb_types[params.to].kind;
    bool budgeted = given->has_max_ulp && lb_op_approximates(c->op, &params);
    if (given->has_repeats && lb_can_repeat(c, row)) {
        terms->has_repeats = true;
        terms->repeats = given->repeats;
    }
    if (!lb_op_computes(c->op) || !lb_shares_budget(&params, row->output))
        return;
    if (given->has_standard && lb_op_is_over_tensors(c->op)) {
        row->skip = "a standard has no terms for an op over rows or matrices";
        return;
    }
    if (lb_op_has_referee(c->op))
        return;
    if (given->has_standard)
        lb_drop_terms(terms, LB_BUDGET);
    if (given->has_compare || budgeted)
        terms->has_spec = terms->has_max_abs = terms->has_max_rel = terms->has_max_ulp = false;
    if (given->has_compare || budgeted || given->has_standard) {
        terms->has_standard = given->has_standard;
        terms->standard = given->standard;
    }
    if (given->has_compare) {
        terms->has_compare = true;
        terms->compare = kind == LB_COMPLEX ? LB_CLOSE_METHOD : given->compare;
        terms->has_tolerance &= terms->compare == LB_CLOSE_METHOD && kind != LB_INTEGER;
    }
    if (budgeted) {
        terms->has_max_ulp = true;
        terms->max_ulp = given->max_ulp;
    }
}

static bool check_suites(const lb_plan *plan, lb_error *error) {
    for (size_t first = 0, end = 0; first < plan->count; first = end) {
        while (end < plan->count && strcmp(plan->cases[end]->suite, plan->cases[first]->suite) == 0)
            end++;
        if (!lb_check_clauses(plan->cases + first, end - first, error))
            return false;
    }
    return true;
}

static bool is_like(const char *name, const char *filter) {
    return fnmatch(filter, name, 0) == 0 || strcmp(filter, name) == 0;
}

/* A bit for each output whose rows the filter takes. */
static unsigned matches(const lb_case *c, const char *filter) {
    unsigned outputs = is_like(c->name, filter) ? ~0U : 0;
    for (int i = 0; c->op->outputs > 1 && i < c->op->outputs; i++)
        outputs |= (unsigned)is_like(lb_case_name(c, i).text, filter) << i;
    return outputs;
}

/* Returns whether any row is left. */
static bool keep_outputs(lb_case *c, unsigned outputs) {
    size_t kept = 0;
    for (size_t k = 0; k < c->row_count; k++)
        if (outputs >> c->rows[k].output & 1)
            c->rows[kept++] = c->rows[k];
    return (c->row_count = kept);
}

static bool check_filter(const lb_plan *plan, const char *filter, bool nightly, lb_error *error) {
    bool only_nightly = false;
    for (size_t i = 0; i < plan->count; i++) {
        if (!matches(plan->cases[i], filter))
            continue;
        if (nightly || !plan->cases[i]->nightly)
            return true;
        only_nightly = true;
    }
    return lb_fail(error, "nothing selected: %s matches \"%s\"%s",
                   only_nightly ? "no quick case" : "no case", filter,
                   only_nightly ? " (add --level nightly)" : "");
}

bool lb_plan_select(lb_plan *plan, const lb_selection *selection, lb_error *error) {
    if (selection->filter_count == 0 && !check_filter(plan, "*", selection->nightly, error))
        return false;
    for (size_t i = 0; i < selection->filter_count; i++)
        if (!check_filter(plan, selection->filters[i], selection->nightly, error))
            return false;
    if (!check_suites(plan, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        lb_case *c = plan->cases[i];
        unsigned chosen = selection->filter_count ? 0 : ~0U;
        for (size_t k = 0; k < selection->filter_count; k++)
            chosen |= matches(c, selection->filters[k]);
        if (!chosen || (c->nightly && !selection->nightly))
            continue;
        if (selection->kernel && !replace_kernel(plan, c, selection->kernel, error))
            return false;
        if (!keep_outputs(c, chosen))
            continue;
        if (!selection->calls_none && !check_kernels(c, error))
            return false;
        for (size_t k = 0; k < c->row_count; k++)
            override_terms(c, &selection->terms, &c->rows[k]);
        if (!lb_settle_case_terms(plan, c, error))
            return lb_fail_in(error, "%s: case \"%s\"", c->where, c->name);
        c->covers_all = lb_covers_all(c);
        c->covers_run = lb_covers_run(c);
        plan->cases[kept++] = c;
    }
    plan->count = kept;
    return true;
}

#include "engine/exchange/case_table_terms.h"

#include <fnmatch.h>

const char *const lb_case_columns[] = {"testcase_name",
                                       "op_name",
                                       "input_dtypes",
                                       "input_shapes",
                                       "output_dtypes",
                                       "output_shapes",
                                       "is_enabled",
                                       "attributes",
                                       "input_data_ranges",
                                       "precision_tolerances",
                                       "absolute_precision",
                                       "dump_file_prefix",
                                       "manual_input_binaries",
                                       NULL};

static bool is_accounted_for(const char *column) {
    static const char *const patterns[] = {
        "attributes[1-9]", /* read with `attributes`; the rest cannot change a result */
        "network_name",    "remark", "priority", "*put_formats", "*put_ori_*", "output_*_indexes"};
    bool found = lb_name_index_any_case(column, lb_case_columns) >= 0;
    for (size_t i = 0; i < LB_COUNT(patterns); i++)
        found |= fnmatch(patterns[i], column, FNM_CASEFOLD) == 0;
    return found;
}

/* Of a list that has a list for each output. The first serves those that it lacks. */
static const lb_literal *of_output(const lb_literal *lists, int output) {
    return !lists->count || lists->items->text
               ? lists
               : &lists->items[(size_t)output < lists->count ? output : 0];
}

static bool is_absent(const lb_literal *literal) {
    return !literal || lb_literal_is(literal, "None") || (!literal->text && !literal->count);
}

/* Leaves the term alone if the literal is absent. */
static bool read_term(lb_table_row *r, const char *column, const lb_literal *literal,
                      const char *name, lb_terms *terms) {
    return is_absent(literal) || (lb_row_number(r, column, literal, &(long double){0}) &&
                                  (lb_term_parse(name, literal->text, terms, r->error) ||
                                   lb_fail_in(r->error, "%s", column)));
}

/* A spreadsheet writes a cell that is one number with its own decimal comma. */
static bool read_absolute(lb_table_row *r, int output, lb_terms *terms) {
    lb_literal absolute;
    char *text =
        lb_arena_print(&r->scratch, "%s", lb_table_cell(r->table, r->row, "absolute_precision"));
    if (!text)
        return lb_out_of_memory(r->error);
    if (r->table->delimiter != ',')
        lb_csv_tidy_number(text, r->table->delimiter, false);
    return (lb_literal_parse(&r->scratch, text, &absolute, r->error) ||
            lb_fail_in(r->error, "absolute_precision")) &&
           read_term(r, "absolute_precision", lb_item_or_all(&absolute, (size_t)output), "atol",
                     terms);
}

/* What a line leaves out forgives nothing, unless the vendor's method is to judge it. Real tables
 * write the default absolute_precision on lines that ask for no tolerance. */
static bool read_tolerance(lb_table_row *r, bool by_method, lb_case *c) {
    lb_terms *terms = &c->terms;
    lb_literal pairs;
    if (!lb_row_cell(r, "precision_tolerances", &pairs))
        return false;
    const lb_literal *pair = of_output(&pairs, c->params.output);
    const lb_literal *rtol = lb_item_or_all(pair, 0), *share = lb_item_or_all(pair, 1);
    bool has_pair = !is_absent(rtol) || !is_absent(share);
    if (has_pair && pair->count != 2)
        return lb_fail(r->error, "precision_tolerances must be (relative tolerance, share)");
    bool complex = lb_types[c->params.to].kind == LB_COMPLEX;
    lb_tolerance usual =
        lb_method_figures_of(LB_CLOSE_METHOD, lb_types[c->params.to].part).tolerance;
    lb_terms read = *terms;
    read.tolerance = by_method || complex ? usual : (lb_tolerance){.atol = usual.atol};
    if (!read_absolute(r, c->params.output, &read) ||
        !read_term(r, "precision_tolerances", rtol, "rtol", &read) ||
        !read_term(r, "precision_tolerances", share, "share", &read))
        return false;
    if (has_pair || read.tolerance.atol != usual.atol) {
        *terms = read;
        terms->has_tolerance = true;
    } else {
        terms->has_max_ulp = complex;
        terms->max_ulp = c->params.to == LB_C128 ? 4 : 1;
    }
    return true;
}

bool lb_row_terms(lb_table_row *r, bool by_method, lb_case *c) {
    return lb_types[c->params.to].kind == LB_INTEGER || read_tolerance(r, by_method, c);
}

static bool would_forgive_an_integer(lb_table_row *r, lb_case trial) {
    const lb_tolerance *given = &trial.terms.tolerance;
    return !read_tolerance(r, false, &trial) || given->rtol > 0 || given->share > 0 ||
           given->atol >= 1;
}

/* What is no shape, as ELEWISE is not, agrees with any. */
static bool output_size_differs(lb_table_row *r, int output, const lb_shape *right) {
    lb_literal shapes;
    lb_shape shape;
    if (!lb_row_cell(r, "output_shapes", &shapes) || !shapes.count)
        return false;
    const lb_literal *first = of_output(&shapes, output);
    while (first->count && !first->items->text)
        first = first->items;
    return lb_literal_shape(first, &shape, r->error) &&
           lb_shape_count(&shape) != lb_shape_count(right);
}

bool lb_row_remark(lb_table_row *r, const lb_shape *shape, lb_case *c) {
    char text[LB_MAX_NAME] = "";
    for (size_t i = 0; i < r->table->columns; i++) {
        const char *column = r->table->lines[0].cells[i]; /* pandas' index has no name */
        if (*column && lb_cell_is_given(r->table->lines[r->row + 1].cells[i]) &&
            !is_accounted_for(column))
            lb_append(text, sizeof text, "%s%s", *text ? ", " : "; not read: ", column);
    }
    if (output_size_differs(r, c->params.output, shape))
        lb_append(text, sizeof text, "; the result has the shape %s, whatever output_shapes says",
                  lb_format_shape(shape).text);
    if (lb_types[c->params.to].kind == LB_INTEGER && would_forgive_an_integer(r, *c))
        lb_append(text, sizeof text, "; integers must be equal, whatever the tolerances say");
    return !*text ||
           (c->terms.remark = lb_arena_print(&r->plan->arena, "%s", text + strlen("; "))) ||
           lb_out_of_memory(r->error);
}

#include "reports/files/places.h"

#include <math.h>
#include <stdlib.h>

#include "engine/judge/regions.h"
#include "engine/ops/layouts.h"
#include "engine/results/range_words.h"
#include "engine/results/show.h"
#include "engine/results/verdict.h"
#include "engine/tally/slices.h"

static lb_numeral first_input(const lb_case *c, const lb_sample *sample) {
    const lb_type_info *type = lb_part_of(lb_judged_params(c->op, &c->params).in[0]);
    return lb_full_numeral(lb_to_real(type, sample->in[0].part[0]));
}

static lb_numeral unless_zero(uint64_t count) {
    return lb_print_numeral("%.0" PRIu64, count);
}

typedef struct {
    char text[LB_SLICES + 1];
} slices_text;

/* A letter for each grade, and after it how many slices in a row have it, if several do. */
static slices_text format_slices(const lb_stretch *stretch) {
    slices_text out = {""};
    for (int first = 0, end = 1, length = 0; end <= LB_SLICES; end++) {
        int grade = stretch->grade[first];
        if (end < LB_SLICES ? stretch->grade[end] == grade : !grade)
            continue;
        out.text[length++] = (char)('a' + grade);
        if (end - first > 1)
            length +=
                snprintf(out.text + length, sizeof out.text - (size_t)length, "%d", end - first);
        first = end;
    }
    return out;
}

#define PROFILE(COLUMN)                                                                            \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("axis", TEXT, lb_axis_names[result->c->op->axis], 0)                                    \
    COLUMN("low", NUMBER, lb_full_numeral(low).text, 0)                                            \
    COLUMN("high", NUMBER, lb_full_numeral(high).text, 0)                                          \
    COLUMN("inputs", COUNT, stretch->count, 0)                                                     \
    COLUMN("misrounded", COUNT, stretch->misrounded, 0)                                            \
    COLUMN("max_ulp", ERROR, lb_format_ulps(stretch->worst.error).text, 0)                         \
    COLUMN("mean_ulp", ERROR, lb_mean_numeral(&stretch->errors, stretch->count).text, 0)           \
    COLUMN("worst_input", VALUES, lb_format_sample(result->c, &stretch->worst).bits.text, 0)       \
    COLUMN("worst_value", NUMBER, first_input(result->c, &stretch->worst).text, 0)                 \
    COLUMN("region", COUNT, unless_zero(number).text, 0)                                           \
    COLUMN("bound", NUMBER, bound >= 0 ? lb_short_numeral(bound).text : "", 0)                     \
    COLUMN("worst_position", COUNT, stretch->worst.position, 0)                                    \
    COLUMN("slices", TEXT, format_slices(stretch).text, 0)
const lb_column lb_profile_columns[] = LB_COLUMNS(PROFILE);

static const lb_stretch *measured_stretch(const lb_tally *tally, size_t index) {
    const lb_stretch *it = index < LB_MAX_STRETCHES && tally->slot[index]
                               ? &tally->stretches[tally->slot[index] - 1]
                               : NULL;
    return it && it->count ? it : NULL;
}

/* Whether a stretch adds nothing to those before it in its binade, which are `so_far`: all the
 * results are right, and the worst errors about the same. */
static bool is_more_of(const lb_axis *axis, const lb_stretch *so_far, const lb_stretch *next) {
    enum { ALIKE = 50000 }; /* 0.05 ULP */
    double low, high;
    if (!next || next->misrounded || so_far->misrounded)
        return false;
    lb_axis_bounds(axis, next->index, &low, &high);
    return isfinite(low) && low != 0 && fabs(frexp(low, &(int){0})) != 0.5 &&
           llabs(next->worst.error - so_far->worst.error) <= ALIKE;
}

/* Moves `index` to the last stretch that the line has. */
static bool profile_line(lb_csv_writer *csv, const lb_result *result, const lb_axis *axis,
                         size_t *index, lb_regions *regions, lb_error *error) {
    lb_stretch joined = *measured_stretch(result->tally, *index), *stretch = &joined;
    while (lb_op_has_fine_axis(result->c->op) &&
           is_more_of(axis, stretch, measured_stretch(result->tally, *index + 1)))
        lb_stretch_merge(stretch, measured_stretch(result->tally, ++*index));
    if (*index != stretch->index) /* those of a directed mode would now be out of place */
        memset(stretch->grade, 0, sizeof stretch->grade);
    double low, high;
    int region = 0;
    double bound = -1;
    if (regions &&
        !lb_regions_gauge(regions, stretch->worst.in, stretch->worst.want, &region, &bound, error))
        return false;
    lb_axis_bounds(axis, stretch->index, &low, &(double){0});
    lb_axis_bounds(axis, *index, &(double){0}, &high);
    uint64_t number = bound >= 0 && result->row->terms.has_spec ? (uint64_t)region + 1 : 0;
    LB_WRITE_LINE(csv, PROFILE);
    return true;
}

/* An exact row with no budget would be all zeros, and is left out. */
bool lb_profile_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    if (!tally->stretch_count || (!tally->worst.count && !lb_find_term(terms, LB_BUDGET)))
        return true;
    lb_axis axis;
    bool varies = terms->has_spec || terms->has_max_abs || terms->has_max_rel;
    lb_regions *regions = varies ? lb_regions_new(terms, result->c->op, &result->c->params) : NULL;
    lb_axis_make(result->c->op->axis, lb_op_has_fine_axis(result->c->op), &axis);
    bool ok = regions || !varies || lb_out_of_memory(error);
    for (size_t index = 0; ok && index < LB_MAX_STRETCHES; index++)
        if (measured_stretch(tally, index))
            ok = profile_line(csv, result, &axis, &index, regions, error);
    lb_regions_free(regions);
    return ok;
}

#define Y_SLICES(COLUMN)                                                                           \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("low", NUMBER, lb_full_numeral(low).text, 0)                                            \
    COLUMN("high", NUMBER, lb_full_numeral(high).text, 0)                                          \
    COLUMN("slices", TEXT, slices.text, 0)
const lb_column lb_y_slices_columns[] = LB_COLUMNS(Y_SLICES);

bool lb_y_slices_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_tally *tally = result->tally;
    lb_axis axis;
    if (result->c->op->inputs != 2 || result->c->op->axis != LB_MAGNITUDE_AXIS ||
        !tally->count.misrounded)
        return true;
    lb_axis_make(LB_MAGNITUDE_AXIS, false, &axis);
    for (size_t index = LB_OF_Y; index < LB_MAX_STRETCHES - LB_OF_Y; index++) {
        double low, high;
        if (!tally->slot[index ^ LB_OF_Y])
            continue;
        slices_text slices = format_slices(&tally->stretches[tally->slot[index ^ LB_OF_Y] - 1]);
        lb_axis_bounds(&axis, index, &low, &high);
        if (*slices.text)
            LB_WRITE_LINE(csv, Y_SLICES);
    }
    return true;
}

#define REGIONS(COLUMN)                                                                            \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("region", COUNT, i + 1, LB_ON_PAGE)                                                     \
    COLUMN("where", TEXT, where ? where : "", LB_ON_PAGE)                                          \
    COLUMN("verdict", TEXT, lb_verdict_names[verdict], LB_ON_PAGE)                                 \
    COLUMN("inputs", COUNT, region->count.inputs, LB_ON_PAGE)                                      \
    COLUMN("failed", COUNT, failed, LB_ON_PAGE)                                                    \
    COLUMN("max_ulp", ERROR, region->has_worst ? lb_format_ulps(region->worst.error).text : "",    \
           LB_ON_PAGE)                                                                             \
    COLUMN("max_abs", ERROR, region->has_worst ? lb_short_numeral(region->max_abs).text : "", 0)   \
    COLUMN("worst_input", VALUES,                                                                  \
           region->has_worst ? lb_format_sample(result->c, &region->worst).bits.text : "", 0)      \
    COLUMN("bound", TERM, bound, LB_ON_PAGE)                                                       \
    COLUMN("misrounded", COUNT, region->count.misrounded, 0)                                       \
    COLUMN("special", COUNT, region->count.special, 0)                                             \
    COLUMN("allowed", COUNT, region->count.allowed, 0)
const lb_column lb_regions_columns[] = LB_COLUMNS(REGIONS);

static void regions_line(lb_csv_writer *csv, const lb_result *result, const lb_spec *spec, int i) {
    const lb_region_tally *region = &result->tally->region[i];
    const char *where = spec->region[i].text[LB_WHERE];
    uint64_t failed = lb_failed_count(result, &region->count);
    lb_verdict verdict = failed ? result->verdict : region->count.inputs ? LB_PASS : LB_SKIP;
    char bound[2 * LB_MAX_SPEC] = "";
    lb_describe_region(&spec->region[i], bound, sizeof bound);
    LB_WRITE_LINE(csv, REGIONS);
}

bool lb_regions_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    lb_spec spec;
    if (!result->row->terms.has_spec || result->tally->stop != LB_RUNNING)
        return true;
    if (!lb_parse_spec(result->row->terms.spec, &spec, error))
        return false;
    for (int i = 0; i < spec.count; i++)
        regions_line(csv, result, &spec, i);
    return true;
}

static lb_inputs_text bits_of(const lb_case *c, const uint64_t *in) {
    return lb_format_inputs(c->params.in, c->op->inputs,
                            (lb_value[]){lb_real(in[0]), lb_real(in[1])});
}

static lb_numeral value_of(const lb_case *c, const uint64_t *in, int k) {
    return k < c->op->inputs ? lb_full_numeral(lb_to_real(&lb_types[c->params.in[k]], in[k]))
                             : (lb_numeral){""};
}

#define RANGES(COLUMN)                                                                             \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("kind", TEXT, lb_fault_names[it->fault], 0)                                             \
    COLUMN("lo", VALUES, bits_of(c, it->low).text, 0)                                              \
    COLUMN("hi", VALUES, bits_of(c, it->high).text, 0)                                             \
    COLUMN("failed", COUNT, it->failed, LB_ON_PAGE)                                                \
    COLUMN("inputs", COUNT, unless_zero(it->inputs).text, LB_ON_PAGE)                              \
    COLUMN("lo_value", NUMBER, value_of(c, it->low, 0).text, LB_ON_PAGE)                           \
    COLUMN("hi_value", NUMBER, value_of(c, it->high, 0).text, LB_ON_PAGE)                          \
    COLUMN("words", TEXT, lb_describe_range(result, it).text, LB_ON_PAGE)                          \
    COLUMN("max_ulp", ERROR, it->worst.special ? "" : lb_format_ulps(it->worst.error).text, 0)     \
    COLUMN("worst_input", VALUES, bits_of(c, it->worst.in).text, 0)                                \
    COLUMN("rank", COUNT, (uint64_t)it->rank + 1, 0)                                               \
    COLUMN("y_lo_value", NUMBER, value_of(c, it->low, 1).text, 0)                                  \
    COLUMN("y_hi_value", NUMBER, value_of(c, it->high, 1).text, 0)
const lb_column lb_ranges_columns[] = LB_COLUMNS(RANGES);

bool lb_ranges_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_case *c = result->c;
    lb_range ranges[LB_MAX_RANGES];
    for (lb_range *it = ranges, *end = ranges + lb_result_ranges(result, ranges); it < end; it++)
        LB_WRITE_LINE(csv, RANGES);
    return true;
}

#define HEAT(COLUMN)                                                                               \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("x_low", NUMBER, lb_full_numeral(edge[0]).text, 0)                                      \
    COLUMN("x_high", NUMBER, lb_full_numeral(edge[1]).text, 0)                                     \
    COLUMN("y_low", NUMBER, lb_full_numeral(edge[2]).text, 0)                                      \
    COLUMN("y_high", NUMBER, lb_full_numeral(edge[3]).text, 0)                                     \
    COLUMN("kind", TEXT, kind, 0)                                                                  \
    COLUMN("ulp_up_to", NUMBER, up_to.text, 0)                                                     \
    COLUMN("fails", TRUTH, grade &(LB_HEAT_FAILS | ZERO_SIGN) && result->verdict != LB_PASS, 0)
const lb_column lb_heat_columns[] = LB_COLUMNS(HEAT);

enum { ZERO_SIGN = 2 * LB_HEAT_FAILS };

static int grade_at(const lb_heat *heat, size_t x, size_t y) {
    return y < LB_HEAT_SIDE ? heat->grade[x][y] | (heat->zero_signs[x] >> y & 1 ? ZERO_SIGN : 0)
                            : 0;
}

static void heat_line(lb_csv_writer *csv, const lb_result *result, size_t x, size_t first_y,
                      size_t last_y) {
    int grade = grade_at(&result->tally->heat, x, first_y), step = grade % LB_HEAT_SPECIAL - 1;
    const char *kind = grade & LB_HEAT_SPECIAL ? "special"
                       : grade & ZERO_SIGN     ? "zero_sign"
                                               : "measured";
    double edge[4];
    lb_heat_bounds(x, &edge[0], &edge[1]);
    lb_heat_bounds(first_y, &edge[2], &(double){0});
    lb_heat_bounds(last_y, &(double){0}, &edge[3]);
    lb_numeral up_to = {""};
    if (step >= 0)
        up_to = lb_print_numeral("%g", step < LB_ZERO_BIN ? lb_bin_edges[step] : INFINITY);
    LB_WRITE_LINE(csv, HEAT);
}

/* Equal cells that follow each other along y share a line. A row that had to be right, and is, has
 * nothing to show. */
bool lb_heat_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_tally *tally = result->tally;
    if (!tally->count.misrounded && !tally->count.special &&
        !lb_find_term(&result->row->terms, LB_BUDGET))
        return true;
    for (size_t x = 0; x < LB_HEAT_SIDE; x++) {
        for (size_t y = 0, first = 0; y < LB_HEAT_SIDE; y++) {
            int grade = grade_at(&tally->heat, x, y);
            if (grade == grade_at(&tally->heat, x, y + 1))
                continue;
            if (grade)
                heat_line(csv, result, x, first, y);
            first = y + 1;
        }
    }
    return true;
}

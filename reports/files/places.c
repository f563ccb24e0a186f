#include "reports/files/places.h"

#include <math.h>

#include "engine/judge/zones.h"
#include "engine/ops/moves.h"
#include "engine/results/range_words.h"
#include "engine/results/show.h"
#include "engine/results/verdict.h"

static void first_input_cell(lb_csv_writer *csv, const lb_case *c, const lb_sample *sample) {
    const lb_type_info *type = lb_part_of(lb_judged_params(c->op, &c->params).in[0]);
    lb_csv_number(csv, "%.17Lg", lb_to_real(type, sample->in[0].part[0]));
}

static void count_or_empty(lb_csv_writer *csv, uint64_t count) {
    lb_csv_number(csv, "%.0" PRIu64, count);
}

static bool profile_row(lb_csv_writer *csv, const lb_result *result, const lb_axis *axis,
                        const lb_region *region, lb_zones *zones, lb_error *error) {
    double low, high;
    int zone = 0;
    double bound = -1;
    if (zones && !lb_zones_gauge(zones, region->worst.in, region->worst.want, &zone, &bound, error))
        return false;
    lb_axis_bounds(axis, region->index, &low, &high);
    lb_key_cells(csv, result);
    lb_plain_cell(csv, lb_axis_names[result->c->op->axis]);
    lb_csv_number(csv, "%.17g", low);
    lb_csv_number(csv, "%.17g", high);
    lb_count_cell(csv, region->count);
    lb_count_cell(csv, region->misrounded);
    lb_plain_cell(csv, lb_format_ulps(region->worst.error).text);
    lb_mean_cell(csv, &region->errors, region->count);
    lb_plain_cell(csv, lb_format_sample(result->c, &region->worst).bits.text);
    first_input_cell(csv, result->c, &region->worst);
    count_or_empty(csv, bound >= 0 && result->row->terms.has_spec ? (uint64_t)zone + 1 : 0);
    if (bound >= 0)
        lb_six_digit_cell(csv, bound);
    else
        lb_plain_cell(csv, "");
    lb_csv_end_row(csv);
    return true;
}

/* An exact row with no budget would be all zeros, and is left out. */
bool lb_profile_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    if (!tally->region_count || (!tally->worst.count && !lb_find_term(terms, LB_BUDGET)))
        return true;
    lb_axis axis;
    bool varies = terms->has_spec || terms->has_max_abs || terms->has_max_rel;
    lb_zones *zones = varies ? lb_zones_new(terms, result->c->op, &result->c->params) : NULL;
    lb_axis_make(result->c->op->axis, &axis);
    bool ok = zones || !varies || lb_out_of_memory(error);
    for (size_t index = 0; ok && index < LB_MAX_REGIONS; index++)
        if (tally->slot[index] && tally->regions[tally->slot[index] - 1].count)
            ok = profile_row(csv, result, &axis, &tally->regions[tally->slot[index] - 1], zones,
                             error);
    lb_zones_free(zones);
    return ok;
}

bool lb_region_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    lb_spec spec;
    if (!result->row->terms.has_spec || result->tally->stop != LB_RUNNING)
        return true;
    if (!lb_parse_spec(result->row->terms.spec, &spec, error))
        return false;
    for (int i = 0; i < spec.count; i++) {
        const lb_zone_tally *zone = &result->tally->zone[i];
        uint64_t failed = lb_failed_count(result, &zone->count);
        char bound[2 * LB_MAX_SPEC] = "";
        lb_describe_zone(&spec.zone[i], bound, sizeof bound);
        lb_key_cells(csv, result);
        lb_count_cell(csv, (uint64_t)i + 1);
        lb_csv_text(csv, spec.zone[i].text[LB_WHERE] ? spec.zone[i].text[LB_WHERE] : "");
        lb_csv_text(csv, lb_verdict_names[failed               ? result->verdict
                                          : zone->count.inputs ? LB_PASS
                                                               : LB_SKIP]);
        lb_count_cell(csv, zone->count.inputs);
        lb_count_cell(csv, failed);
        lb_plain_cell(csv, zone->has_worst ? lb_format_ulps(zone->worst.error).text : "");
        if (zone->has_worst)
            lb_six_digit_cell(csv, zone->max_abs);
        else
            lb_plain_cell(csv, "");
        lb_plain_cell(csv,
                      zone->has_worst ? lb_format_sample(result->c, &zone->worst).bits.text : "");
        lb_csv_text(csv, bound);
        lb_count_cell(csv, zone->count.misrounded);
        lb_count_cell(csv, zone->count.special);
        lb_count_cell(csv, zone->count.allowed);
        lb_csv_end_row(csv);
    }
    return true;
}

bool lb_range_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    lb_type type = result->c->params.in[0];
    lb_range ranges[LB_MAX_RANGES];
    for (lb_range *it = ranges, *end = ranges + lb_result_ranges(result, ranges); it < end; it++) {
        lb_key_cells(csv, result);
        lb_csv_text(csv, lb_fault_names[it->fault]);
        lb_plain_cell(csv, lb_format_bits(type, lb_real(it->low)).text);
        lb_plain_cell(csv, lb_format_bits(type, lb_real(it->high)).text);
        lb_count_cell(csv, it->failed);
        count_or_empty(csv, it->inputs);
        lb_csv_number(csv, "%.17Lg", lb_to_real(&lb_types[type], it->low));
        lb_csv_number(csv, "%.17Lg", lb_to_real(&lb_types[type], it->high));
        lb_csv_text(csv, lb_describe_range(result, it).text);
        lb_csv_end_row(csv);
    }
    return true;
}

static void heat_row(lb_csv_writer *csv, const lb_result *result, size_t x, size_t first_y,
                     size_t last_y) {
    int grade = result->tally->heat.grade[x][first_y], step = grade % LB_HEAT_SPECIAL - 1;
    double edge[4];
    lb_heat_bounds(x, &edge[0], &edge[1]);
    lb_heat_bounds(first_y, &edge[2], &(double){0});
    lb_heat_bounds(last_y, &(double){0}, &edge[3]);
    lb_key_cells(csv, result);
    for (size_t i = 0; i < LB_COUNT(edge); i++)
        lb_csv_number(csv, "%.17g", edge[i]);
    lb_csv_text(csv, grade & LB_HEAT_SPECIAL ? "special" : "measured");
    if (step >= 0)
        lb_csv_number(csv, "%g", step < LB_ZERO_BIN ? lb_bin_edges[step] : INFINITY);
    else
        lb_plain_cell(csv, "");
    lb_csv_text(csv, grade & LB_HEAT_FAILS && result->verdict != LB_PASS ? "true" : "false");
    lb_csv_end_row(csv);
}

/* Equal cells that follow each other along y share a line. A row that had to be right, and is, has
 * nothing to show. */
bool lb_heat_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_tally *tally = result->tally;
    if (!tally->count.misrounded && !tally->count.special &&
        !lb_find_term(&result->row->terms, LB_BUDGET))
        return true;
    for (size_t x = 0; x < LB_HEAT_SIDE; x++) {
        const uint8_t *grade = tally->heat.grade[x];
        for (size_t y = 0, first = 0; y < LB_HEAT_SIDE; y++) {
            first = y && grade[y] == grade[y - 1] ? first : y;
            if (grade[y] && (y + 1 == LB_HEAT_SIDE || grade[y + 1] != grade[y]))
                heat_row(csv, result, x, first, y);
        }
    }
    return true;
}

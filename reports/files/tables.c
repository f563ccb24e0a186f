#include "reports/files/tables.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "engine/ops/layouts.h"
#include "engine/plan/chunks.h"
#include "engine/results/advice.h"
#include "engine/results/listing.h"
#include "engine/results/show.h"
#include "engine/results/suggestion.h"
#include "engine/results/verdict.h"
#include "engine/results/words.h"
#include "reports/files/failures.h"
#include "reports/files/places.h"
#include "reports/files/report.h"

/* Those of a row that stopped early are empty. */
typedef struct {
    lb_numeral max_ulp, mean_ulp, max_steps, max_abs, max_rel, mean_rel, rmse, repeat_ulp;
    lb_sample_text worst;
} figures;

static figures figures_of(const lb_result *result) {
    const lb_tally *tally = result->tally;
    figures it = {0};
    if (tally->stop != LB_RUNNING)
        return it;
    const lb_sample *largest = lb_result_largest(result), *worst = lb_result_worst(result);
    long double measured = tally->count.measured ? (long double)tally->count.measured : 1;
    it.max_ulp = lb_print_numeral("%s", lb_format_ulps(largest ? largest->error : 0).text);
    it.mean_ulp = lb_mean_numeral(&tally->errors, tally->count.measured);
    it.max_steps = lb_print_numeral("%" PRIu64, tally->count.max_steps);
    it.max_abs = lb_short_numeral(lb_tally_total(tally).max_abs);
    it.max_rel = lb_short_numeral(tally->max_vendor_rel);
    it.mean_rel = lb_short_numeral(lb_sum_value(&tally->rels) / measured);
    it.rmse = lb_short_numeral(sqrtl(lb_sum_value(&tally->squares) / measured));
    if (lb_can_repeat(result->c, result->row) && lb_row_repeats(result->row))
        it.repeat_ulp = lb_print_numeral("%s", lb_format_ulps(tally->repeats.worst_other).text);
    if (worst)
        it.worst = lb_format_sample(result->c, worst);
    return it;
}

#define SUMMARY(COLUMN)                                                                            \
    COLUMN("suite", TEXT, c->suite, LB_ON_PAGE)                                                    \
    COLUMN("case", TEXT, c->name, LB_ON_PAGE)                                                      \
    COLUMN("op", TEXT, c->foreign_op ? c->foreign_op : c->op->name, LB_ON_PAGE)                    \
    COLUMN("type", TEXT, c->foreign_op ? c->foreign_type : type.text, LB_ON_PAGE)                  \
    COLUMN("params", TEXT, lb_format_params(c->op, &c->params).text, LB_ON_PAGE)                   \
    COLUMN("kernel", TEXT, result->row->kernel.label, LB_ON_PAGE)                                  \
    COLUMN("verdict", TEXT, lb_verdict_names[result->verdict], LB_IN_JUNIT)                        \
    COLUMN("inputs", COUNT, tally->count.inputs, LB_ON_PAGE | LB_IN_JUNIT)                         \
    COLUMN("misrounded", COUNT, tally->count.misrounded, LB_ON_PAGE | LB_IN_JUNIT)                 \
    COLUMN("special", COUNT, tally->count.special, LB_ON_PAGE | LB_IN_JUNIT)                       \
    COLUMN("allowed", COUNT, tally->count.allowed, LB_ON_PAGE | LB_IN_JUNIT)                       \
    COLUMN("max_ulp", ERROR, found.max_ulp.text, LB_ON_PAGE | LB_IN_JUNIT)                         \
    COLUMN("mean_ulp", ERROR, found.mean_ulp.text, LB_ON_PAGE)                                     \
    COLUMN("max_steps", COUNT, found.max_steps.text, 0)                                            \
    COLUMN("worst_input", VALUES, found.worst.bits.text, LB_IN_JUNIT)                              \
    COLUMN("worst_got", VALUES, found.worst.got.text, 0)                                           \
    COLUMN("worst_want", VALUES, found.worst.want.text, 0)                                         \
    COLUMN("max_abs", ERROR, found.max_abs.text, 0)                                                \
    COLUMN("max_rel", ERROR, found.max_rel.text, 0)                                                \
    COLUMN("mean_rel", NUMBER, found.mean_rel.text, 0)                                             \
    COLUMN("rmse", NUMBER, found.rmse.text, 0)                                                     \
    COLUMN("budget", TERM, lb_format_budget(terms).text, LB_ON_PAGE | LB_IN_JUNIT)                 \
    COLUMN("inputs_id", VALUES, lb_print_numeral("0x%016" PRIx64, c->inputs_id).text, 0)           \
    COLUMN("note", TEXT, result->note, LB_ON_PAGE | LB_IN_JUNIT)                                   \
    COLUMN("contract", TEXT, lb_format_contract(terms->contract).text, LB_ON_PAGE | LB_IN_JUNIT)   \
    COLUMN("status", TEXT, terms->has_status ? lb_status_names[terms->status] : "", 0)             \
    COLUMN("broken", TRUTH, *tally->broken.text || lb_result_misfit(result), 0)                    \
    COLUMN("failed", COUNT, failed, LB_IN_JUNIT)                                                   \
    COLUMN("coverage", TEXT, coverage, LB_ON_PAGE | LB_IN_JUNIT)                                   \
    COLUMN("flags", TRUTH, terms->flags, 0)                                                        \
    COLUMN("forgiven", COUNT, lb_forgiven_count(result), LB_ON_PAGE | LB_IN_JUNIT)                 \
    COLUMN("free", COUNT, tally->count.free, 0)                                                    \
    COLUMN("repeats", TEXT, lb_can_repeat(c, row) ? lb_truth_names[lb_row_repeats(row)] : "", 0)   \
    COLUMN("repeat_ulp", ERROR, found.repeat_ulp.text, 0)                                          \
    COLUMN("band_used", ERROR, lb_format_band_used(result).text, LB_ON_PAGE | LB_IN_JUNIT)         \
    COLUMN("invariant", TRUTH, terms->invariant, LB_ON_PAGE)                                       \
    COLUMN("call_file", TEXT, lb_call_file(result).text, LB_ON_PAGE)                               \
    COLUMN("within_1ulp", COUNT, lb_count_within_1ulp(tally), LB_ON_PAGE)                          \
    COLUMN("searched", TRUTH, c->search_calls > 0, 0)                                              \
    COLUMN("zero_sign", COUNT, tally->count.zero_sign, 0)                                          \
    COLUMN("advice", TEXT, suggestion.advice, LB_IN_JUNIT)                                         \
    COLUMN("suggestion", TEXT, suggestion.terms, 0)                                                \
    COLUMN("caveats", TEXT, suggestion.caveats, 0)                                                 \
    COLUMN("weak", TEXT, lb_list_stand_ins(result).text, LB_IN_JUNIT)
const lb_column lb_summary_columns[] = LB_COLUMNS(SUMMARY);

static bool summary_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_case *c = result->c;
    const lb_tally *tally = result->tally;
    const lb_row *row = result->row;
    const lb_terms *terms = &row->terms;
    lb_field_text type = lb_field_print(lb_param_fields, &c->params);
    figures found = figures_of(result);
    lb_suggestion suggestion = lb_suggest(result);
    uint64_t failed = lb_failed_count(result, &tally->count) + tally->repeats.cleared;
    const char *coverage = lb_coverage_names[tally->stop != LB_RUNNING ? LB_SAMPLED
                                             : c->covers_all           ? LB_SWEPT
                                             : c->covers_run           ? LB_RANGED
                                                                       : LB_SAMPLED];
    LB_WRITE_LINE(csv, SUMMARY);
    return true;
}

#define WORST(COLUMN)                                                                              \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("kind", TEXT, kind, LB_ON_PAGE)                                                         \
    COLUMN("position", COUNT, sample->position, 0)                                                 \
    COLUMN("input", VALUES, shown.bits.text, LB_ON_PAGE)                                           \
    COLUMN("got", VALUES, shown.got.text, LB_ON_PAGE)                                              \
    COLUMN("want", VALUES, shown.want.text, LB_ON_PAGE)                                            \
    COLUMN("input_value", VALUES, shown.values.text, LB_ON_PAGE)                                   \
    COLUMN("got_value", VALUES, shown.got_value.text, LB_ON_PAGE)                                  \
    COLUMN("want_value", VALUES, shown.want_value.text, LB_ON_PAGE)                                \
    COLUMN("ulp", ERROR, sample->special ? "" : lb_format_ulps(sample->error).text, LB_ON_PAGE)    \
    COLUMN("replay", TEXT, replay, LB_ON_PAGE)                                                     \
    COLUMN("fails", TRUTH, sample->fails, LB_ON_PAGE)                                              \
    COLUMN("index", TEXT, shown.index.text, LB_ON_PAGE)                                            \
    COLUMN("call", TEXT, lb_call_of(result, sample), LB_ON_PAGE)                                   \
    COLUMN("repeat", COUNT, (uint64_t)sample->repeat, 0)                                           \
    COLUMN("family", TEXT, shown.family, LB_ON_PAGE)                                               \
    COLUMN("sizes", TEXT, shown.sizes, LB_ON_PAGE)                                                 \
    COLUMN("fault", TEXT, lb_fault_name_of(result, sample), LB_ON_PAGE)
const lb_column lb_worst_columns[] = LB_COLUMNS(WORST);

static bool worst_line(lb_csv_writer *csv, const lb_result *result, const lb_sample *sample,
                       lb_error *error) {
    char *replay = lb_replay_command(result, sample);
    if (!replay)
        return lb_out_of_memory(error);
    lb_sample_text shown = lb_format_sample(result->c, sample);
    const char *kind = sample->special ? "special" : sample->misrounded ? "misrounded" : "right";
    LB_WRITE_LINE(csv, WORST);
    free(replay);
    return true;
}

static bool worst_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    lb_listing listing;
    lb_result_listing(result, &listing);
    bool ok = true;
    for (size_t i = 0; ok && i < listing.count; i++)
        ok = worst_line(csv, result, listing.item[i], error);
    return ok;
}

#define HISTOGRAM(COLUMN)                                                                          \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("low", NUMBER, lb_print_numeral("%g", low).text, 0)                                     \
    COLUMN("high", NUMBER, lb_print_numeral("%g", high).text, 0)                                   \
    COLUMN("count", COUNT, result->tally->histogram[bin], 0)
static const lb_column histogram_columns[] = LB_COLUMNS(HISTOGRAM);

static bool histogram_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    for (int bin = 0; bin < LB_BINS; bin++) {
        if (!result->tally->histogram[bin])
            continue;
        int step = abs(bin - LB_ZERO_BIN);
        double inner = step ? lb_bin_edges[step - 1] : 0;
        double outer = step < LB_ZERO_BIN ? lb_bin_edges[step] : INFINITY;
        double low = bin < LB_ZERO_BIN ? -outer : inner,
               high = bin < LB_ZERO_BIN ? 0 - inner : outer;
        LB_WRITE_LINE(csv, HISTOGRAM);
    }
    return true;
}

#define TIMING(COLUMN)                                                                             \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("seconds", NUMBER, lb_print_numeral("%.3f", tally->seconds).text, 0)                    \
    COLUMN("mpfr_calls", COUNT, tally->mpfr_calls, 0)                                              \
    COLUMN("kernel_ns", NUMBER, each.text, LB_ON_PAGE)                                             \
    COLUMN("kernel_hash", TEXT, result->row->kernel_hash, 0)                                       \
    COLUMN("kernel_files", TEXT, result->row->kernel_files, 0)                                     \
    COLUMN("kernel_seconds", NUMBER, lb_print_numeral("%.3f", tally->timing.all_seconds).text, 0)  \
    COLUMN("warm_calls", COUNT, tally->timing.warm_calls, 0)
const lb_column lb_timing_columns[] = LB_COLUMNS(TIMING);

static bool timing_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_tally *tally = result->tally;
    lb_numeral each = {""};
    if (!isnan(lb_seconds_each(&tally->timing)) && !result->row->kernel.file)
        each = lb_print_numeral("%.3f", 1e9 * lb_seconds_each(&tally->timing));
    LB_WRITE_LINE(csv, TIMING);
    return true;
}

static const struct {
    const char *name;
    const lb_column *columns;
    lb_row_writer *write;
} tables[] = {
    {"summary.csv", lb_summary_columns, summary_lines},
    {"worst.csv", lb_worst_columns, worst_lines},
    {"histogram.csv", histogram_columns, histogram_lines},
    {"profile.csv", lb_profile_columns, lb_profile_lines},
    {"regions.csv", lb_regions_columns, lb_regions_lines},
    {"ranges.csv", lb_ranges_columns, lb_ranges_lines},
    {"heat.csv", lb_heat_columns, lb_heat_lines},
    {"y_slices.csv", lb_y_slices_columns, lb_y_slices_lines},
    {"maps.csv", lb_maps_columns, lb_maps_lines},
    {"timing.csv", lb_timing_columns, timing_lines},
};

lb_cell_type lb_type_of_column(const char *name) {
    for (size_t t = 0; t < LB_COUNT(tables); t++)
        for (const lb_column *it = tables[t].columns; it->name; it++)
            if (strcasecmp(it->name, name) == 0)
                return it->type;
    return LB_CELL_TEXT;
}

#define LAYOUTS(COLUMN)                                                                            \
    COLUMN("pattern", TEXT, lb_pattern_names[pattern], 0)                                          \
    COLUMN("row", COUNT, (uint64_t)(source / tiling.cols), 0)                                      \
    COLUMN("col", COUNT, (uint64_t)(source % tiling.cols), 0)                                      \
    COLUMN("offset", COUNT, (uint64_t)offset, 0)
static const lb_column layouts_columns[] = LB_COLUMNS(LAYOUTS);

static bool write_layouts(const char *folder, const lb_results *results, lb_error *error) {
    unsigned patterns = 0;
    for (size_t i = 0; i < results->count; i++)
        if (lb_op_has_field(results->item[i].c->op, "pattern"))
            patterns |= 1U << results->item[i].c->params.pattern;
    lb_csv_writer csv;
    if (!patterns)
        return true;
    if (!lb_create_table(&csv, folder, "layouts.csv", layouts_columns, error))
        return false;
    for (int pattern = 0; pattern < LB_PATTERN_COUNT; pattern++) {
        lb_tiling tiling = lb_layout_example((lb_pattern)pattern);
        for (int64_t offset = 0; offset < lb_tiling_capacity(&tiling); offset++) {
            int64_t source = lb_tiling_source(&tiling, offset);
            if (source >= 0 && patterns >> pattern & 1)
                LB_WRITE_LINE(&csv, LAYOUTS);
        }
    }
    return lb_csv_close(&csv, error);
}

bool lb_write_facts(const char *folder, const lb_facts *facts, lb_error *error) {
    lb_csv_writer csv;
    if (!lb_csv_create(&csv, folder, "run.csv", "key,value", error))
        return false;
    lb_csv_text(&csv, "format_version");
    lb_csv_number(&csv, "%d", LB_REPORT_FORMAT);
    lb_csv_end_line(&csv);
    for (size_t i = 0; i < facts->count; i++) {
        char values[1 << 14] = "";
        bool written = false;
        for (size_t k = 0; k < facts->count; k++) {
            if (strcmp(facts->item[k].key, facts->item[i].key) != 0)
                continue;
            written |= k < i;
            lb_append(values, sizeof values, "%s%s", k > i ? "; " : "", facts->item[k].value);
        }
        if (written)
            continue;
        lb_csv_texts(&csv, (const char *[]){facts->item[i].key, values}, 2);
        lb_csv_end_line(&csv);
    }
    return lb_csv_close(&csv, error);
}

static bool write_row(const char *folder, lb_csv_writer *files, lb_result *result,
                      lb_error *error) {
    bool ok = lb_result_open(result, error) && lb_write_call(folder, result, error);
    for (size_t t = 0; ok && t < LB_COUNT(tables); t++)
        ok = tables[t].write(&files[t], result, error);
    return ok && lb_result_close(result, error);
}

bool lb_write_tables(const char *folder, lb_results *results, lb_error *error) {
    lb_csv_writer files[LB_COUNT(tables)];
    lb_error later;
    size_t open = 0;
    while (open < LB_COUNT(tables) &&
           lb_create_table(&files[open], folder, tables[open].name, tables[open].columns, error))
        open++;
    bool ok = open == LB_COUNT(tables);
    for (size_t i = 0; ok && i < results->count; i++)
        ok = write_row(folder, files, &results->item[i], error);
    for (size_t t = 0; t < open; t++)
        ok = lb_csv_close(&files[t], ok ? error : &later) && ok;
    return ok && write_layouts(folder, results, error);
}

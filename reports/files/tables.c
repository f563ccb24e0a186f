#include "reports/files/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "engine/ops/moves.h"
#include "engine/results/show.h"
#include "engine/results/verdict.h"
#include "reports/files/places.h"
#include "reports/files/report.h"

static void figure_cells(lb_csv_writer *csv, const lb_result *result) {
    const lb_tally *tally = result->tally;
    const lb_sample *largest = lb_result_largest(result), *worst = lb_result_worst(result);
    lb_sample_text shown = worst ? lb_format_sample(result->c, worst) : (lb_sample_text){0};
    long double measured = tally->count.measured ? (long double)tally->count.measured : 1;
    lb_plain_cell(csv, lb_format_ulps(largest ? largest->error : 0).text);
    lb_mean_cell(csv, &tally->errors, tally->count.measured);
    lb_count_cell(csv, tally->count.max_steps);
    lb_plain_cell(csv, shown.bits.text);
    lb_plain_cell(csv, shown.got.text);
    lb_plain_cell(csv, shown.want.text);
    lb_six_digit_cell(csv, lb_tally_total(tally).max_abs);
    lb_six_digit_cell(csv, tally->max_rel);
    lb_six_digit_cell(csv, lb_sum_value(&tally->rels) / measured);
    lb_six_digit_cell(csv, sqrtl(lb_sum_value(&tally->squares) / measured));
}

static bool summary_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    enum { FIGURES = 10 };
    const lb_case *c = result->c;
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    lb_field_text type = lb_field_print(lb_param_fields, &c->params);
    const char *texts[] = {c->suite, c->name, c->foreign_op ? c->foreign_op : c->op->name,
                           c->foreign_op ? c->foreign_type : type.text};
    lb_csv_texts(csv, texts, LB_COUNT(texts));
    lb_csv_text(csv, lb_format_params(c->op, &c->params).text);
    lb_csv_text(csv, result->row->kernel.label);
    lb_csv_text(csv, lb_verdict_names[result->verdict]);
    uint64_t counts[] = {tally->count.inputs, tally->count.misrounded, tally->count.special,
                         tally->count.allowed};
    for (size_t i = 0; i < LB_COUNT(counts); i++)
        lb_count_cell(csv, counts[i]);
    if (tally->stop == LB_RUNNING)
        figure_cells(csv, result);
    for (int i = 0; i < FIGURES && tally->stop != LB_RUNNING; i++)
        lb_plain_cell(csv, "");
    lb_csv_text(csv, lb_format_budget(terms).text);
    lb_csv_number(csv, "0x%016" PRIx64, c->inputs_id);
    lb_csv_text(csv, result->note);
    lb_csv_text(csv, lb_format_contract(terms->contract).text);
    lb_csv_text(csv, terms->has_status ? lb_status_names[terms->status] : "");
    lb_csv_text(csv, *tally->broken.text || lb_result_misfit(result) ? "true" : "false");
    lb_count_cell(csv, lb_failed_count(result, &tally->count) + tally->repeats.cleared);
    lb_csv_text(csv, c->covers_all && tally->stop == LB_RUNNING ? "all" : "sample");
    lb_csv_text(csv, terms->flags ? "true" : "false");
    lb_count_cell(csv, lb_forgiven_count(result));
    lb_count_cell(csv, tally->count.free);
    lb_csv_end_row(csv);
    return true;
}

static bool worst_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    lb_listing listing = lb_result_listing(result);
    for (size_t i = 0; i < listing.count; i++) {
        const lb_sample *sample = listing.item[i];
        char *replay = lb_replay_command(result, sample);
        if (!replay)
            return lb_out_of_memory(error);
        lb_sample_text shown = lb_format_sample(result->c, sample);
        lb_key_cells(csv, result);
        lb_plain_cell(csv, sample->special      ? "special"
                           : sample->misrounded ? "misrounded"
                                                : "right");
        lb_count_cell(csv, sample->position);
        const char *cells[] = {shown.bits.text,   shown.got.text,       shown.want.text,
                               shown.values.text, shown.got_value.text, shown.want_value.text};
        for (size_t k = 0; k < LB_COUNT(cells); k++)
            lb_plain_cell(csv, cells[k]);
        lb_plain_cell(csv, sample->special ? "" : lb_format_ulps(sample->error).text);
        lb_csv_text(csv, replay);
        lb_csv_text(csv, sample->fails ? "true" : "false");
        lb_csv_text(csv, shown.index.text);
        lb_csv_text(csv, lb_call_of(result, sample));
        lb_csv_end_row(csv);
        free(replay);
    }
    return true;
}

static bool histogram_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    for (int bin = 0; bin < LB_BINS; bin++) {
        if (!result->tally->histogram[bin])
            continue;
        int step = abs(bin - LB_ZERO_BIN);
        double inner = step ? lb_bin_edges[step - 1] : 0;
        double outer = step < LB_ZERO_BIN ? lb_bin_edges[step] : INFINITY;
        lb_key_cells(csv, result);
        lb_csv_number(csv, "%g", bin < LB_ZERO_BIN ? -outer : inner);
        lb_csv_number(csv, "%g", bin < LB_ZERO_BIN ? 0 - inner : outer);
        lb_count_cell(csv, result->tally->histogram[bin]);
        lb_csv_end_row(csv);
    }
    return true;
}

static bool timing_rows(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    lb_key_cells(csv, result);
    lb_csv_number(csv, "%.3f", result->tally->seconds);
    lb_count_cell(csv, result->tally->mpfr_calls);
    if (result->tally->kernel_elements && !result->row->kernel.file)
        lb_csv_number(csv, "%.3f",
                      1e9 * result->tally->kernel_seconds / (double)result->tally->kernel_elements);
    else
        lb_csv_text(csv, "");
    lb_csv_text(csv, result->row->kernel_hash);
    lb_csv_text(csv, result->row->kernel_files);
    lb_csv_end_row(csv);
    return true;
}

static const struct {
    const char *name, *header;
    lb_row_writer *write;
} tables[] = {
    {"summary.csv",
     "suite,case,op,type,params,kernel,verdict,inputs,misrounded,special,allowed,max_ulp,mean_ulp,"
     "max_steps,worst_input,worst_got,worst_want,max_abs,max_rel,mean_rel,rmse,budget,inputs_id,"
     "note,contract,status,broken,failed,coverage,flags,forgiven,free",
     summary_rows},
    {"worst.csv",
     "suite,case,kernel,kind,position,input,got,want,input_value,got_value,want_value,ulp,replay,"
     "fails,index,call",
     worst_rows},
    {"histogram.csv", "suite,case,kernel,low,high,count", histogram_rows},
    {"profile.csv",
     "suite,case,kernel,axis,low,high,inputs,misrounded,max_ulp,mean_ulp,worst_input,worst_value,"
     "region,bound",
     lb_profile_rows},
    {"regions.csv",
     "suite,case,kernel,region,where,verdict,inputs,failed,max_ulp,max_abs,worst_input,bound,"
     "misrounded,special,allowed",
     lb_region_rows},
    {"ranges.csv", "suite,case,kernel,kind,lo,hi,failed,inputs,lo_value,hi_value,words",
     lb_range_rows},
    {"heat.csv", "suite,case,kernel,x_low,x_high,y_low,y_high,kind,ulp_up_to,fails", lb_heat_rows},
    {"timing.csv", "suite,case,kernel,seconds,mpfr_calls,kernel_ns,kernel_hash,kernel_files",
     timing_rows},
};

static bool write_layouts(const char *folder, const lb_results *results, lb_error *error) {
    unsigned patterns = 0;
    for (size_t i = 0; i < results->count; i++)
        if (lb_op_has_field(results->item[i].c->op, "pattern"))
            patterns |= 1U << results->item[i].c->params.pattern;
    lb_csv_writer csv;
    if (!patterns)
        return true;
    if (!lb_csv_create(&csv, folder, "layouts.csv", "pattern,row,col,offset", error))
        return false;
    for (int pattern = 0; pattern < LB_PATTERN_COUNT; pattern++) {
        lb_tiling tiling = lb_layout_example((lb_pattern)pattern);
        for (int64_t offset = 0; offset < lb_tiling_capacity(&tiling); offset++) {
            int64_t source = lb_tiling_source(&tiling, offset);
            if (source < 0 || !(patterns >> pattern & 1))
                continue;
            lb_csv_text(&csv, lb_pattern_names[pattern]);
            lb_count_cell(&csv, (uint64_t)(source / tiling.cols));
            lb_count_cell(&csv, (uint64_t)(source % tiling.cols));
            lb_count_cell(&csv, (uint64_t)offset);
            lb_csv_end_row(&csv);
        }
    }
    return lb_csv_close(&csv, error);
}

bool lb_write_facts(const char *folder, const lb_facts *facts, lb_error *error) {
    lb_csv_writer csv;
    if (!lb_csv_create(&csv, folder, "run.csv", "key,value", error))
        return false;
    lb_csv_text(&csv, "format_version");
    lb_count_cell(&csv, LB_REPORT_FORMAT);
    lb_csv_end_row(&csv);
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
        lb_csv_end_row(&csv);
    }
    return lb_csv_close(&csv, error);
}

static bool write_row(lb_csv_writer *files, lb_result *result, lb_error *error) {
    bool ok = lb_result_open(result, error);
    for (size_t t = 0; ok && t < LB_COUNT(tables); t++)
        ok = tables[t].write(&files[t], result, error);
    return ok && lb_result_close(result, error);
}

bool lb_write_tables(const char *folder, lb_results *results, lb_error *error) {
    lb_csv_writer files[LB_COUNT(tables)];
    lb_error later;
    size_t open = 0;
    while (open < LB_COUNT(tables) &&
           lb_csv_create(&files[open], folder, tables[open].name, tables[open].header, error))
        open++;
    bool ok = open == LB_COUNT(tables);
    for (size_t i = 0; ok && i < results->count; i++)
        ok = write_row(files, &results->item[i], error);
    for (size_t t = 0; t < open; t++)
        ok = lb_csv_close(&files[t], ok ? error : &later) && ok;
    return ok && write_layouts(folder, results, error);
}

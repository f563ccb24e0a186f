#include "engine/results/result.h"

#include <stdlib.h>

#include "engine/plan/terms.h"

const char *const lb_verdict_names[] = {"pass",    "known", "skip",  "fixed", "fail",
                                        "timeout", "crash", "error", NULL};

/* Null if memory runs out. */
static const lb_case *case_of(lb_arena *arena, const lb_case *c, int output) {
    if (c->op->outputs == 1)
        return c;
    lb_case *its = lb_arena_alloc(arena, 1, sizeof *its);
    if (!its)
        return NULL;
    *its = lb_case_for(c, output);
    return (its->name = lb_arena_print(arena, "%s", lb_case_name(c, output).text)) ? its : NULL;
}

bool lb_results_make(lb_results *results, const lb_plan *plan, lb_error *error) {
    size_t rows = 0;
    for (size_t i = 0; i < plan->count; i++)
        rows += plan->cases[i]->row_count;
    *results = (lb_results){.item = calloc(rows + 1, sizeof *results->item)};
    for (size_t i = 0; results->item && i < plan->count; i++) {
        const lb_case *c = plan->cases[i], *its = NULL;
        for (const lb_row *row = c->rows; row < c->rows + c->row_count; row++) {
            if ((!its || its->params.output != row->output) &&
                !(its = case_of(&results->arena, c, row->output)))
                return lb_out_of_memory(error);
            results->item[results->count++] = (lb_result){.c = its, .row = row};
        }
    }
    return results->item || lb_out_of_memory(error);
}

void lb_result_free(lb_result *result) {
    free(result->tally);
    free(result->packed);
    free(result->judged);
    free(result->evidence);
    if (result->note && *result->note)
        free(result->note);
}

void lb_results_free(lb_results *results) {
    for (size_t i = 0; i < results->count; i++)
        lb_result_free(&results->item[i]);
    free(results->item);
    lb_arena_free(&results->arena);
    *results = (lb_results){0};
}

bool lb_result_open(lb_result *result, lb_error *error) {
    if (result->tally)
        return true;
    size_t bytes = lb_judged_bytes(result->c);
    bool needs_bits = !result->judged && bytes > sizeof result->few_judged;
    if ((needs_bits && !(result->judged = calloc(bytes, 1))) || !(result->tally = lb_tally_new()))
        return lb_out_of_memory(error);
    if (result->packed) {
        lb_tally_unpack(result->packed, result->tally);
        free(result->packed);
        result->packed = NULL;
        return true;
    }
    if (result->row->skip)
        lb_tally_stop(result->tally, result->row->errs ? LB_ERRED : LB_SKIPPED, 0,
                      result->row->skip);
    return true;
}

bool lb_result_close(lb_result *result, lb_error *error) {
    if (result->tally && !(result->packed = lb_tally_pack(result->tally)))
        return lb_out_of_memory(error);
    free(result->tally);
    result->tally = NULL;
    return true;
}

bool lb_result_needs(const lb_result *result, uint64_t chunk) {
    const lb_tally *tally = result->tally;
    return !lb_result_has(result, chunk) &&
           (!tally || tally->stop == LB_RUNNING ||
            chunk < lb_chunk_at(result->c, tally->stopped.position));
}

void lb_result_add(lb_result *result, uint64_t chunk, const lb_tally *tally) {
    lb_tally_merge(result->tally, result->c->params.in[0], tally);
    lb_judged_bits(result)[chunk / 8] |= (uint8_t)(1 << chunk % 8);
    result->unsaved = true;
}

bool lb_result_add_evidence(lb_result *result, const lb_evidence *evidence, lb_error *error) {
    result->call_unsaved |= lb_brings_call(result->evidence, evidence);
    return lb_evidence_merge(&result->evidence, evidence) || lb_out_of_memory(error);
}

void lb_result_count_ranges(lb_result *result) {
    if (!result->tally->ranges.count || result->c->search_calls || result->c->op->inputs > 1 ||
        result->tally->stop != LB_RUNNING)
        return;
    lb_ranges_count(&result->tally->ranges, result->c->input[0].gen, result->c->count);
    result->unsaved = true;
}

const lb_sample *lb_result_largest(const lb_result *result) {
    const lb_sample *worst = NULL;
    for (size_t i = 0; i < result->tally->stretch_count; i++) {
        const lb_stretch *stretch = &result->tally->stretches[i];
        if (stretch->has_worst && (!worst || lb_sample_outranks(&stretch->worst, worst)))
            worst = &stretch->worst;
    }
    const lb_region_tally *only = result->tally->region; /* of a row that has no profile */
    return !worst && only->has_worst ? &only->worst : worst;
}

const lb_sample *lb_result_worst(const lb_result *result) {
    const lb_sample *worst = lb_result_largest(result);
    const lb_tally *tally = result->tally;
    const lb_sample_list *specials = tally->specials.count ? &tally->specials : &tally->zeros;
    return specials->count && (!worst || worst->error == 0) ? specials->item : worst;
}

const lb_misfit *lb_result_misfit(const lb_result *result) {
    const lb_misfit *misfit = &result->tally->repeats.misfit;
    bool lenient = result->tally->count.failed || lb_needs_fair_sample(&result->row->terms);
    return *misfit->call && (misfit->is_stark || !lenient) ? misfit : NULL;
}

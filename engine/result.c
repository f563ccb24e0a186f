#include "engine/result.h"

#include <stdlib.h>

#include "engine/show.h"

const char *const lb_verdict_names[] = {"pass",    "known", "skip",  "fixed", "fail",
                                        "timeout", "crash", "error", NULL};

bool lb_results_make(lb_results *results, const lb_plan *plan, lb_error *error) {
    size_t rows = 0;
    for (size_t i = 0; i < plan->count; i++)
        rows += plan->cases[i]->row_count;
    *results = (lb_results){calloc(rows + 1, sizeof *results->item), 0};
    for (size_t i = 0; results->item && i < plan->count; i++)
        for (size_t k = 0; k < plan->cases[i]->row_count; k++)
            results->item[results->count++] =
                (lb_result){.c = plan->cases[i], .row = &plan->cases[i]->rows[k]};
    return results->item || lb_out_of_memory(error);
}

void lb_result_free(lb_result *result) {
    free(result->tally);
    free(result->judged);
    free(result->note);
}

void lb_results_free(lb_results *results) {
    for (size_t i = 0; i < results->count; i++)
        lb_result_free(&results->item[i]);
    free(results->item);
    *results = (lb_results){0};
}

bool lb_result_open(lb_result *result, lb_error *error) {
    bool fresh = !result->tally;
    lb_tally *tally = realloc(result->tally, lb_tally_bytes(LB_MAX_REGIONS));
    if (!tally)
        return lb_out_of_memory(error);
    result->tally = tally;
    if (!fresh)
        return true;
    lb_tally_clear(tally);
    if (result->row->skip)
        lb_tally_stop(tally, LB_SKIPPED, 0, result->row->skip);
    result->judged = calloc(lb_judged_bytes(result->c), 1);
    return result->judged || lb_out_of_memory(error);
}

void lb_result_shrink(lb_result *result) {
    lb_tally *smaller = realloc(result->tally, lb_tally_bytes(result->tally->region_count));
    result->tally = smaller ? smaller : result->tally;
}

bool lb_result_needs(const lb_result *result, uint64_t chunk) {
    const lb_tally *tally = result->tally;
    return !lb_result_has(result, chunk) &&
           (!tally || tally->stop == LB_RUNNING ||
            chunk < tally->stopped.position / lb_chunk_size(result->c));
}

void lb_result_add(lb_result *result, uint64_t chunk, const lb_tally *tally) {
    lb_tally_merge(result->tally, tally);
    result->judged[chunk / 8] |= (uint8_t)(1 << chunk % 8);
    result->unsaved = true;
}

const lb_sample *lb_result_largest(const lb_result *result) {
    const lb_sample *worst = NULL;
    for (size_t i = 0; i < result->tally->region_count; i++) {
        const lb_region *region = &result->tally->regions[i];
        if (region->has_worst && (!worst || lb_sample_outranks(&region->worst, worst)))
            worst = &region->worst;
    }
    return worst;
}

const lb_sample *lb_result_worst(const lb_result *result) {
    const lb_sample *worst = lb_result_largest(result);
    if (result->tally->specials.count && (!worst || worst->error == 0))
        return &result->tally->specials.item[0];
    return worst;
}

const lb_sample *lb_result_guilty(const lb_result *result) {
    const lb_tally *tally = result->tally;
    if (tally->specials.count)
        return &tally->specials.item[0];
    const lb_sample *worst = lb_result_largest(result);
    if (tally->over && worst && worst->misrounded)
        return worst;
    return tally->failures.count ? &tally->failures.item[0] : NULL;
}

/* Says how the values fall short of the row's terms; nothing if they do not. */
static void describe_values(const lb_result *result, char *text, size_t size) {
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    lb_count_text inputs = lb_format_count(tally->inputs);
    /* The share is a decimal that a double only approximates. */
    long double may_miss = terms->tolerance.share * (1 + 0x1p-52L) * (long double)tally->inputs;
    if (tally->over && terms->has_max_ulp)
        lb_append(text, size, "%s of %s over the budget of %.15g ULP; the worst is %s",
                  lb_format_count(tally->over).text, inputs.text, terms->max_ulp,
                  lb_format_ulps(lb_result_largest(result)->error).text);
    else if (tally->over)
        lb_append(text, size, "%s of %s misrounded", lb_format_count(tally->misrounded).text,
                  inputs.text);
    else if ((long double)tally->missed > may_miss)
        lb_append(text, size, "%s of %s outside the tolerance", lb_format_count(tally->missed).text,
                  inputs.text);
    if (tally->special)
        lb_append(text, size, "%s%s special, the first at input %s", *text ? "; " : "",
                  lb_format_count(tally->special).text,
                  lb_format_sample(result->c, &tally->specials.item[0]).bits.text);
}

static lb_verdict decide(const lb_result *result, lb_error *note) {
    static const lb_verdict for_stop[] = {[LB_SKIPPED] = LB_SKIP,
                                          [LB_GAVE_UP] = LB_FAIL,
                                          [LB_CRASHED] = LB_CRASH,
                                          [LB_TIMED_OUT] = LB_TIMEOUT,
                                          [LB_ERRED] = LB_ERROR};
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    if (tally->stop != LB_RUNNING) {
        lb_error_set(note, "%s%s", tally->stop == LB_GAVE_UP ? "gave up partway: " : "",
                     tally->stopped.text);
        return for_stop[tally->stop];
    }
    char wrong[400] = "";
    describe_values(result, wrong, sizeof wrong);
    if (tally->broken.text[0]) {
        lb_error_set(note, LB_BROKEN_CALL "%s%s%s", tally->broken.text, *wrong ? "; " : "", wrong);
        return LB_FAIL;
    }
    if (tally->refusal != LB_OK && !terms->known) {
        lb_error_set(note,
                     "no value was judged: the call had to be refused, and was. If that is "
                     "the point, add status = \"%s\"",
                     lb_status_names[tally->refusal]);
        return LB_PASS;
    }
    if (!terms->known) {
        lb_error_set(note, "%s", wrong);
        return *wrong ? LB_FAIL : LB_PASS;
    }
    if (!*wrong) {
        lb_error_set(note, "nothing fails, so remove `known`: %s", terms->known);
        return LB_FIXED;
    }
    if (terms->has_known_count && terms->known_count != tally->misrounded) {
        lb_error_set(note, "%s misrounded, but known_count is %s: %s",
                     lb_format_count(tally->misrounded).text,
                     lb_format_count(terms->known_count).text, terms->known);
        return LB_FAIL;
    }
    lb_error_set(note, "%s", terms->known);
    return LB_KNOWN;
}

bool lb_result_conclude(lb_result *result, lb_error *error) {
    lb_tally *tally = result->tally;
    lb_error note;
    result->verdict = decide(result, &note);
    result->note = strdup(note.message);
    if (tally->stop != LB_RUNNING)
        *tally = (lb_tally){.stop = tally->stop, .seconds = tally->seconds};
    lb_result_shrink(result);
    return result->note || lb_out_of_memory(error);
}

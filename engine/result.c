#include "engine/result.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/judge.h"

const char *const lb_verdict_names[] = {"pass",    "known", "skip",  "fixed", "fail",
                                        "timeout", "crash", "error", NULL};

void lb_results_free(lb_results *results) {
    for (size_t i = 0; i < results->count; i++) {
        free(results->item[i].tally);
        free(results->item[i].note);
    }
    free(results->item);
    *results = (lb_results){0};
}

lb_count_text lb_format_count(uint64_t count) {
    lb_count_text out = {""};
    uint64_t group = 1;
    while (count / group >= 1000)
        group *= 1000;
    for (; group; group /= 1000)
        lb_append(out.text, sizeof out.text, *out.text ? ",%03u" : "%u",
                  (unsigned)(count / group % 1000));
    return out;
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

lb_sample_text lb_format_sample(const lb_case *c, const lb_sample *sample) {
    lb_type in = lb_judged_type(c, c->params.type), out = lb_judged_type(c, c->params.to);
    lb_sample_text text = {.got = lb_format_result(out, sample->got),
                           .want = lb_format_result(out, sample->want),
                           .got_value = lb_format_decimal(out, sample->got),
                           .want_value = lb_format_decimal(out, sample->want)};
    for (int i = 0; i < c->op->inputs; i++) {
        const char *gap = i ? " " : "";
        lb_append(text.bits, sizeof text.bits, "%s%s", gap, lb_format_bits(in, sample->in[i]).text);
        lb_append(text.values, sizeof text.values, "%s%s", gap,
                  lb_format_decimal(in, sample->in[i]).text);
    }
    return text;
}

/* Says how the values fall short of the row's terms; nothing if they do not. */
static void describe_values(const lb_result *result, char *text, size_t size) {
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    lb_count_text inputs = lb_format_count(tally->inputs);
    /* The share is a decimal that a double only approximates. */
    long double may_miss = terms->tolerance.share * (1 + 0x1p-52L) * (long double)tally->inputs;
    if (tally->over && terms->has_max_ulp)
        lb_append(text, size, "%s of %s over the budget of %.9g ULP, by up to %s",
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
                  lb_format_sample(result->c, &tally->specials.item[0]).bits);
}

static lb_verdict decide(const lb_result *result, FILE *note) {
    static const lb_verdict for_stop[] = {[LB_SKIPPED] = LB_SKIP,
                                          [LB_CRASHED] = LB_CRASH,
                                          [LB_TIMED_OUT] = LB_TIMEOUT,
                                          [LB_ERRED] = LB_ERROR};
    const lb_tally *tally = result->tally;
    const lb_terms *terms = &result->row->terms;
    if (tally->stop != LB_RUNNING) {
        /* A kernel may not disown a case that it has begun: it might have failed it. */
        bool midway = tally->stop == LB_SKIPPED && tally->stopped.position > 0;
        fprintf(note, "%s%s", midway ? "gave up partway: " : "", tally->stopped.text);
        return midway ? LB_FAIL : for_stop[tally->stop];
    }
    char wrong[400] = "";
    describe_values(result, wrong, sizeof wrong);
    if (tally->broken.text[0]) {
        fprintf(note, "broken call: %s%s%s", tally->broken.text, *wrong ? "; " : "", wrong);
        return LB_FAIL;
    }
    if (!terms->known) {
        fputs(wrong, note);
        return *wrong ? LB_FAIL : LB_PASS;
    }
    if (!*wrong) {
        fprintf(note, "nothing fails, so remove `known`: %s", terms->known);
        return LB_FIXED;
    }
    if (terms->has_known_count && terms->known_count != tally->misrounded) {
        fprintf(note, "%s misrounded, but known_count is %s: %s",
                lb_format_count(tally->misrounded).text, lb_format_count(terms->known_count).text,
                terms->known);
        return LB_FAIL;
    }
    fputs(terms->known, note);
    return LB_KNOWN;
}

/* Closes a stream from open_memstream; null if any write to it failed. */
static char *finish_text(FILE *stream, char **text) {
    bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return *text;
    free(*text);
    return NULL;
}

bool lb_result_conclude(lb_result *result, lb_error *error) {
    lb_tally *tally = result->tally;
    char *text = NULL;
    size_t length;
    FILE *note = open_memstream(&text, &length);
    if (!note)
        return lb_out_of_memory(error);
    result->verdict = decide(result, note);
    result->note = finish_text(note, &text);
    if (tally->stop != LB_RUNNING)
        *tally = (lb_tally){.stop = tally->stop, .seconds = tally->seconds};
    lb_tally *smaller = realloc(tally, lb_tally_bytes(tally->region_count));
    result->tally = smaller ? smaller : tally;
    return result->note || lb_out_of_memory(error);
}

static void print_shell_word(FILE *out, const char *word) {
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";
    bool plain = *word && !word[strspn(word, safe)];
    fputs(plain ? "" : "'", out);
    for (; *word; word++)
        fprintf(out, *word == '\'' ? "'\\''" : "%c", *word);
    fputs(plain ? "" : "'", out);
}

static void print_kernel_flags(FILE *out, const lb_kernel *kernel) {
    if (kernel->kind == LB_BUILT_IN)
        return;
    fputs(kernel->kind == LB_PLUGIN ? " --kernel plugin:" : " --lib ", out);
    print_shell_word(out, kernel->library);
    if (kernel->name) {
        fputs(kernel->kind == LB_PLUGIN ? ":" : " --symbol ", out);
        print_shell_word(out, kernel->name);
    }
}

char *lb_replay_command(const lb_result *result, const lb_sample *sample) {
    const lb_case *c = result->c;
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fprintf(out, "lastbit explain %s --type %s%s", c->op->name, lb_types[c->params.type].name,
            lb_format_flags(c->op, &c->params).text);
    if (c->op->fields & LB_LAYOUT_FIELDS) {
        fprintf(out, " --shape %s --position %" PRIu64, lb_format_shape(&c->input[0].shape).text,
                sample->position);
    } else {
        print_kernel_flags(out, &result->row->kernel);
        fprintf(out, " %s", lb_format_sample(c, sample).bits);
    }
    return finish_text(out, &text);
}

bool lb_sample_is_tie(const lb_case *c, const lb_sample *sample) {
    const lb_reference *reference = lb_op_reference(c->op, c->params.type);
    lb_oracle *oracle = reference ? lb_oracle_new(reference, &c->params) : NULL;
    lb_explanation parts[2];
    lb_error ignored;
    bool tie = oracle && lb_oracle_explain(oracle, sample->in, parts, &ignored) && parts[0].tie;
    lb_oracle_free(oracle);
    return tie;
}

lb_tiling lb_layout_example(lb_pattern pattern) {
    lb_params params = {
        .type = LB_U8, .pattern = pattern, .c0 = pattern < LB_NN ? LB_EXAMPLE_C0 : 0};
    lb_tiling tiling;
    lb_error ignored; /* every pattern takes this matrix */
    lb_tiling_make(&params, &(lb_shape){2, {LB_EXAMPLE_ROWS, LB_EXAMPLE_COLS}}, &tiling, &ignored);
    return tiling;
}

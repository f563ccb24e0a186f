#include "engine/results/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/plural.h"
#include "engine/judge/flags.h"
#include "engine/plan/chunks.h"
#include "engine/plan/reach.h"
#include "engine/results/diagnosis.h"
#include "engine/results/show.h"
#include "engine/results/words.h"
#include "io/utf8.h"

typedef struct {
    const lb_result *result;
    const lb_tally *tally;
    const lb_counts *count;
    const lb_terms *terms;
    lb_type to;
    lb_budget budget;
    lb_error note;
} row;

/* `remark` starts the next part of the note, and `say` goes on with it. */
#define say(it, ...) lb_append((it)->note.message, sizeof(it)->note.message, __VA_ARGS__)
#define remark(it, ...) (say(it, "%s", *(it)->note.message ? "; " : ""), say(it, __VA_ARGS__))
#define COUNT(n) lb_format_count(n).text

static bool has_misfit(const row *it) {
    return lb_result_misfit(it->result);
}

static void say_misfit(row *it) {
    const lb_misfit *misfit = &it->tally->repeats.misfit;
    const lb_sample *sample = &misfit->sample;
    remark(it, "broken call: wrong for %s, where a result is ", misfit->call);
    if (sample->special)
        say(it, "%s in place of %s", lb_format_decimal(it->to, sample->got).text,
            lb_format_decimal(it->to, sample->want).text);
    else
        say(it, "%s ULP off", lb_format_ulps(sample->error).text);
    say(it, ": the fault is in the call, and not in the values");
}

static void say_call(row *it, lb_measure_of_calls measure, uint64_t at) {
    if (!it->result->c->calls)
        return;
    lb_turn turn = lb_find_turn(it->result->c->calls, measure, at);
    say(it, ", in %s", lb_describe_turn(&turn).text);
}

static bool is_broken(const row *it) {
    return *it->tally->broken.text;
}

static void say_broken(row *it) {
    remark(it, "broken call: %s", it->tally->broken.text);
    say_call(it, LB_POSITIONS, it->tally->broken.position);
}

static bool has_referee(const row *it) {
    return lb_op_has_referee(it->result->c->op);
}

static bool is_called_wrong(const row *it) {
    return has_referee(it) && it->count->failed;
}

static void say_called_wrong(row *it) {
    const lb_case *c = it->result->c;
    const lb_block_tally *blocks = &it->tally->blocks;
    lb_sample_text shown = lb_format_sample(c, &blocks->failure);
    remark(it, "%s of %s wrong, the first at %s: %s", COUNT(it->count->failed),
           COUNT(it->count->inputs), shown.place, blocks->words);
    if (c->params.output == 0)
        say(it, "; the result is %s, and not %s", shown.got_value.text, shown.want_value.text);
    if (c->params.output == 0 || c->op->scheme != LB_MX_QUANTIZER)
        return;
    int found = 0;
    for (int rule = 0; lb_rule_names[rule] && blocks->refuted >> c->params.rule & 1; rule++)
        if (!(blocks->refuted >> rule & 1))
            say(it, "%s%s", found++ ? " or " : "; the kernel seems to follow the rule ",
                lb_rule_names[rule]);
    if (!found)
        remark(it,
               blocks->refuted >> c->params.rule & 1
                   ? "the kernel follows neither %s nor any other rule"
                   : "in its other blocks, the kernel follows the rule %s",
               lb_rule_names[c->params.rule]);
}

static bool leaves_band(const row *it) {
    return it->budget.by_band && it->count->failed && !has_referee(it);
}

static void say_band(row *it) {
    const lb_band_tally *band = &it->tally->band;
    lb_sample_text shown = lb_format_sample(it->result->c, &band->failure);
    remark(it, "%s of %s outside the band, the first at %s", COUNT(it->count->failed),
           COUNT(it->count->inputs), shown.place);
    remark(it, "its band is %s, the exact value is ",
           lb_format_band(it->result->c, band->ends, band->failure.want).text);
    if (lb_types[it->to].kind == LB_FLOAT && isfinite(band->exact))
        say(it, "%.*Lg", it->to == LB_F64 ? 17 : 10, band->exact);
    else
        say(it, "%s", shown.want_value.text);
    say(it, ", and the result is %s", shown.got_value.text);
}

/* Under the vendor's method or the band, specials are their business. */
static bool has_specials(const row *it) {
    return it->count->special && !it->budget.by_method && !it->budget.by_band && !has_referee(it);
}

static void say_first(row *it, const lb_sample_list *list) {
    lb_sample_text first = lb_format_sample(it->result->c, list->item);
    say(it, ", the first at %s%s", *first.bits.text ? "input " : first.place, first.bits.text);
}

static void say_specials(row *it) {
    uint64_t zeros = it->count->zero_sign, others = it->count->special - zeros;
    if (others) {
        remark(it, "%s special", COUNT(others));
        say_first(it, &it->tally->specials);
    }
    if (zeros) {
        remark(it, "%s zero%s of the wrong sign", COUNT(zeros), lb_plural(zeros));
        say_first(it, &it->tally->zeros);
    }
}

static bool breaks_regions(const row *it) {
    return it->budget.has_regions && (it->count->over || has_specials(it));
}

static void say_regions(row *it) {
    const lb_spec *spec = &it->budget.spec;
    for (int i = 0; i < it->budget.count; i++) {
        const lb_counts *region = &it->tally->region[i].count;
        const char *where = it->budget.region[i].where;
        char bounds[200] = "";
        if (!region->failed)
            continue;
        if (i < spec->count) {
            remark(it, "region %d (%s)", i + 1, where ? where : i ? "the rest" : "every input");
            lb_describe_region(&spec->region[i], bounds, sizeof bounds);
        } else {
            remark(it, "in no region");
        }
        say(it, ": %s of %s fail, where %s%s", COUNT(region->failed), COUNT(region->inputs),
            *bounds ? "the bound is " : "results must be right", bounds);
    }
}

static bool is_over(const row *it) {
    return !it->budget.has_regions && !it->budget.by_band && it->count->over && !has_referee(it);
}

static void say_over(row *it) {
    const lb_terms *terms = it->terms;
    if (!it->budget.spec.count) {
        remark(it, "%s of %s misrounded", COUNT(it->count->misrounded), COUNT(it->count->inputs));
        return;
    }
    lb_ulps_text worst = lb_format_ulps(lb_result_largest(it->result)->error);
    lb_field_text bounds = lb_result_terms(it->result);
    bool by_a_hair =
        terms->has_max_ulp && !it->count->wrong_side && strtod(worst.text, NULL) <= terms->max_ulp;
    remark(it, "%s of %s over the budget of %s%s; the worst is %s%s%s over %s",
           COUNT(it->count->over), COUNT(it->count->inputs), bounds.text,
           terms->has_max_ulp && !strchr(bounds.text, ' ') ? " ULP" : "",
           by_a_hair ? "a hair above " : "", worst.text, terms->has_max_ulp ? "" : " ULP",
           lb_result_cover(it->result).text);
}

static bool misses_share(const row *it) {
    return it->count->missed > lb_share_allows(&it->budget, it->count->measured);
}

static void say_missed(row *it) {
    remark(it, "%s of %s outside the tolerance", COUNT(it->count->missed),
           COUNT(it->count->measured));
}

static bool breaks_method(const row *it) {
    return it->budget.by_method && lb_method_fault_of(&it->budget, it->to, &it->tally->method,
                                                      it->count->inputs) != LB_METHOD_HOLDS;
}

static void say_method(row *it) {
    remark(it, "%s", "");
    lb_method_describe(&it->budget, it->to, &it->tally->method, it->count->inputs, it->note.message,
                       sizeof it->note.message);
}

static bool has_wrong_flags(const row *it) {
    return it->tally->flagged;
}

static void say_flags(row *it) {
    remark(it, "%s with wrong flags, the first at input %s, where ", COUNT(it->tally->flagged),
           lb_format_case_inputs(it->result->c, it->tally->first_flagged.in).text);
    lb_describe_flags(&it->tally->first_flagged, it->note.message, sizeof it->note.message);
}

/* Each way in which a row can fail, in the order of the note. */
static const struct {
    bool (*holds)(const row *it);
    void (*describe)(row *it);
    bool may_be_known;
} reasons[] = {{has_misfit, say_misfit, false},     {is_broken, say_broken, false},
               {breaks_regions, say_regions, true}, {is_over, say_over, true},
               {misses_share, say_missed, true},    {breaks_method, say_method, true},
               {has_specials, say_specials, true},  {has_wrong_flags, say_flags, true},
               {leaves_band, say_band, true},       {is_called_wrong, say_called_wrong, true}};

/* Whether it judged no value and no pinned status. If so, the note says why. A result that a
 * standard names, such as a flushed zero, was judged by that standard. */
static bool judged_nothing(row *it) {
    uint64_t unjudged = it->terms->has_standard ? it->count->free : it->count->allowed;
    if (it->tally->refusal != LB_OK)
        remark(it,
               "no value was judged: the call had to be refused, and was. If that is the point, "
               "add status = \"%s\"",
               lb_status_names[it->tally->refusal]);
    else if (it->count->inputs && unjudged == it->count->inputs)
        remark(it, "no value was judged: every result was allowed");
    else if (!it->count->inputs && !it->terms->has_status)
        remark(it, "no value was judged: the inputs are empty. If that is the point, add status = "
                   "\"ok\"");
    else
        return false;
    return true;
}

/* Whether the wrong values differ from what the row pins of them. If so, the note says how. */
static bool surprises(row *it) {
    const lb_terms *terms = it->terms;
    const lb_sample *largest = lb_result_largest(it->result);
    bool specials_fail = it->budget.by_method ? it->tally->method.unmatched : it->count->special;
    if (terms->has_known_count && (uint64_t)terms->known_count != it->count->misrounded)
        remark(it, "%s misrounded, but known_count is %s", COUNT(it->count->misrounded),
               COUNT((uint64_t)terms->known_count));
    else if (terms->has_known_special && (uint64_t)terms->known_special != it->count->special)
        remark(it, "%s special, but known_special is %s", COUNT(it->count->special),
               COUNT((uint64_t)terms->known_special));
    else if (!terms->has_known_special && specials_fail && it->count->special)
        remark(it, "%s special, which only known_special excuses", COUNT(it->count->special));
    else if (terms->has_known_max_ulp && largest && largest->misrounded &&
             largest->error > lb_ulps_within(terms->known_max_ulp))
        remark(it, "max %s ULP, but known_max_ulp is %.15g", lb_format_ulps(largest->error).text,
               terms->known_max_ulp);
    else
        return false;
    return true;
}

static void offer_pins(row *it) {
    const lb_sample *largest = lb_result_largest(it->result);
    remark(it, "to pin it: ");
    if (it->count->misrounded)
        say(it, "known_count = %" PRIu64 ", ", it->count->misrounded);
    say(it, "known_special = %" PRIu64 ", known_max_ulp = %s", it->count->special,
        lb_format_ulps(largest ? largest->error : 0).text);
}

static lb_verdict decide_known(row *it) {
    const lb_terms *terms = it->terms;
    bool surprised = surprises(it);
    say(it, "%s%s", surprised ? ": " : "", terms->known);
    if (!terms->has_known_special &&
        (it->count->special || !(terms->has_known_count || terms->has_known_max_ulp)))
        offer_pins(it);
    return surprised ? LB_FAIL : LB_KNOWN;
}

/* A pass says nothing of a region that no input reached. After a sweep, none can reach it. */
static lb_verdict decide_pass(row *it) {
    for (int i = 0; it->budget.has_regions && i < it->budget.spec.count; i++) {
        if (it->tally->region[i].count.inputs || it->budget.region[i].any)
            continue;
        if (it->result->c->covers_all) {
            lb_error_set(&it->note, LB_UNREACHED,
                         lb_field_print(lb_param_fields, &it->result->c->params).text, i + 1);
            return LB_ERROR;
        }
        if (!it->terms->has_standard || !it->budget.region[i].where || it->budget.region[i].count)
            remark(it, "region %d had no input", i + 1);
    }
    return LB_PASS;
}

static void remark_with(row *it, lb_clause clause) {
    if (*clause.text)
        remark(it, "%s", clause.text);
}

/* The note has named the smallest failing call last, if the row has only left its band. */
static void diagnose(row *it, bool only_leaves_band) {
    const lb_case *c = it->result->c;
    const lb_evidence *evidence = it->result->evidence;
    const lb_map *maps[LB_MAPS];
    lb_clause last = {""};
    size_t count = lb_evidence_maps(evidence, maps);
    for (size_t i = 0; i < count; i++) {
        lb_clause words = lb_describe_map(maps[i]);
        if (!*words.text || strcmp(words.text, last.text) == 0)
            continue;
        last = words;
        lb_turn turn =
            c->calls ? lb_find_turn(c->calls, c->params.output, maps[i]->call) : (lb_turn){0};
        if (c->calls)
            remark(it, "in %s, %s",
                   i || !only_leaves_band ? lb_describe_turn(&turn).text : "that call", words.text);
        else
            remark_with(it, words);
    }
    if (c->calls && count)
        remark_with(it, lb_describe_failing_calls(c, evidence));
    if (only_leaves_band)
        remark_with(it, lb_describe_models(it->result));
    if (!evidence->file_bytes)
        remark(it, "the call is past the limit of %d MiB, so it was not kept", LB_MOST_KEPT_MIB);
}

static lb_verdict decide(row *it) {
    unsigned found = 0;
    bool may_be_known = it->terms->has_known;
    for (size_t i = 0; i < LB_COUNT(reasons); i++) {
        found |= (unsigned)reasons[i].holds(it) << i;
        may_be_known &= !(found >> i & 1) || reasons[i].may_be_known;
    }
    if (found && may_be_known)
        return decide_known(it);
    for (size_t i = 0; i < LB_COUNT(reasons); i++)
        if (found >> i & 1)
            reasons[i].describe(it);
    if (found && it->result->evidence)
        diagnose(it, leaves_band(it) && !(found & (found - 1)));
    if (found)
        return LB_FAIL;
    if (judged_nothing(it))
        return LB_SKIP;
    if (!it->terms->has_known)
        return decide_pass(it);
    remark(it, "nothing fails, so remove `known`: %s", it->terms->known);
    return LB_FIXED;
}

static void remark_on_repeats(row *it) {
    const lb_repeat_tally *repeats = &it->tally->repeats;
    bool can = lb_can_repeat(it->result->c, it->result->row);
    if (it->terms->has_repeats && can != it->terms->repeats)
        remark(it, "%s",
               can ? "repeats are off, so a wrong tail or shape could pass"
                   : "repeats were asked for, but this kind of case or kernel gets none");
    if (repeats->others && !has_misfit(it)) {
        remark(it, "%s result%s in repeats had other bits that pass", COUNT(repeats->others),
               lb_plural(repeats->others));
        if (repeats->worst_other > 0)
            say(it, ", at worst %s ULP", lb_format_ulps(repeats->worst_other).text);
    }
    if (*repeats->declined)
        remark(it, "it declined %s (%s)", repeats->declined, repeats->reason);
}

/* What a verdict does not tell. */
static void add_remarks(row *it) {
    const lb_terms *terms = it->terms;
    uint64_t forgiven = lb_forgiven_count(it->result),
             among = it->budget.by_method ? it->count->inputs : it->count->measured;
    lb_contract idle = terms->has_standard ? 0 : terms->contract & ~it->budget.clauses;
    const lb_sample_list *first = &it->tally->failures;
    if (it->result->c->calls && !it->budget.by_band && !has_referee(it) && first->count &&
        !forgiven)
        remark(it, "the first that fails is at %s",
               lb_format_sample(it->result->c, first->item).place);
    if (forgiven)
        remark(it, "%s of %s outside the tolerance, where its share allows %s", COUNT(forgiven),
               COUNT(among), COUNT(lb_share_allows(&it->budget, among)));
    if (it->count->wrong_side && (it->budget.spec.count || !it->budget.has_bounds))
        remark(it, "%s on the wrong side of the exact value", COUNT(it->count->wrong_side));
    if (it->count->wrong_side && it->count->over && terms->has_max_ulp)
        say(it, ", where %s fails",
            terms->max_ulp < 1 ? "under a budget below 1 any result" : "a zero");
    if (it->count->inputs && it->count->allowed == it->count->inputs &&
        it->result->verdict == LB_PASS)
        remark(it, "each result is one that %s allows", terms->standard);
    if (it->tally->band.wide)
        remark(it, "%s of %s allowed, in a band so wide that it says little",
               COUNT(it->tally->band.wide), COUNT(it->count->inputs));
    if (idle)
        remark(it, "%s can excuse nothing here", lb_format_contract(idle).text);
    if (terms->remark && *terms->remark)
        remark(it, "%s", terms->remark);
}

bool lb_result_conclude(lb_result *result, lb_error *error) {
    static const lb_verdict for_stop[] = {
        [LB_SKIPPED] = LB_SKIP, [LB_GAVE_UP] = LB_FAIL,      [LB_CRASHED] = LB_CRASH,
        [LB_KILLED] = LB_CRASH, [LB_TIMED_OUT] = LB_TIMEOUT, [LB_ERRED] = LB_ERROR};
    lb_tally *tally = result->tally;
    const lb_case *c = result->c;
    row it = {result, tally, &tally->count, &result->row->terms, .to = c->params.to};
    if (tally->stop != LB_RUNNING) {
        result->verdict = for_stop[tally->stop];
        say(&it, "%s%s", tally->stop == LB_GAVE_UP ? "gave up partway: " : "", tally->stopped.text);
        if (!result->row->skip)
            say_call(&it, LB_POSITIONS, tally->stopped.position);
        *tally = (lb_tally){.stop = tally->stop, .seconds = tally->seconds};
    } else if (lb_budget_of(it.terms, c->op, &c->params, &it.budget, error)) {
        result->verdict = decide(&it);
        add_remarks(&it);
        remark_on_repeats(&it);
    } else {
        return false;
    }
    lb_mend_utf8(it.note.message);
    result->note =
        *it.note.message ? strdup(it.note.message) : (char *)""; /* most rows have none */
    return result->note || lb_out_of_memory(error);
}

bool lb_would_pass(const lb_result *result, const lb_stand_in_tally *stand_in) {
    const lb_counts *count = &stand_in->count;
    if (result->verdict != LB_PASS || !count->inputs ||
        count->inputs != result->tally->count.inputs)
        return false;
    lb_tally tally = {.count = *count, .method = stand_in->method};
    lb_result its = {result->c, result->row, .tally = &tally};
    row it = {&its, &tally, count, &result->row->terms, .to = result->c->params.to};
    bool passes = lb_budget_of(it.terms, its.c->op, &its.c->params, &it.budget, &it.note);
    for (size_t i = 0; passes && i < LB_COUNT(reasons); i++)
        passes = !reasons[i].holds(&it);
    return passes && !judged_nothing(&it);
}

static bool keeps_terms(const lb_result *result) {
    return result->verdict == LB_PASS || result->verdict == LB_FIXED;
}

uint64_t lb_failed_count(const lb_result *result, const lb_counts *counts) {
    return keeps_terms(result) ? 0 : counts->failed;
}

uint64_t lb_forgiven_count(const lb_result *result) {
    return keeps_terms(result) ? result->tally->count.failed : 0;
}

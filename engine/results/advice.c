#include "engine/results/advice.h"

#include "core/plural.h"
#include "engine/results/verdict.h"
#include "ref/formulas/syntax.h"

#define COUNT(n) lb_format_count(n).text

lb_offers lb_offers_for(const lb_result *result, const lb_budget *budget) {
    lb_offers it;
    it.count = lb_offer_clauses(budget->clauses, result->c->op, &result->c->params,
                                result->row->terms.flags, it.clause, LB_MOST_OFFERS);
    return it;
}

bool lb_is_reviewed(const lb_tally *tally) {
    return !tally->review.is_lost &&
           tally->review.seen == tally->count.failed + tally->count.special;
}

bool lb_is_excused(const lb_excusable *kind, uint32_t chosen) {
    for (uint32_t left = chosen; left; left &= left - 1)
        if (kind->by.with[__builtin_ctz(left)] & chosen)
            return true;
    return false;
}

lb_contract lb_clauses_among(const lb_offers *offers, uint32_t chosen) {
    lb_contract clauses = 0;
    for (; chosen; chosen &= chosen - 1)
        clauses |= offers->clause[__builtin_ctz(chosen)];
    return clauses;
}

lb_contract_text lb_list_clauses(lb_contract contract, const char *gap) {
    const lb_contract both = LB_FLUSH_INPUTS | LB_FLUSH_OUTPUTS;
    lb_contract_text out = {""};
    if ((contract & both) == both) {
        LB_SAY(&out, "flush=both");
        contract &= ~both;
    }
    for (; contract; contract &= contract - 1)
        LB_SAY(&out, "%s%s", *out.text ? gap : "", lb_format_contract(contract & -contract).text);
    return out;
}

/* What a run with some more clauses would find. */
typedef struct {
    uint32_t chosen;
    uint64_t excused, special;
    lb_peak worst;
    bool frees;
} prospect;

static prospect prospect_of(const lb_tally *tally, lb_peak rest, uint32_t chosen) {
    prospect it = {chosen, .special = tally->count.special, .worst = rest};
    const lb_review_tally *review = &tally->review;
    for (const lb_excusable *kind = review->kind; kind < review->kind + review->count; kind++) {
        bool is_excused = lb_is_excused(kind, chosen);
        it.excused += is_excused * kind->failed;
        it.special -= is_excused * kind->special;
        it.frees |= kind->by.free & chosen;
        if (!is_excused)
            lb_offer_peak(&it.worst, &kind->worst);
    }
    return it;
}

static bool is_better(const prospect *a, const prospect *b) {
    return a->excused != b->excused ? a->excused > b->excused : a->frees < b->frees;
}

/* Whether it excuses over a share of the failures more, or the worst of what was left. */
static bool is_worth_saying(const prospect *it, const prospect *without, uint64_t share) {
    return it->excused > without->excused &&
           (it->excused - without->excused > share || (without->special && !it->special) ||
            2 * lb_ulps_ceiling(it->worst.error) < lb_ulps_ceiling(without->worst.error));
}

static prospect best_prospect(const lb_result *result, const lb_offers *offers) {
    const lb_tally *tally = result->tally;
    lb_peak rest = {0};
    for (size_t i = 0; i < tally->stretch_count; i++)
        lb_offer_peak(&rest, &tally->stretches[i].review.rest);
    const prospect none = prospect_of(tally, rest, 0);
    prospect best[2] = {none, none};
    for (int i = 0; i < offers->count; i++)
        for (int k = i; k < offers->count; k++) {
            prospect it = prospect_of(tally, rest, 1U << i | 1U << k);
            if (is_better(&it, &best[k > i]) &&
                is_worth_saying(&it, &none, tally->count.failed / 2) &&
                lb_clauses_agree(result->row->terms.contract | lb_clauses_among(offers, it.chosen)))
                best[k > i] = it;
        }
    return best[is_worth_saying(&best[1], &best[0], tally->count.failed / 100)];
}

lb_clause lb_describe_excuses(const lb_result *result) {
    const lb_tally *tally = result->tally;
    const lb_case *c = result->c;
    lb_clause out = {""};
    lb_budget budget;
    if (result->verdict != LB_FAIL || !tally->review.count || !lb_is_reviewed(tally) ||
        lb_result_misfit(result) || tally->repeats.cleared ||
        !lb_budget_of(&result->row->terms, c->op, &c->params, &budget, &(lb_error){""}))
        return out;
    lb_offers offers = lb_offers_for(result, &budget);
    prospect it = best_prospect(result, &offers);
    if (!it.chosen)
        return out;
    bool is_rough = tally->review.is_rough && it.excused < tally->count.failed;
    LB_SAY(&out, "%s would excuse %s%s of %s failure%s",
           lb_list_clauses(lb_clauses_among(&offers, it.chosen), " and ").text,
           is_rough ? "at least " : "", COUNT(it.excused), COUNT(tally->count.failed),
           lb_plural(tally->count.failed));
    LB_SAY(&out, "%s", c->search_calls ? " among the inputs that the search kept" : "");
    if (!lb_op_is_elementwise(c->op))
        return out;
    LB_SAY(&out, ", and leave %s%s ULP",
           tally->review.is_rough || it.worst.may_be_excused ? "at most " : "",
           lb_format_ulps(it.worst.error).text);
    if (it.special)
        LB_SAY(&out, " and %s special", COUNT(it.special));
    return out;
}

lb_value_text lb_input_name(const lb_case *c, int input) {
    lb_formula_names names;
    lb_value_text out = {""};
    if (c->params.formula &&
        lb_check_formula(c->params.formula, c->params.inputs, &names, &(lb_error){""}))
        LB_SAY(&out, "%s", names.input[input].text);
    else
        LB_SAY(&out, "%c", 'x' + input);
    return out;
}

lb_phrase lb_list_stand_ins(const lb_result *result) {
    lb_phrase out = {""};
    for (int i = 1; i <= LB_STAND_INS; i++)
        if (lb_would_pass(result, &result->tally->stand_in[i % LB_STAND_INS]))
            LB_SAY(&out, "%s%s", *out.text ? " " : "",
                   i % LB_STAND_INS == LB_ZEROS ? "zeros"
                   : result->c->op->inputs == 1 ? "input"
                                                : lb_input_name(result->c, i - 1).text);
    return out;
}

lb_phrase lb_describe_weakness(const char *stand_ins) {
    lb_phrase out = {""};
    bool are_several = strchr(stand_ins, ' ');
    for (const char *at = stand_ins; *at; at += strspn(at, " ")) {
        int length = (int)strcspn(at, " ");
        LB_SAY(&out, "%s%s%.*s", at == stand_ins ? "a weak case: returning " : ", or ",
               strncmp(at, "input", (size_t)length) == 0 && length > 4 ? "the " : "", length, at);
        at += length;
    }
    LB_SAY(&out, "%s", !*stand_ins ? "" : are_several ? ", would pass too" : " would pass too");
    return out;
}

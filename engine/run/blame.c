#include "engine/run/blame.h"

#include <math.h>

#include "core/plural.h"
#include "engine/plan/terms.h"
#include "engine/run/plain.h"

enum { FAR_MORE = 16, MOST_SUSPECTS = 4 * LB_LISTED };

bool lb_is_same_result(lb_type type, lb_value a, lb_value b) {
    return lb_is_same(lb_part_of(type), a.part[0], b.part[0]) &&
           lb_is_same(lb_part_of(type), a.part[1], b.part[1]);
}

bool lb_assess_result(const lb_judge *judge, const lb_block *block, size_t index, lb_value got,
                      lb_finding *finding, lb_error *error) {
    lb_value stored;
    lb_block one = {.position = block->position + index, .count = 1, .got = &stored};
    lb_store(judge->out_type, &stored, 0, got);
    for (int i = 0; i < judge->inputs; i++)
        one.in[i] = (const char *)block->in[i] + index * lb_types[judge->in_type[i]].size;
    return lb_judge_assess(judge, &one, 0, finding, error);
}

bool lb_usual_error(const lb_judge *judge, const lb_block *plain, long double *usual,
                    lb_error *error) {
    *usual = 1;
    for (size_t i = 0; i < plain->count; i++) {
        lb_finding finding;
        if (!lb_judge_assess(judge, plain, i, &finding, error))
            return false;
        if (finding.measured && !finding.allowed)
            *usual = fmaxl(*usual, finding.distance.error);
    }
    return true;
}

bool lb_is_stark(const lb_terms *terms, const lb_finding *now, const lb_finding *plainly,
                 long double usual_error) {
    return now->sample.fails && !(plainly->sample.special && plainly->sample.fails) &&
           (now->sample.special || now->distance.error > FAR_MORE * usual_error ||
            (terms->has_known_max_ulp && now->sample.error > lb_ulps_within(terms->known_max_ulp) &&
             now->sample.error > plainly->sample.error));
}

lb_elements_text lb_describe_elements(size_t count, size_t first, size_t last, size_t length) {
    lb_elements_text out = {""};
    lb_count_text some = lb_format_count(count), all = lb_format_count(length);
    bool together = last - first + 1 == count;
    if (count == length)
        lb_append(out.text, sizeof out.text, "a call of %s element%s", all.text, lb_plural(length));
    else if (together && (first == 0 || last == length - 1))
        lb_append(out.text, sizeof out.text, "the %s %s of %s elements", first ? "last" : "first",
                  some.text, all.text);
    else
        lb_append(out.text, sizeof out.text, "%s of a call of %s elements, from element %s on",
                  some.text, all.text, lb_format_count(first).text);
    return out;
}

/* A search's own calls have no positions. */
static void describe_own_call(const lb_runner *runner, lb_misfit *misfit) {

    size_t span = lb_span_size(runner->c),
           element = (misfit->sample.position - runner->first) % span,
           left = runner->first + runner->count - (misfit->sample.position - element);
    lb_append(misfit->call, sizeof misfit->call, "%s",
              lb_is_searched(runner->c, runner->first)
                  ? "one of the search's calls"
                  : lb_describe_elements(1, element, element, left < span ? left : span).text);
}

static size_t list_suspects(const lb_tally *tally, const lb_sample **suspects) {
    const lb_sample_list *lists[] = {&tally->specials, &tally->worst, &tally->failures,
                                     &tally->zeros};
    size_t count = 0;
    for (size_t k = 0; k < LB_COUNT(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            if (lists[k]->item[i].fails)
                suspects[count++] = &lists[k]->item[i];
    return count;
}

/* Where a row may pass with failures, only a stark one is taken from its values. */
bool lb_cross_examine(lb_runner *runner, size_t row, lb_misfit *misfit, lb_error *error) {
    const lb_case *c = lb_case_of_row(runner, row);
    const lb_judge *judge = &runner->judge[row];
    const lb_terms *terms = &c->rows[row].terms;
    const lb_sample *suspects[MOST_SUSPECTS];
    lb_value in[LB_MAX_INPUTS][MOST_SUSPECTS];
    lb_block plain = {0};
    LB_POINT_AT(plain.in, in);
    plain.count = list_suspects(runner->tally[row], suspects);
    for (size_t k = 0; k < plain.count; k++)
        for (int i = 0; i < c->op->inputs; i++)
            lb_store(c->params.in[i], in[i], k, suspects[k]->in[i]);
    if (!plain.count || !(plain.got = lb_call_plainly(c, &runner->watch[row], plain.in, plain.count,
                                                      runner->first, true)))
        return true;
    bool all_cleared = !terms->has_known && !lb_needs_fair_sample(terms);
    long double usual = -1;
    lb_misfit found = {0};
    for (size_t k = 0; k < plain.count; k++) {
        lb_finding was = {0}, plainly = {0};
        if (!lb_is_same_result(c->params.to, suspects[k]->got,
                               lb_load(c->params.to, plain.got, k)) &&
            !((usual >= 0 || lb_usual_error(judge, &plain, &usual, error)) &&
              lb_assess_result(judge, &plain, k, suspects[k]->got, &was, error) &&
              lb_judge_assess(judge, &plain, k, &plainly, error)))
            return false;
        bool stark = lb_is_stark(terms, &was, &plainly, usual);
        all_cleared &= was.sample.fails && !plainly.sample.fails;
        if (k == 0 || stark > found.is_stark)
            found = (lb_misfit){.sample = *suspects[k], .is_stark = stark};
    }
    if (all_cleared || found.is_stark) {
        *misfit = found;
        describe_own_call(runner, misfit);
    }
    return true;
}

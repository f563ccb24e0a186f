#include "engine/bulk/stand_ins.h"

#include <stdlib.h>

#include "core/random.h"
#include "engine/bulk/block.h"
#include "engine/bulk/piece.h"
#include "engine/plan/chunks.h"

enum { TRIED_IN_A_CASE = 16, TRIED_IN_A_CHUNK = 4 };

static const void *results_of(int which, const lb_block *block) {
    static _Alignas(64) uint64_t zeros[LB_MOST_PIECE];
    return which == LB_ZEROS ? zeros : block->in[which - 1];
}

static lb_judge judge_with(const lb_judge *judge, lb_tally *tally) {
    lb_judge it = *judge;
    it.tally = tally;
    it.reviewer = NULL;
    it.failing = NULL;
    it.keeps_heat = false;
    return it;
}

/* Under a share this proves nothing, and only leaves the row without its remark. */
static bool fails_at(const lb_judge *judge, const lb_block *block, size_t index) {
    lb_finding finding;
    return !lb_judge_assess(judge, block, index, &finding, &(lb_error){""}) || finding.sample.fails;
}

static bool fails_somewhere(const lb_case *c, const lb_judge *judge, int which) {
    lb_value in[LB_MAX_INPUTS];
    lb_block one = {.count = 1};
    lb_judge rough = *judge;
    rough.rough = true;
    for (uint64_t k = 0; k < TRIED_IN_A_CASE; k++) {
        one.position = lb_random(0, k) % c->count;
        for (int i = 0; i < c->op->inputs; i++) {
            lb_gen_fill(c->input[i].gen, one.position, 1, &in[i]);
            one.in[i] = &in[i];
        }
        one.got = results_of(which, &one);
        if (fails_at(&rough, &one, 0))
            return true;
    }
    return false;
}

/* A search's inputs are those of its kernel. Flags and a status are more than a result. */
void lb_stand_ins_start(lb_stand_ins *it, const lb_case *c, const lb_terms *terms,
                        const lb_judge *judge) {
    const lb_op *op = c->op;
    if (!lb_op_computes(op) || lb_op_has_referee(op) || c->search_calls || terms->flags ||
        terms->has_status || judge->flushed)
        return;
    lb_tally_clear(judge->tally);
    it->most_failures = lb_share_allows(judge->budget, c->count);
    for (int which = 0; which < LB_STAND_INS && which <= op->inputs; which++) {
        bool fits = which == LB_ZEROS ? !(lb_part_of(c->params.to)->traits & LB_POSITIVE)
                                      : lb_op_is_elementwise(op) && !lb_op_converts(op) &&
                                            c->params.in[which - 1] == c->params.to;
        if (fits && (c->one_call || c->count <= LB_SMALL_CASE || !fails_somewhere(c, judge, which)))
            it->in |= 1U << which;
    }
}

void lb_stand_ins_end(lb_stand_ins *it) {
    for (int which = 0; which < LB_STAND_INS; which++)
        free(it->tally[which]);
}

/* False if it has failed. */
static bool keep_score(const lb_stand_ins *it, const lb_judge *of_row, int which) {
    const lb_tally *its = it->tally[which];
    of_row->tally->stand_in[which] = (lb_stand_in_tally){its->count, its->method};
    return its->count.failed <= it->most_failures;
}

static bool stays_in(lb_stand_ins *it, const lb_judge *of_row, int which, lb_block copy) {
    lb_block *block = &copy;
    lb_error ignored;
    lb_fates fates;
    if (!it->tally[which] && !(it->tally[which] = lb_tally_new()))
        return false;
    lb_judge judge = judge_with(of_row, it->tally[which]);
    block->got = results_of(which, block);
    if (block->fates &&
        !(block->truth && lb_band_weigh(judge.band, block->position, block->count, block->got,
                                        block->truth, &fates, &ignored)))
        return false;
    block->fates = block->fates ? fates.fate : NULL;
    if (!of_row->tally->stand_in[which].count.inputs) {
        lb_tally_clear(judge.tally);
        for (size_t k = 0; k < TRIED_IN_A_CHUNK; k++)
            if (fails_at(&judge, block, lb_random(0, k) % block->count))
                return false;
    }
    return lb_judge_block(&judge, block, &ignored) && keep_score(it, of_row, which);
}

/* Only a row that passes can be weak, and one result beyond its bound rules that out. */
static void drop_if_row_fails(lb_stand_ins *it, const lb_judge *judge) {
    if (it->in && judge->tally->count.over && !judge->budget->by_band)
        it->in = 0;
}

void lb_try_stand_ins(lb_stand_ins *it, unsigned some, const lb_judge *judge,
                      const lb_block *block) {
    drop_if_row_fails(it, judge);
    for (int which = 0; which < LB_STAND_INS; which++)
        if ((it->in & some) >> which & 1 && !stays_in(it, judge, which, *block))
            it->in &= ~(1U << which);
}

unsigned lb_try_stand_ins_on_piece(lb_stand_ins *it, const lb_judge *judge,
                                   lb_piece_results results, lb_truth *scratch) {
    const lb_block inputs = {.in = {results.got}};
    drop_if_row_fails(it, judge);
    unsigned left = it->in;
    for (int which = 0; which < LB_STAND_INS; which++) {
        if (!(it->in >> which & 1) || !judge->tally->stand_in[which].count.inputs)
            continue;
        lb_judge its = judge_with(judge, it->tally[which]);
        bool judged;
        results.got = results_of(which, &inputs);
        results.constant = which == LB_ZEROS;
        if (!lb_judge_piece(&its, &results, scratch, &judged, &(lb_error){""}) ||
            !keep_score(it, judge, which))
            it->in &= ~(1U << which);
        left &= ~((unsigned)judged << which);
    }
    return left & it->in;
}

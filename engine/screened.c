/* The right answers to a block: from the screen where it can prove them, from MPFR elsewhere, and
 * with a sample of the screen's answers audited against MPFR. */
#include "engine/screened.h"

#include <math.h>
#include <stdlib.h>

#include "engine/chunk.h"
#include "engine/random.h"

enum { AUDITS = 16 };          /* in each chunk: one at a random place in each sixteenth */
enum { SLOW_COUNT = 1 << 20 }; /* seconds of MPFR */

static void inputs_of(const lb_case *c, const lb_block *block, size_t index, lb_value *in) {
    for (int i = 0; i < c->op->inputs; i++)
        in[i] = lb_load(c->params.type, block->in[i], index);
}

static bool agree(const lb_runner *runner, size_t index) {
    const lb_truth *screen = &runner->truth, *mpfr = &runner->audit;
    const lb_type_info *type = &lb_types[runner->c->params.to];
    uint64_t want = lb_load_bits(mpfr->want, type->size, 0);
    uint64_t screened = lb_load_bits(screen->want, type->size, index);
    if (lb_is_nan(type, want) || lb_is_nan(type, screened))
        return lb_is_nan(type, want) && lb_is_nan(type, screened);
    if (want != screened || mpfr->mark[0] != screen->mark[index])
        return false;
    if (lb_is_rule(runner->reference))
        return true;
    double offset = mpfr->offset[0], other = screen->offset[index];
    if (lb_is_infinite(type, want) && !(offset < 0))
        return isnan(offset) ? isnan(other) : other >= 0;
    if (want << (64 - type->fraction_bits) == 0 && (offset < 0) != (other < 0))
        return false; /* beside a power of two, the side decides the unit */
    return fabs(offset - other) <=
           mpfr->radius[0] + screen->radius[index] + LB_SLACK * fabs(offset);
}

static bool audit(lb_runner *runner, const lb_block *block, lb_error *error) {
    const lb_case *c = runner->c;
    uint64_t stride = (runner->count + AUDITS - 1) / AUDITS, end = block->position + block->count;
    for (uint64_t start = block->position - (block->position - runner->first) % stride; start < end;
         start += stride) {
        uint64_t position = start + lb_hash(runner->options.seed, start) % stride;
        if (position < block->position || position >= end)
            continue;
        lb_value in[LB_MAX_INPUTS];
        inputs_of(c, block, position - block->position, in);
        if (!lb_oracle_record(runner->oracle, in, &runner->audit, 0, error))
            return false;
        if (!agree(runner, position - block->position))
            return lb_fail(error,
                           "audit: the screen and MPFR disagree at input %s. That is a fault in "
                           "lastbit; --oracle mpfr avoids it",
                           lb_format_inputs(c->params.type, c->op->inputs, in).text);
    }
    return true;
}

struct lb_remembered {
    double offset, radius;
    uint16_t want;
    bool known;
};

/* A function of a 16-bit type needs no screen: MPFR is asked about each input once. */
static bool is_remembered(const lb_case *c) {
    return c->op->inputs == 1 && lb_types[c->params.type].size == 2 &&
           !lb_is_rule(lb_op_reference(c->op, c->params.type));
}

bool lb_case_is_slow(const lb_case *c) {
    const lb_reference *reference = lb_op_reference(c->op, c->params.type);
    return reference && c->count >= SLOW_COUNT && !is_remembered(c) &&
           !lb_screen_serves(reference, &c->params, c->count);
}

static bool recall(lb_runner *runner, const lb_block *block, lb_error *error) {
    lb_truth *truth = &runner->truth;
    if (!runner->memory && !(runner->memory = calloc(UINT16_MAX + 1, sizeof *runner->memory)))
        return lb_out_of_memory(error);
    for (size_t i = 0; i < block->count; i++) {
        lb_value in = lb_real(lb_load_bits(block->in[0], 2, i));
        struct lb_remembered *answer = &runner->memory[in.part[0]];
        if (!answer->known) {
            if (!lb_oracle_record(runner->oracle, &in, truth, i, error))
                return false;
            *answer = (struct lb_remembered){truth->offset[i], truth->radius[i],
                                             (uint16_t)lb_load_bits(truth->want, 2, i), true};
        }
        lb_store_bits(truth->want, 2, i, answer->want);
        truth->offset[i] = answer->offset;
        truth->radius[i] = answer->radius;
        truth->mark[i] = LB_PLAIN;
    }
    return true;
}

bool lb_find_truth(lb_runner *runner, lb_block *block, lb_error *error) {
    const lb_case *c = runner->c;
    lb_truth *truth = &runner->truth;
    bool asks_singly = runner->options.mpfr_only || lb_types[c->params.to].kind == LB_COMPLEX;
    block->truth = asks_singly && !lb_is_rule(runner->reference) ? NULL : truth;
    if (!block->truth)
        return true;
    truth->range = lb_array_range(c->params.type, block->in[0], block->count);
    truth->level = false;
    if (is_remembered(c))
        return recall(runner, block, error);
    if (runner->screened)
        lb_screen(runner->oracle, block->in, block->count, truth);
    else
        memset(truth->mark, LB_IN_DOUBT, block->count);
    for (const uint8_t *at = truth->mark, *end = at + block->count;
         (at = memchr(at, LB_IN_DOUBT, (size_t)(end - at))); at++) {
        lb_value in[LB_MAX_INPUTS];
        inputs_of(c, block, (size_t)(at - truth->mark), in);
        if (!lb_oracle_record(runner->oracle, in, truth, (size_t)(at - truth->mark), error))
            return false;
    }
    return !runner->screened || audit(runner, block, error);
}

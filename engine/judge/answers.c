#include "engine/judge/answers.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/random.h"
#include "ref/exact/record.h"
#include "ref/screens/directed.h"

enum { AUDITS = 16 };          /* in each chunk: one at a random place in each sixteenth */
enum { SLOW_COUNT = 1 << 20 }; /* seconds of MPFR */

bool lb_answers_start(lb_answers *answers, const lb_case *c, const lb_oracle_options *options) {
    const lb_reference *reference = lb_op_reference(c->op, &c->params),
                       *screen = lb_op_screen(c->op, &c->params);
    lb_params judged = lb_judged_params(c->op, &c->params);
    answers->c = c;
    answers->options = *options;
    answers->screened =
        !options->mpfr_only &&
        lb_screen_serves(screen, &c->params, options->scouting ? c->search_calls : c->count);
    answers->memory = NULL;
    answers->strips = NULL;
    answers->tensors = lb_op_has_band(c->op) ? lb_tensors_new(&c->params) : NULL;
    if (lb_op_has_band(c->op))
        return (answers->oracle = answers->nearest = answers->screen =
                    answers->tensors ? lb_tensors_oracle(answers->tensors) : NULL);
    answers->oracle = answers->nearest = lb_oracle_new(reference, &judged);
    judged.rounding = judged.mode = LB_RINT;
    if (c->params.rounding)
        answers->nearest = lb_oracle_new(reference, &judged);
    answers->screen = answers->screened && screen != reference ? lb_oracle_new(screen, &judged)
                                                               : answers->nearest;
    bool in_strips = answers->screened && !options->scouting && !c->one_call &&
                     lb_op_approximates(c->op, &c->params) && lb_strips_serve(&c->params, c->count);
    return answers->oracle && answers->nearest && answers->screen &&
           (!in_strips || (answers->strips = lb_strips_new(&judged)));
}

void lb_answers_end(lb_answers *answers) {
    if (answers->screen != answers->nearest)
        lb_oracle_free(answers->screen);
    if (answers->nearest != answers->oracle)
        lb_oracle_free(answers->nearest);
    if (answers->tensors)
        lb_tensors_free(answers->tensors);
    else
        lb_oracle_free(answers->oracle);
    lb_strips_free(answers->strips);
    free(answers->memory);
}

/* A question about a row costs so much that a chunk gets only some milliseconds of them, and less
 * as one of many calls. The first chunk gets one in any case, unless that would take seconds. So
 * does one call of each shape, unless it is slow. */
static uint64_t audits_in_chunk(const lb_answers *answers) {
    enum { AMONG_MANY = 700, IN_A_CHUNK = 2000, IN_A_SHAPE = 20000, IN_A_CASE = 1000000 }; /* us */
    if (!answers->tensors)
        return answers->options.scouting ? 0 : AUDITS;
    const lb_one_call *one = answers->c->one_of_many;
    uint64_t cost = lb_tensors_cost(answers->tensors) + 1,
             audits = (one ? AMONG_MANY : IN_A_CHUNK) / cost,
             most = answers->first                       ? 0
                    : !one || !one->turn.start[LB_CALLS] ? IN_A_CASE
                    : one->turn.stands_out               ? IN_A_SHAPE
                                                         : 0;
    return audits > AUDITS ? AUDITS : audits ? audits : cost < most;
}

/* The first position from `from` on that is audited. It may lie past the chunk. */
static uint64_t next_audit(const lb_answers *answers, uint64_t from) {
    uint64_t audits = audits_in_chunk(answers);
    if (!audits)
        return UINT64_MAX;
    uint64_t stride = (answers->count + audits - 1) / audits;
    for (uint64_t start = from - (from - answers->first) % stride;; start += stride) {
        uint64_t position = start + lb_hash(answers->options.seed, start) % stride;
        if (position >= from)
            return position;
    }
}

static bool audit(lb_answers *answers, const lb_block *block, lb_error *error) {
    for (uint64_t at = block->position;
         (at = next_audit(answers, at)) < block->position + block->count; at++) {
        lb_value in[LB_MAX_INPUTS];
        lb_load_inputs(answers->c, block->in, at - block->position, in);
        if (answers->truth.mark[at - block->position] != LB_IN_DOUBT &&
            !lb_oracle_audit(answers->nearest, in, &answers->truth, at - block->position, error))
            return false;
    }
    return true;
}

bool lb_audit_strips(lb_answers *answers, const lb_block *block, uint32_t taken, lb_error *error) {
    const lb_type_info *type = &lb_types[answers->c->params.to];
    for (uint64_t at = block->position;
         (at = next_audit(answers, at)) < block->position + block->count; at++) {
        size_t index = at - block->position, lane = index % LB_STRIP;
        lb_value in[LB_MAX_INPUTS];
        lb_answer answer;
        lb_load_inputs(answers->c, block->in, index, in);
        if (!(taken >> index / LB_STRIP & 1) ||
            !lb_oracle_glance(answers->oracle, in, &answer, &(lb_error){""}))
            continue;
        const lb_strip *strip =
            lb_strip_at(answers->strips, (uint16_t)in[0].part[0], (uint16_t)(in[1].part[0] - lane));
        uint64_t got = lb_load_bits(block->got, type->size, index), want = answer.want.part[0];
        bool either_zero = answer.sideless && lb_is_zero(type, want) && lb_is_zero(type, got);
        if (!strip || !lb_strip_agrees(strip, lane, answers->oracle) ||
            !(lb_is_same(type, got, want) || either_zero))
            return lb_audit_fails(answers->oracle, in, error);
    }
    return true;
}

/* The sign of a zero means nothing here, so either may agree with the oracle's. */
static bool audit_tensors(lb_answers *answers, uint64_t position, size_t index, lb_error *error) {
    const lb_type_info *type = &lb_types[answers->c->params.to];
    const lb_value in[LB_MAX_INPUTS] = {0};
    lb_truth *truth = &answers->truth;
    uint64_t want = lb_load_bits(truth->want, type->size, index);
    lb_oracle_aim(answers->oracle, position);
    bool agrees = truth->mark[index] == LB_IN_DOUBT ||
                  lb_oracle_audit(answers->oracle, in, truth, index, error);
    if (!agrees && type->kind == LB_FLOAT && lb_is_zero(type, want)) {
        lb_store_bits(truth->want, type->size, index,
                      lb_with_sign(type, !lb_is_negative(type, want), 0));
        agrees = lb_oracle_audit(answers->oracle, in, truth, index, error);
        lb_store_bits(truth->want, type->size, index, want);
    }
    return agrees || lb_fail(error,
                             "audit: the doubles and MPFR disagree at position %" PRIu64
                             ". That is a fault in lastbit; --oracle mpfr avoids it",
                             position);
}

bool lb_find_tensor_truth(lb_answers *answers, lb_block *block, lb_error *error) {
    lb_truth *truth = &answers->truth;
    if (!lb_tensors_truth(answers->tensors, block->position, block->count, truth, error))
        return false;
    truth->range = lb_array_range(answers->c->params.to, truth->want, block->count);
    truth->flat = false;
    block->in[0] = truth->want;
    block->truth = answers->options.mpfr_only ? NULL : truth;
    for (uint64_t at = block->position;
         block->truth && (at = next_audit(answers, at)) < block->position + block->count; at++)
        if (!audit_tensors(answers, at, at - block->position, error))
            return false;
    return true;
}

/* A small float has ends of its own, and a complex value has two parts. */
static bool asks_singly(const lb_case *c) {
    return (c->params.rounding && lb_is_small(&lb_types[c->params.to])) ||
           lb_part_count(c->params.in[0]) + lb_part_count(c->params.to) > 2;
}

bool lb_answers_have_pieces(const lb_answers *answers) {
    return answers->screened && !(answers->c->params.rounding && asks_singly(answers->c)) &&
           lb_screen_describes(answers->nearest);
}

bool lb_answer_piece(const lb_params *params, const lb_piece *piece, lb_truth *truth) {
    size_t size = lb_types[params->to].size;
    if (!lb_piece_record(piece, params->to, 0, truth) || !params->rounding)
        return !params->rounding;
    uint64_t want = lb_load_bits(truth->want, size, 0);
    lb_store_bits(truth->nearest, size, 0, want);
    bool proved = lb_direct(params, piece->offset, piece->radius, &want);
    lb_store_bits(truth->want, size, 0, want);
    return proved;
}

struct lb_remembered {
    double offset, radius;
    uint64_t want;
    uint8_t mark;
    bool known;
};

/* For a function of up to 16 bits, MPFR is asked about each input once. A screen is faster, unless
 * the inputs come again. */
static bool is_remembered(const lb_case *c) {
    return c->op->inputs == 1 && lb_types[c->params.in[0]].size <= 2 &&
           lb_op_approximates(c->op, &c->params) &&
           (c->count > UINT16_MAX + 1 ||
            !lb_screen_serves(lb_op_reference(c->op, &c->params), &c->params, c->count));
}

bool lb_case_is_slow(const lb_case *c) {
    const lb_reference *reference = lb_op_screen(c->op, &c->params);
    return reference && c->count >= SLOW_COUNT &&
           ((c->params.rounding && asks_singly(c)) ||
            !(is_remembered(c) || lb_screen_serves_complex(reference, &c->params) ||
              lb_screen_serves(reference, &c->params, c->count)));
}

/* An input that cannot be decided stays in doubt, since a region may excuse it. So do the later
 * ones of its block: each could take as long, and the judge asks only about those that it needs. */
static bool record(lb_answers *answers, const lb_value *in, size_t index) {
    bool decided = lb_oracle_record(answers->nearest, in, &answers->truth, index, &(lb_error){""});
    answers->truth.mark[index] = decided ? answers->truth.mark[index] : LB_IN_DOUBT;
    return decided;
}

static bool recall(lb_answers *answers, const lb_block *block, lb_error *error) {
    lb_truth *truth = &answers->truth;
    size_t in_size = lb_types[answers->c->params.in[0]].size,
           size = lb_types[answers->c->params.to].size;
    if (!answers->memory && !(answers->memory = calloc(UINT16_MAX + 1, sizeof *answers->memory)))
        return lb_out_of_memory(error);
    memset(truth->mark, LB_IN_DOUBT, block->count);
    for (size_t i = 0; i < block->count; i++) {
        lb_value in = lb_real(lb_load_bits(block->in[0], in_size, i));
        struct lb_remembered *answer = &answers->memory[in.part[0]];
        if (!answer->known) {
            if (!record(answers, &in, i))
                break;
            *answer =
                (struct lb_remembered){truth->offset[i], truth->radius[i],
                                       lb_load_bits(truth->want, size, i), truth->mark[i], true};
        }
        lb_store_bits(truth->want, size, i, answer->want);
        truth->offset[i] = answer->offset;
        truth->radius[i] = answer->radius;
        truth->mark[i] = answer->mark;
    }
    return true;
}

static bool find_nearest(lb_answers *answers, const lb_block *block, lb_error *error) {
    const lb_case *c = answers->c;
    lb_truth *truth = &answers->truth;
    truth->range = lb_array_range(c->params.in[0], block->in[0], block->count);
    truth->flat = false;
    if (is_remembered(c))
        return recall(answers, block, error);
    if (!answers->screened)
        memset(truth->mark, LB_IN_DOUBT, block->count);
    else if (!lb_screen(answers->screen, block->in, block->count, truth, error))
        return false;
    for (const uint8_t *at = truth->mark, *end = at + block->count;
         (at = memchr(at, LB_IN_DOUBT, (size_t)(end - at))); at++) {
        lb_value in[LB_MAX_INPUTS];
        lb_load_inputs(c, block->in, (size_t)(at - truth->mark), in);
        if (!record(answers, in, (size_t)(at - truth->mark)))
            break;
    }
    return !answers->screened || audit(answers, block, error);
}

/* The oracle gives what the offsets leave open, and audits the rest. Beside a power of two, even a
 * right result's error depends on the side, so the judge must ask. */
static bool direct(lb_answers *answers, const lb_block *block, lb_error *error) {
    const lb_case *c = answers->c;
    const lb_type_info *type = &lb_types[c->params.to];
    lb_truth *truth = &answers->truth;
    uint64_t audited = next_audit(answers, block->position);
    bool decides = true; /* as in `record` */
    uint8_t done[LB_BLOCK];
    lb_direct_most(&c->params, truth, block->count, done);
    for (size_t i = 0; i < block->count; i++) {
        if (done[i] && block->position + i < audited)
            continue;
        if (truth->mark[i] == LB_SIDELESS || truth->mark[i] == LB_IN_DOUBT) {
            truth->mark[i] = LB_IN_DOUBT;
            continue;
        }
        uint64_t want = lb_load_bits(truth->want, type->size, i);
        bool proved = done[i] || lb_direct(&c->params, truth->offset[i], truth->radius[i], &want);
        if (!proved || block->position + i >= audited) {
            lb_value in[LB_MAX_INPUTS];
            lb_answer answer;
            lb_load_inputs(c, block->in, i, in);
            decides = decides && lb_oracle_ask(answers->oracle, in, &answer, &(lb_error){""});
            if (decides && proved && !lb_is_same(type, want, answer.want.part[0]))
                return lb_audit_fails(answers->oracle, in, error);
            if (decides)
                want = answer.want.part[0];
            else if (!proved)
                truth->mark[i] = LB_IN_DOUBT;
            audited = next_audit(answers, block->position + i + 1);
        }
        lb_store_bits(truth->want, type->size, i, want);
    }
    truth->flat &= memcmp(truth->nearest, truth->want, block->count * type->size) == 0;
    return true;
}

bool lb_find_piece(lb_answers *answers, uint64_t position, lb_piece *piece, size_t *audited,
                   lb_error *error) {
    if (!lb_describe(answers->nearest, piece, error))
        return false;
    *audited = piece->count;
    for (uint64_t at = position; (at = next_audit(answers, at)) < position + piece->count; at++) {
        lb_value in = lb_real(piece->first + (*audited = at - position));
        if (lb_piece_record(piece, answers->c->params.to, *audited, &answers->truth) &&
            !(lb_oracle_audit(answers->nearest, &in, &answers->truth, 0, error) &&
              (!answers->c->params.rounding ||
               direct(answers, &(lb_block){at, 1, .in = {&in}}, error))))
            return false;
    }
    return true;
}

static bool audit_complex(lb_answers *answers, const lb_block *block, lb_error *error) {
    for (uint64_t at = block->position;
         (at = next_audit(answers, at)) < block->position + block->count; at++) {
        lb_value in[LB_MAX_INPUTS];
        lb_load_inputs(answers->c, block->in, at - block->position, in);
        if (!lb_oracle_audit_complex(answers->oracle, in, error))
            return false;
    }
    return true;
}

bool lb_find_truth(lb_answers *answers, lb_block *block, lb_error *error) {
    const lb_case *c = answers->c;
    bool singly =
        asks_singly(c) || (answers->options.mpfr_only && lb_op_approximates(c->op, &c->params));
    block->truth = singly ? NULL : &answers->truth;
    if (lb_screen_serves_complex(lb_op_screen(c->op, &c->params), &c->params) &&
        !answers->options.mpfr_only)
        return audit_complex(answers, block, error);
    return singly || (find_nearest(answers, block, error) &&
                      (!c->params.rounding || direct(answers, block, error)));
}

#include "ref/tensors/singly.h"

#include <stdlib.h>

#include "ref/formulas/operations.h"

/* NOLINTBEGIN(misc-no-recursion): each call is for an earlier step */

enum { SLOTS = 1 << 13, CHEAP_PRECISION = 512, WRAP_BITS = 128 };

#define MOST_COST 2e5 /* beyond the cheap precision */

typedef struct {
    uint64_t serial; /* of its call; 0 if its number has not been started */
    mpfr_prec_t precision;
    lb_spot at;
    int64_t place; /* of a maximum */
    lb_number value;
} slot;

typedef struct {
    lb_singly *owner;
    lb_evaluator evaluator; /* for a step that works element by element, */
    lb_spot at;             /* at this spot */
    slot *slots;            /* by the column */
    int64_t used;           /* no later slot has been */
    double each, once;      /* the cost of each element of a row, and of the row */
} kept;

struct lb_singly {
    const lb_operands *operands;
    lb_frame frame;
    lb_number unknown;
    int steps;
    kept kept[];
};

lb_singly *lb_singly_new(const lb_operands *operands) {
    int steps = operands->program->count;
    lb_singly *it = calloc(1, sizeof *it + (size_t)steps * sizeof(kept));
    if (!it)
        return NULL;
    it->operands = operands;
    it->steps = steps;
    lb_number_init(&it->unknown);
    return it;
}

void lb_singly_free(lb_singly *singly) {
    if (!singly)
        return;
    for (kept *it = singly->kept; it < singly->kept + singly->steps; it++) {
        lb_evaluator_end(&it->evaluator);
        for (int64_t i = 0; i < it->used; i++)
            if (it->slots[i].serial)
                lb_number_clear(&it->slots[i].value);
        free(it->slots);
    }
    lb_number_clear(&singly->unknown);
    free(singly);
}

static const slot *find(lb_singly *it, int step, lb_spot at);

/* It lasts until another spot of the step is asked for. */
static const lb_number *value_at(lb_singly *it, int step, lb_spot at) {
    const slot *found = find(it, step, at);
    return found ? &found->value : &it->unknown;
}

static void replace(const lb_frame *frame, lb_number *out, const lb_number *by) {
    lb_number_reset(out);
    lb_number_copy(frame, out, by);
}

/* Whether a step surely has one value at two spots of a row. No enclosures can show that, but equal
 * operands can. */
static bool are_equal(lb_singly *it, int index, lb_spot at, lb_spot other) {
    const lb_step *step = &it->operands->program->step[index];
    if (at.col == other.col || it->operands->dims[index].cols == 1)
        return true;
    LB_NUMBER(first);
    LB_NUMBER(equal);
    lb_number_copy(&it->frame, &first, value_at(it, index, at));
    lb_operate(&it->frame, &equal, &(lb_step){.kind = LB_STEP_EQUAL},
               (const lb_number *[]){&first, value_at(it, index, other)});
    if (equal.kind != LB_UNKNOWN || !step->operands || lb_is_over_rows(step->kind))
        return equal.kind == LB_FINITE;
    for (int k = 0; k < step->operands; k++)
        if (!are_equal(it, step->operand[k], at, other))
            return false;
    return true;
}

/* x less its shift is exactly 0 where x is what the shift comes from, however little is known of x.
 */
static bool is_shifted_maximum(lb_singly *it, const lb_step *step, lb_spot at) {
    const lb_step *all = it->operands->program->step, *negated = &all[step->operand[1]];
    if (step->kind != LB_STEP_ADD || negated->kind != LB_STEP_NEG ||
        all[*negated->operand].kind != LB_STEP_SHIFT ||
        *all[*negated->operand].operand != *step->operand)
        return false;
    const slot *shift = find(it, *negated->operand, at);
    return shift && shift->value.kind == LB_FINITE &&
           are_equal(it, *step->operand, at, (lb_spot){at.item, at.row, shift->place});
}

static bool give(void *context, int index, lb_number *out) {
    kept *user = context;
    lb_singly *it = user->owner;
    const lb_step *step = &it->operands->program->step[index];
    if (is_shifted_maximum(it, step, user->at))
        lb_number_special(out, 0);
    else if (index != user - it->kept && it->operands->plan[index].is_kept && step->reads)
        replace(&it->frame, out, value_at(it, index, user->at));
    else
        return false;
    return true;
}

static void evaluate(lb_singly *it, int step, lb_spot at, lb_number *out) {
    kept *own = &it->kept[step];
    if (!own->owner && !lb_evaluator_start(&own->evaluator, it->operands->program)) {
        lb_evaluator_end(&own->evaluator);
        own->evaluator = (lb_evaluator){0};
        return;
    }
    own->owner = it;
    own->at = at;
    own->evaluator.give = give;
    own->evaluator.context = own;
    lb_evaluator_restart(&own->evaluator, it->frame);
    lb_number_copy(&it->frame, out, lb_evaluate(&own->evaluator, step));
}

static void read_source(lb_singly *it, int step, lb_spot at, lb_number *out) {
    MPFR_DECL_INIT(x, 64);
    double head, rest;
    lb_read_source(it->operands, step, at, 1, &head, &rest);
    mpfr_set_d(x, head, MPFR_RNDN);
    if (rest != 0)
        mpfr_add_d(x, x, rest, MPFR_RNDN);
    lb_number_real(&it->frame, out, x);
}

static void combine(const lb_frame *frame, lb_number *so_far, lb_step_kind kind,
                    const lb_number *next) {
    LB_NUMBER(both);
    (kind == LB_STEP_PROD ? lb_number_mul : lb_number_add)(frame, &both, so_far, next);
    replace(frame, so_far, &both);
}

/* Adds or multiplies in the operand's columns from `at` to `end`. A product that is to wrap keeps
 * only its low bits. */
static void fold(lb_singly *it, int index, lb_spot at, int64_t end, lb_number *out) {
    const lb_step *step = &it->operands->program->step[index];
    const lb_params *params = &it->operands->params;
    bool wraps = step->kind == LB_STEP_PROD && index == it->operands->program->result &&
                 lb_has_only_integers(params, params->inputs) &&
                 !lb_is_truth(&lb_types[params->to]);
    if (at.col == 0)
        lb_number_whole(out, step->kind == LB_STEP_PROD);
    for (; at.col < end; at.col++) {
        combine(&it->frame, out, step->kind, value_at(it, *step->operand, at));
        if (wraps && lb_is_fraction(out) && mpz_cmp_ui(mpq_denref(out->head.q), 1) == 0 &&
            it->operands->program->step[*step->operand].kind == LB_STEP_INPUT) {
            mpz_tdiv_r_2exp(mpq_numref(out->head.q), mpq_numref(out->head.q), WRAP_BITS);
            lb_number_tidy(&it->frame, out);
        }
    }
}

static bool is_nan(const lb_number *a) {
    return a->kind == LB_SPECIAL_VALUE && isnan(a->special);
}

/* The first maximum, or the first NaN. A shift need not be told from its equals. */
static void find_maximum(lb_singly *it, const lb_step *step, lb_spot at, slot *out) {
    lb_number *best = &out->value;
    bool ordered = true;
    for (; at.col < it->operands->dims[*step->operand].cols && !is_nan(best); at.col++) {
        const lb_number *next = value_at(it, *step->operand, at);
        LB_NUMBER(less);
        if (next->kind == LB_UNKNOWN) {
            lb_number_reset(best);
            return;
        }
        if (at.col)
            lb_operate(&it->frame, &less, &(lb_step){.kind = LB_STEP_LESS},
                       (const lb_number *[]){best, next});
        ordered &= !at.col || less.kind != LB_UNKNOWN || step->kind == LB_STEP_SHIFT;
        if (!at.col || less.kind == LB_FINITE || is_nan(next)) {
            replace(&it->frame, best, next);
            out->place = at.col;
        }
    }
    if (!ordered || step->kind == LB_STEP_ARGMAX)
        lb_number_reset(best);
    if (ordered && step->kind == LB_STEP_ARGMAX)
        lb_number_whole(best, out->place);
}

static void multiply(lb_singly *it, const lb_step *step, lb_spot at, lb_number *out) {
    lb_number_whole(out, 0);
    for (int64_t k = 0; k < it->operands->dims[*step->operand].cols; k++) {
        LB_NUMBER(first);
        LB_NUMBER(term);
        lb_number_copy(&it->frame, &first,
                       value_at(it, step->operand[0], (lb_spot){at.item, at.row, k}));
        lb_number_mul(&it->frame, &term, &first,
                      value_at(it, step->operand[1], (lb_spot){at.item, k, at.col}));
        combine(&it->frame, out, LB_STEP_SUM, &term);
    }
}

static bool holds(const lb_singly *it, const slot *place, lb_spot at) {
    return place->serial == it->operands->serial && place->precision >= it->frame.precision &&
           memcmp(&place->at, &at, sizeof at) == 0;
}

static void work_out(lb_singly *it, int index, lb_spot at, slot *out) {
    const lb_step *step = &it->operands->program->step[index];
    if (lb_is_source(step->kind)) {
        read_source(it, index, at, &out->value);
    } else if (step->kind == LB_STEP_TRANSPOSE) {
        lb_number_copy(&it->frame, &out->value,
                       value_at(it, *step->operand, (lb_spot){at.item, at.col, at.row}));
    } else if (step->kind == LB_STEP_MATMUL) {
        multiply(it, step, at, &out->value);
    } else if (step->kind == LB_STEP_CUMSUM) {
        const slot *before = &it->kept[index].slots[(at.col + SLOTS - 1) % SLOTS];
        bool goes_on = holds(it, before, (lb_spot){at.item, at.row, at.col - 1});
        if (goes_on)
            lb_number_copy(&it->frame, &out->value, &before->value);
        fold(it, index, (lb_spot){at.item, at.row, goes_on ? at.col : 0}, at.col + 1, &out->value);
    } else if (lb_is_maximum(step->kind)) {
        find_maximum(it, step, at, out);
    } else if (lb_is_reduction(step->kind)) {
        fold(it, index, at, it->operands->dims[*step->operand].cols, &out->value);
    } else {
        evaluate(it, index, at, &out->value);
    }
}

/* Null if memory runs out. Values that are quick to read share one slot. */
static const slot *find(lb_singly *it, int step, lb_spot at) {
    lb_step_kind kind = it->operands->program->step[step].kind;
    kept *own = &it->kept[step];
    if (!own->slots && !(own->slots = calloc(SLOTS, sizeof(slot))))
        return NULL;
    at = lb_spot_in(it->operands, step, at);
    slot *place = &own->slots[lb_is_source(kind) || kind == LB_STEP_TRANSPOSE ? 0 : at.col % SLOTS];
    if (holds(it, place, at))
        return place;
    own->used = place - own->slots < own->used ? own->used : place - own->slots + 1;
    if (!place->serial)
        lb_number_init(&place->value);
    lb_number_reset(&place->value);
    place->serial = it->operands->serial;
    place->precision = it->frame.precision;
    place->at = at;
    work_out(it, step, at, place);
    return place;
}

/* NOLINTEND(misc-no-recursion) */

uint64_t lb_singly_cost(lb_singly *singly) {
    const lb_program *program = singly->operands->program;
    for (int i = 0; i <= program->result; i++) {
        const lb_step *step = &program->step[i];
        kept *own = &singly->kept[i];
        own->each = own->once = 0;
        for (int k = 0; k < step->operands && step->reads && !lb_is_source(step->kind); k++) {
            own->each = lb_larger(own->each, singly->kept[step->operand[k]].each);
            own->once = lb_larger(own->once, singly->kept[step->operand[k]].once);
        }
        own->each += step->kind >= LB_STEP_EXP && step->kind <= LB_STEP_SMOOTH ? 15 : 1;
        if (step->kind == LB_STEP_TRANSPOSE) /* each element is then in a row of its own */
            own->each += own->once;
        if (step->kind < LB_STEP_SUM || step->kind > LB_STEP_MATMUL)
            continue;
        double length = (double)singly->operands->dims[*step->operand].cols;
        own->once += length * (singly->kept[*step->operand].each + 1);
        own->each =
            step->kind == LB_STEP_MATMUL ? length * (singly->kept[step->operand[1]].each + 1) : 1;
    }
    const kept *result = &singly->kept[program->result];
    return (uint64_t)lb_smaller(result->each + result->once, 0x1p60);
}

const lb_number *lb_singly_find(void *context, const lb_frame *frame, uint64_t position) {
    lb_singly *it = context;
    double longer = (double)frame->precision / CHEAP_PRECISION;
    if (longer > 1 && longer * (double)lb_singly_cost(it) > MOST_COST)
        return &it->unknown;
    it->frame = *frame;
    return value_at(it, it->operands->program->result, lb_spot_at(it->operands, position));
}

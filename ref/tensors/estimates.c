#include "ref/tensors/estimates.h"

enum { MOST_POWER = 700 }; /* of two, that a head may have */

/* What a fold has met. */
enum { UNKNOWN = 1, UNORDERED = 2 };

static lb_estimator *estimator_of(lb_walk *walk) {
    return (lb_estimator *)walk;
}

static lb_estimate tidied(lb_estimate a) {
    return lb_tidy(&a) ? a : LB_NO_ESTIMATE;
}

static bool take(lb_walk *walk, int index, lb_spot at, lb_run run, size_t count) {
    const lb_step *step = &walk->operands->program->step[index];
    bool tails = false;
    (void)at;
    memcpy(run.high, run.low, count * sizeof *run.low);
    if (step->kind != LB_STEP_INPUT ||
        lb_types[walk->operands->params.in[step->input]].size < sizeof(double))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!lb_is_ordinary(lb_value_in(run, i)))
            lb_set_value(run, i, tidied(lb_value_in(run, i)));
        tails |= lb_has_tail(lb_value_in(run, i));
    }
    return tails;
}

static const lb_column *evaluate(lb_walk *walk, int step, const lb_column *leaves,
                                 lb_lane_set *need) {
    return lb_lanes_evaluate_from(estimator_of(walk)->lanes, step,
                                  walk->operands->plan[step].leaves, leaves, need);
}

static const lb_column *multiply(lb_walk *walk, const lb_column *a, const lb_column *b,
                                 lb_lane_set *need) {
    lb_column *out = &estimator_of(walk)->terms;
    *need &= ~(lb_column_unknown(a) | lb_column_unknown(b));
    *need &= ~lb_column_mul(out, a, b, *need);
    return out;
}

static void add_up(lb_fold *fold, lb_run run, size_t count) {
    lb_add_up(&fold->head, run.head, count);
    if (!run.tails)
        return;
    lb_add_up(&fold->low, run.low, count);
    lb_add_up(&fold->high, run.high, count);
    for (size_t i = 0; i < count && !isfinite(fold->low.head); i++)
        fold->marks |= lb_is_unknown(lb_value_in(run, i)) ? UNKNOWN : 0;
}

typedef struct {
    double head[LB_WAYS], rest[LB_WAYS], rests[LB_WAYS], radius[LB_WAYS];
} products;

/* A factor in f32's range keeps the rounding of the product a double. A tail too small for that
 * counts as a larger doubt. */
LB_INLINE void add_product(products *sum, size_t way, lb_estimate a, double b) {
    const double least = 0x1p-720;
    double product = a.head * b, middle = (a.tail.low + a.tail.high) / 2;
    double parts[] = {lb_add_to(&sum->head[way], product), fma(a.head, b, -product),
                      lb_only_if(fabs(middle) > least, middle) * b};
    sum->rest[way] += parts[0] + parts[1] + parts[2];
    sum->rests[way] += fabs(parts[0]) + fabs(parts[1]) + fabs(parts[2]);
    sum->radius[way] +=
        lb_only_if(lb_has_tail(a), (a.tail.high - a.tail.low) / 2 + 2 * least) * fabs(b) +
        lb_only_if((b != 0) & ((fabs(b) < 0x1p-149) | (fabs(b) > 0x1p128)), INFINITY);
}

LB_VECTORIZED(void, add_products, (out, a, b, count), products *restrict out, lb_run a,
              const double *b, size_t count) {
    products sum = {0};
    size_t done = 0;
    for (; done + LB_WAYS <= count; done += LB_WAYS) {
#pragma GCC unroll 1
        for (size_t i = 0; i < LB_WAYS; i++)
            add_product(&sum, i, lb_value_in(a, done + i), b[done + i]);
    }
    *out = sum;
    for (; done < count; done++)
        add_product(out, done % LB_WAYS, lb_value_in(a, done), b[done]);
}

static bool fold_products(const lb_walk *walk, lb_fold *fold, lb_run a, lb_run b, size_t count) {
    products sum;
    double doubt = 0;
    (void)walk;
    if (b.tails || !a.tails) /* exact terms are worth keeping exact */
        return false;
    add_products(&sum, a, b.head, count);
    for (size_t i = 0; i < LB_WAYS; i++)
        doubt +=
            sum.radius[i] * LB_SIZE_SLACK + sum.rests[i] * ((double)count / LB_WAYS + 8) * 0x1p-52;
    if (!isfinite(doubt))
        return false;
    lb_add_up(&fold->head, sum.head, LB_WAYS);
    lb_add_up(&fold->head, sum.rest, LB_WAYS);
    lb_add_up(&fold->low, &(double){-doubt}, 1);
    lb_add_up(&fold->high, &doubt, 1);
    return true;
}

/* An end that is not finite was open, and no term has it on the other side. */
static lb_estimate sum_of(const lb_fold *fold) {
    if (fold->marks & UNKNOWN && !isnan(fold->head.head))
        return LB_NO_ESTIMATE;
    if (!isfinite(fold->head.head))
        return (lb_estimate){.head = fold->head.head};
    lb_estimate sum = lb_estimate_total(&fold->head);
    if (fold->low.size + fold->high.size == 0)
        return tidied(sum);
    lb_bounds tails = {
        isfinite(fold->low.head) ? lb_value_of(lb_estimate_total(&fold->low)).low : -INFINITY,
        isfinite(fold->high.head) ? lb_value_of(lb_estimate_total(&fold->high)).high : INFINITY};
    return tidied((lb_estimate){sum.head, lb_plus(sum.tail, tails)});
}

static lb_estimate scaled(lb_estimate a, int power) {
    double by = ldexp(1, power);
    return (lb_estimate){a.head * by, lb_scaled(by, a.tail)};
}

/* The product keeps its power of two apart, so that it stays in range. Zeros, infinities and NaNs
 * multiply up in `rival`. */
static void multiply_up(lb_fold *fold, lb_estimate factor, bool is_first) {
    if (is_first)
        fold->so_far.head = fold->rival = 1;
    if (lb_is_special(factor)) {
        fold->rival *= factor.head;
    } else if (factor.head == 0 || fold->marks & UNKNOWN) {
        fold->marks |= UNKNOWN;
    } else {
        int power = ilogb(factor.head) + ilogb(fold->so_far.head);
        fold->so_far = tidied(lb_product_of(fold->so_far, scaled(factor, -power)));
        fold->power[0] += power;
        fold->marks |= fold->so_far.head == 0 ? UNKNOWN : 0; /* its tail has grown too wide */
    }
}

static lb_estimate product_of(const lb_fold *fold) {
    double side = copysign(1, fold->so_far.head), power = fold->power[0];
    if (fold->marks & UNKNOWN && !isnan(fold->rival))
        return LB_NO_ESTIMATE;
    if (fold->rival != 1)
        return (lb_estimate){.head = fold->rival * side};
    if (fabs(power) < MOST_POWER)
        return tidied(scaled(fold->so_far, (int)power));
    lb_estimate far = {0, power < 0 ? (lb_bounds){0, ldexp(8, -MOST_POWER)}
                                    : (lb_bounds){ldexp(0.5, MOST_POWER), INFINITY}};
    return side < 0 ? lb_negated(far) : far;
}

/* Keeps the first maximum, or the first NaN. A shift may be any number near it, so it is a head. */
static void compare(lb_step_kind kind, lb_fold *fold, lb_estimate next, int64_t place) {
    lb_estimate *best = &fold->so_far;
    fold->marks |= lb_is_unknown(next) ? UNKNOWN : 0;
    if (kind == LB_STEP_SHIFT)
        next.tail = lb_exactly(0);
    bool wins = !place || (!isnan(best->head) && !(next.head <= best->head));
    if (place && (lb_has_tail(next) || lb_has_tail(*best)) && isfinite(next.head - best->head)) {
        lb_bounds lead = lb_value_of(lb_sum_of(next, lb_negated(*best)));
        wins = lead.low >= 0 && lead.high > 0;
        if (lead.low < 0 && lead.high > 0) {
            best->tail = lb_plus(best->tail, (lb_bounds){-lead.high, lead.high});
            fold->marks |= UNORDERED;
        }
    }
    if (wins) {
        *best = next;
        fold->place = place;
        fold->marks &= UNKNOWN;
    }
}

static void fold(lb_step_kind kind, lb_fold *fold, lb_run run, size_t count) {
    if (kind == LB_STEP_PROD) {
        for (size_t i = 0; i < count; i++)
            multiply_up(fold, lb_value_in(run, i), !fold->count && !i);
    } else if (lb_is_maximum(kind)) {
        bool is_plain = !run.tails && !lb_has_tail(fold->so_far);
        double bar = fold->count ? fold->so_far.head : NAN;
        for (size_t i = 0; i < count; i++) {
            if (is_plain && run.head[i] <= bar)
                continue;
            compare(kind, fold, lb_value_in(run, i), fold->count + (int64_t)i);
            bar = fold->so_far.head;
        }
    } else {
        add_up(fold, run, count);
    }
}

static lb_estimate finish(const lb_walk *walk, lb_step_kind kind, const lb_fold *fold) {
    (void)walk;
    if (kind == LB_STEP_ARGMAX)
        return fold->marks ? LB_NO_ESTIMATE : (lb_estimate){.head = (double)fold->place};
    if (kind == LB_STEP_AMAX || kind == LB_STEP_SHIFT)
        return fold->marks & UNKNOWN ? LB_NO_ESTIMATE : tidied(fold->so_far);
    return kind == LB_STEP_PROD ? product_of(fold) : sum_of(fold);
}

static bool accepts(const lb_walk *walk, const lb_line *line) {
    (void)walk;
    return !line->left_out;
}

static void take_product(lb_walk *walk, int step, const lb_panel *panel, lb_spot at, lb_run run,
                         size_t count) {
    (void)walk, (void)step;
    const lb_product *it = &panel->product;
    lb_run from =
        lb_run_from((lb_run){it->head, it->low, it->high, true}, lb_offset_in(panel->rect, at));
    for (size_t i = 0; i < count; i++) {
        lb_estimate value = lb_value_in(from, i);
        lb_set_value(run, i, lb_is_ordinary(value) ? value : tidied(value));
    }
}

bool lb_estimator_start(lb_estimator *estimator, lb_operands *operands, lb_evaluator *evaluator) {
    static const lb_algebra algebra = {take, evaluate, multiply, fold_products,
                                       fold, finish,   accepts,  take_product};
    estimator->lanes = lb_lanes_new(evaluator, operands->params.to == LB_F64);
    return lb_walk_start(&estimator->walk, &algebra, operands) && estimator->lanes;
}

void lb_estimator_end(lb_estimator *estimator) {
    lb_walk_end(&estimator->walk);
    lb_lanes_free(estimator->lanes);
}

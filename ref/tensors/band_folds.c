#include "ref/tensors/band_folds.h"

/* What a fold has met, beside the marks of its terms. */
enum {
    MARKS = LB_MAY_BE_NAN | LB_MAY_OVERFLOW | LB_MASKED,
    FRACTION = 1 << 8, /* a term that may not be a whole number */
    NEGATIVE = 1 << 9,
    POSITIVE = 1 << 10,
    OPEN_BELOW = 1 << 11, /* a term that may be infinite, */
    OPEN_ABOVE = 1 << 12,
    INFINITE_BELOW = 1 << 13, /* and one that is */
    INFINITE_ABOVE = 1 << 14,
    NOT_A_NUMBER = 1 << 15,
    NOUGHT = 1 << 16,   /* a factor that is 0, */
    STRADDLES = 1 << 17 /* and one that may have either sign */
};

enum { GROUP = 64 };

LB_VECTORIZED(void, survey, (fold, run, count), lb_fold *fold, lb_run run, size_t count) {
    uint64_t marks = 0, terms = 0;
    for (size_t i = 0; i < count; i++) {
        lb_bounds a = {run.low[i], run.high[i]};
        marks |= lb_bits_of(run.head[i]) | (lb_is_whole(a) ? 0 : (uint64_t)FRACTION) |
                 (a.low < 0 ? (uint64_t)NEGATIVE : 0) | (a.high > 0 ? (uint64_t)POSITIVE : 0) |
                 (a.high - a.low < INFINITY ? 0 : (uint64_t)NOT_A_NUMBER);
        terms += ((a.low != 0) | (a.high != 0)) ? 1 : 0;
    }
    fold->marks |= marks;
    fold->terms += (int64_t)terms;
}

static uint64_t infinities_of(lb_bounds a) {
    return (isnan(a.low) ? NOT_A_NUMBER : 0) | (a.low == -INFINITY ? OPEN_BELOW : 0) |
           (a.high == INFINITY ? OPEN_ABOVE : 0) | (a.high == -INFINITY ? INFINITE_BELOW : 0) |
           (a.low == INFINITY ? INFINITE_ABOVE : 0);
}

/* The survey takes any term that is not finite for NaN. Then they are looked at singly. */
static void add_up(lb_fold *fold, lb_run run, size_t count) {
    uint64_t was_nan = fold->marks & NOT_A_NUMBER;
    fold->marks &= ~was_nan;
    survey(fold, run, count);
    bool is_finite = !(fold->marks & NOT_A_NUMBER);
    fold->marks = (fold->marks & ~(uint64_t)NOT_A_NUMBER) | was_nan;
    lb_add_up(&fold->low, run.low, is_finite ? count : 0);
    lb_add_up(&fold->high, run.high, is_finite ? count : 0);
    for (size_t i = 0; i < count && !is_finite; i++) {
        fold->marks |= infinities_of(lb_value_in(run, i).tail);
        lb_add_up(&fold->low, &run.low[i], isfinite(run.low[i]));
        lb_add_up(&fold->high, &run.high[i], isfinite(run.high[i]));
    }
}

typedef struct {
    double low[LB_WAYS], high[LB_WAYS], low_size[LB_WAYS], high_size[LB_WAYS], terms[LB_WAYS];
    uint64_t marks[LB_WAYS];
} products;

/* An end that is not finite makes a size so too. */
LB_INLINE void add_product(products *sum, size_t way, lb_estimate a, lb_estimate b) {
    lb_bounds term = lb_range_of_product(a.tail, b.tail);
    sum->low[way] += term.low;
    sum->high[way] += term.high;
    sum->low_size[way] +=
        fabs(term.low) + 0 * ((a.tail.high - a.tail.low) + (b.tail.high - b.tail.low));
    sum->high_size[way] += fabs(term.high);
    sum->terms[way] += lb_only_if((term.low != 0) | (term.high != 0), 1);
    sum->marks[way] |= lb_marks(a) | lb_marks(b);
}

LB_VECTORIZED(void, add_products, (out, a, b, count), products *restrict out, lb_run a, lb_run b,
              size_t count) {
    products sum = {0};
    size_t done = 0;
    for (; done + LB_WAYS <= count; done += LB_WAYS) {
#pragma GCC unroll 1
        for (size_t i = 0; i < LB_WAYS; i++)
            add_product(&sum, i, lb_value_in(a, done + i), lb_value_in(b, done + i));
    }
    *out = sum;
    for (; done < count; done++)
        add_product(out, done % LB_WAYS, lb_value_in(a, done), lb_value_in(b, done));
}

static void add_part(lb_total *total, double sum, double size, size_t count) {
    double before = total->size;
    lb_add_up(total, &sum, 1);
    total->size = before + size;
    total->lost += size * ((double)count / LB_WAYS + 2) * 0x1p-53;
}

/* Terms that may all be whole are left to the caller. */
bool lb_band_fold_products(lb_fold *fold, lb_run a, lb_run b, size_t count) {
    products sum;
    size_t first = 0;
    while (first < count &&
           lb_is_whole(lb_range_of_product(lb_value_in(a, first).tail, lb_value_in(b, first).tail)))
        first++;
    if (first == count)
        return false;
    add_products(&sum, a, b, count);
    for (size_t i = 0; i < LB_WAYS; i++)
        if (!isfinite(sum.low_size[i] + sum.high_size[i]))
            return false;
    for (size_t i = 0; i < LB_WAYS; i++) {
        add_part(&fold->low, sum.low[i], sum.low_size[i], count);
        add_part(&fold->high, sum.high[i], sum.high_size[i], count);
        fold->terms += (int64_t)sum.terms[i];
        fold->marks |= sum.marks[i] | FRACTION | NEGATIVE | POSITIVE;
    }
    return true;
}

/* The most times that a term is rounded. One that is not yet in the accumulator's type is rounded
 * to that first. */
static double roundings(const lb_arithmetic *by, lb_step_kind kind, const lb_fold *fold) {
    bool first = kind == LB_STEP_MATMUL || by->accumulate.bits < by->compute.bits;
    return (double)(lb_fewer(fold->terms - (fold->terms > 0), by->depth) + first) +
           (kind == LB_STEP_MEAN_SUM ? sqrt((double)fold->count) : 0);
}

/* In some order, the terms of each sign come first. */
static lb_estimate finite_sum(const lb_arithmetic *by, lb_step_kind kind, const lb_fold *fold) {
    const lb_total *low = &fold->low, *high = &fold->high;
    uint64_t marks = fold->marks & MARKS;
    if (!(low->size + high->size < INFINITY))
        return LB_ANY_VALUE;
    if (!(fold->marks & FRACTION) && kind != LB_STEP_MEAN_SUM &&
        high->size < lb_smaller(lb_whole_limit(by->accumulate), by->accumulate.largest))
        return lb_marked(lb_exactly(low->head), marks);
    double times = roundings(by, kind, fold),
           share = lb_share_of(by->accumulate, times) * LB_SIZE_SLACK;
    /* What a running mean flushes is a share of the mean, and not of the sum. */
    double count = (double)fold->count,
           flushes = kind == LB_STEP_MEAN_SUM ? count * count : (double)fold->terms;
    double least = flushes * by->accumulate.least_normal;
    /* With a share over 1, the worst terms are no longer those at the same end. */
    double below = share * (low->size + (share > 1 ? high->size : 0)) + least,
           above = share * (high->size + (share > 1 ? low->size : 0)) + least;
    lb_bounds ends = {low->head + (lb_estimate_total(low).tail.low - below),
                      high->head + (lb_estimate_total(high).tail.high + above)};
    if ((low->size - low->head) / 2 + below > by->accumulate.largest)
        ends.low = -INFINITY;
    if ((high->size + high->head) / 2 + above > by->accumulate.largest)
        ends.high = INFINITY;
    return lb_marked((lb_bounds){fold->marks & NEGATIVE ? ends.low : lb_larger(ends.low, 0),
                                 fold->marks & POSITIVE ? ends.high : lb_smaller(ends.high, 0)},
                     marks | (isinf(ends.high - ends.low) ? LB_MAY_OVERFLOW | LB_MAY_BE_NAN : 0));
}

static lb_estimate sum_of(const lb_arithmetic *by, lb_step_kind kind, const lb_fold *fold) {
    uint64_t met = fold->marks;
    if (kind == LB_STEP_MATMUL && met & LB_MASKED) /* a row of attention that sees nothing */
        return lb_marked(lb_exactly(0), LB_MAY_BE_NAN);
    if (met & NOT_A_NUMBER || (met & INFINITE_BELOW && met & INFINITE_ABOVE))
        return lb_marked(lb_exactly(NAN), met & MARKS);
    lb_estimate sum = finite_sum(by, kind, fold);
    if (!(met & (OPEN_BELOW | OPEN_ABOVE)))
        return sum;
    /* A running mean subtracts its infinity from itself. */
    bool may_be_nan = met & LB_MAY_OVERFLOW || kind == LB_STEP_MEAN_SUM;
    return lb_marked((lb_bounds){met & INFINITE_ABOVE ? INFINITY
                                 : met & OPEN_BELOW   ? -INFINITY
                                                      : sum.tail.low,
                                 met & INFINITE_BELOW ? -INFINITY
                                 : met & OPEN_ABOVE   ? INFINITY
                                                      : sum.tail.high},
                     lb_marks(sum) | (may_be_nan ? LB_MAY_BE_NAN : 0));
}

/* The products that a fold keeps: of the least sizes and of the greatest; and of those alone that
 * are under 1, and over 1. */
enum { LEAST, GREATEST, SMALL_ONES, LARGE_ONES, PRODUCTS };

/* `rival` has the sign. */
static void multiply_up(lb_fold *fold, lb_estimate factor, bool is_first) {
    lb_bounds a = factor.tail;
    double near = fmax(fmax(a.low, -a.high), 0), far = fmax(-a.low, a.high);
    const double sizes[PRODUCTS] = {near, far, fmin(near, 1), fmax(far, 1)};
    fold->marks |= lb_marks(factor) | infinities_of(a) | (lb_is_whole(a) ? 0 : FRACTION) |
                   (far == 0 ? NOUGHT : 0) | (a.low < 0 && a.high > 0 ? STRADDLES : 0);
    fold->rival = (is_first ? 1 : fold->rival) * (a.low < 0 ? -1 : 1);
    for (int i = 0, power; i < PRODUCTS; i++) {
        double size = far == 0 || !isfinite(far) ? 1 : sizes[i];
        fold->fraction[i] = frexp((is_first ? 1 : fold->fraction[i]) * size, &power);
        fold->power[i] += power;
    }
}

static double kept_product(const lb_fold *fold, int which) {
    return ldexp(fold->fraction[which], (int)fmax(-4096, fmin(fold->power[which], 4096)));
}

/* In some order, the small factors come first, and in another the large ones. */
static lb_estimate product_of(const lb_arithmetic *by, const lb_fold *fold) {
    const lb_precision in = lb_coarser(by);
    uint64_t met = fold->marks, marks = met & MARKS;
    bool is_infinite = met & (INFINITE_BELOW | INFINITE_ABOVE);
    if (met & NOT_A_NUMBER || (met & NOUGHT && is_infinite))
        return lb_marked(lb_exactly(NAN), marks);
    double times = (double)(fold->count - (in.bits >= by->compute.bits));
    double share = lb_share_of(in, times) + (times > 0 ? times * 0x1p-53 : 0);
    if (met & LB_MAY_OVERFLOW || share > 0.5)
        return LB_ANY_VALUE;
    double most = kept_product(fold, LARGE_ONES) / (1 - share);
    bool may_underflow = kept_product(fold, SMALL_ONES) * (1 - share) < in.least_normal;
    bool may_overflow = most > in.largest;
    lb_bounds size = {kept_product(fold, LEAST), kept_product(fold, GREATEST)};
    if (met & FRACTION || size.high >= lb_whole_limit(in))
        size = (lb_bounds){may_underflow ? 0 : lb_smaller(size.low, in.largest) * (1 - share),
                           size.high / (1 - share) + (may_underflow ? most * in.least_normal : 0)};
    if (met & NOUGHT || is_infinite)
        size = lb_exactly(is_infinite ? INFINITY : 0);
    else if (may_overflow)
        size.high = INFINITY;
    marks |= (may_overflow ? LB_MAY_OVERFLOW : 0) |
             ((may_overflow || is_infinite) && (may_underflow || met & NOUGHT) ? LB_MAY_BE_NAN : 0);
    return lb_marked(met & STRADDLES   ? (lb_bounds){-size.high, size.high}
                     : fold->rival < 0 ? (lb_bounds){-size.high, -size.low}
                                       : size,
                     marks);
}

/* Whether a term may be NaN or higher than `bar`, or has marks. */
LB_VECTORIZED(bool, stands_out, (run, bar), lb_run run, double bar) {
    uint64_t any = 0;
    for (size_t i = 0; i < GROUP; i++)
        any |= lb_bits_of(run.head[i]) | !(run.high[i] <= bar);
    return any;
}

/* `rival` is the highest end of the others than the one with the highest low end. */
static void compare(lb_fold *fold, lb_run run, size_t count) {
    lb_bounds best = fold->count ? fold->so_far.tail : lb_exactly(-INFINITY);
    double rival = fold->count ? fold->rival : -INFINITY;
    uint64_t marks = 0;
    for (size_t i = 0; i < count; i++) {
        while (i % GROUP == 0 && i + GROUP < count &&
               !stands_out(lb_run_from(run, (int64_t)i), lb_smaller(rival, best.low)))
            i += GROUP;
        marks |= lb_bits_of(run.head[i]) | (isnan(run.low[i]) ? NOT_A_NUMBER : 0);
        if (run.low[i] > best.low) {
            rival = lb_larger(best.high, rival);
            best = lb_value_in(run, i).tail;
            fold->place = fold->count + (int64_t)i;
        } else if (run.high[i] > rival) {
            rival = run.high[i];
        }
    }
    fold->so_far.tail = best;
    fold->rival = rival;
    fold->marks |= marks;
}

static lb_estimate maximum_of(lb_step_kind kind, const lb_fold *fold) {
    lb_bounds ends = {fold->so_far.tail.low, lb_larger(fold->rival, fold->so_far.tail.high)};
    uint64_t marks = fold->marks & MARKS;
    if (kind == LB_STEP_ARGMAX)
        return lb_marked(fold->rival < ends.low && !fold->marks
                             ? lb_exactly((double)fold->place)
                             : (lb_bounds){0, (double)(fold->count - 1)},
                         0);
    if (fold->marks & NOT_A_NUMBER)
        return lb_marked(lb_exactly(NAN), marks);
    if (kind == LB_STEP_AMAX)
        return lb_marked(ends, marks);
    if (isinf(ends.high) && marks & LB_MAY_OVERFLOW)
        return LB_ANY_VALUE;
    return lb_marked(lb_exactly(ends.high), marks | (ends.high == -INFINITY ? LB_MASKED : 0));
}

void lb_band_fold(lb_step_kind kind, lb_fold *fold, lb_run run, size_t count) {
    if (kind == LB_STEP_PROD)
        for (size_t i = 0; i < count; i++)
            multiply_up(fold, lb_value_in(run, i), !fold->count && !i);
    else
        (lb_is_maximum(kind) ? compare : add_up)(fold, run, count);
}

lb_estimate lb_band_finish(const lb_arithmetic *arithmetic, lb_step_kind kind,
                           const lb_fold *fold) {
    return kind == LB_STEP_PROD  ? product_of(arithmetic, fold)
           : lb_is_maximum(kind) ? maximum_of(kind, fold)
                                 : sum_of(arithmetic, kind, fold);
}

static bool holds_wholes(const lb_arithmetic *by, double share, const lb_line *line) {
    return line->whole && (share == 0 || line->most < lb_whole_limit(by->compute));
}

void lb_band_of_product(const lb_arithmetic *by, const double share[2], const lb_panel *panel,
                        lb_spot at, lb_run run, size_t count) {
    const lb_product *it = &panel->product;
    const lb_line *row = &it->row[at.row - panel->rect.at.row],
                  *col = &it->col[at.col - panel->rect.at.col];
    const lb_precision in = by->accumulate;
    const size_t first = (size_t)lb_offset_in(panel->rect, at);
    const double unit = lb_share_of(in, 1), factors = share[0] + share[1] + share[0] * share[1],
                 limit = holds_wholes(by, share[0], row)
                             ? lb_smaller(lb_whole_limit(in), in.largest)
                             : 0;
    for (size_t i = 0; i < count; i++) {
        lb_estimate exact = {it->head[first + i], {it->low[first + i], it->high[first + i]}};
        double size = it->size[first + i], terms = (double)lb_fewer(row->count, col[i].count);
        double reach =
            (factors + lb_smaller(terms, (double)by->depth + 1) * unit * (1 + factors)) * size +
            terms * in.least_normal;
        if (size == 0 || (size < limit && holds_wholes(by, share[1], &col[i])))
            reach = 0;
        lb_bounds ends = {exact.head + (exact.tail.low - reach),
                          exact.head + (exact.tail.high + reach)};
        bool below = (size - exact.head) / 2 + reach > in.largest,
             above = (size + exact.head) / 2 + reach > in.largest;
        lb_set_value(
            run, i,
            lb_marked((lb_bounds){below ? -INFINITY : ends.low, above ? INFINITY : ends.high},
                      below || above ? LB_MAY_OVERFLOW | LB_MAY_BE_NAN : 0));
    }
}

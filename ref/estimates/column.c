#include "ref/estimates/column.h"

#include "core/array.h"

/* A vector loop takes every lane as ordinary, and the few that are not are then mended singly. */

/* Whether lb_tidy has nothing to do. */
LB_INLINE bool is_plainly_tidy(lb_estimate a) {
    double size = lb_larger(-a.tail.low, a.tail.high);
    bool ordinary = lb_is_ordinary(a), finite = fabs(a.head) < INFINITY;
    return ordinary | !finite |
           ((a.head == 0) & (lb_smaller(-a.tail.low, a.tail.high) == 0) &
            ((size == 0) | (size >= LB_LEAST_BOUND)));
}

/* A tail is there if any but the highest is set, which may be the sign of a zero. */
LB_INLINE uint64_t bits_of_tail(lb_estimate a) {
    return lb_bits_of(a.tail.low) | lb_bits_of(a.tail.high);
}

/* It also takes its tail from what is not finite. */
LB_VECTORIZED(lb_lane_set, find_odd, (column), lb_column *column) {
    lb_lane_set odd = 0, tails = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        bool finite = fabs(column->head[i]) < INFINITY;
        column->low[i] = lb_only_if(finite, column->low[i]);
        column->high[i] = lb_only_if(finite, column->high[i]);
        odd |= (lb_lane_set)!is_plainly_tidy(lb_lane(column, i)) << i;
        tails |= bits_of_tail(lb_lane(column, i));
    }
    column->tails = tails << 1 != 0;
    return odd;
}

static lb_lane_set tidy_singly(lb_column *column, lb_lane_set lanes) {
    lb_lane_set doubt = 0;
    LB_EACH_LANE(i, lanes) {
        lb_estimate it = lb_lane(column, i);
        doubt |= lb_tidy(&it) ? 0 : LB_LANE(i);
        lb_set_lane(column, i, it);
        column->tails |= lb_has_tail(it);
    }
    return doubt;
}

lb_lane_set lb_column_tidy(lb_column *column, lb_lane_set need) {
    return tidy_singly(column, find_odd(column) & need);
}

/* The operations of estimate.h in fewer steps. Each end of a tail is worked out plainly, and then
 * moved by one margin for all its roundings and underflows. `side` is -1 for the low end, and 1 for
 * the high. An end that no tail adds to is exact, and stays. */

LB_INLINE double end_of_sum(double rounding, double a, double b, double side) {
    double tails = a + b, end = rounding + tails;
    return end +
           side * lb_only_if(tails != 0, fma(fabs(tails) + fabs(end), 0x1p-51, LB_LEAST_BOUND));
}

LB_INLINE lb_estimate quick_sum(lb_estimate a, lb_estimate b) {
    lb_estimate sum = lb_sum_of_heads(a, b);
    return (lb_estimate){sum.head,
                         {end_of_sum(sum.tail.low, a.tail.low, b.tail.low, -1),
                          end_of_sum(sum.tail.low, a.tail.high, b.tail.high, 1)}};
}

/* The end of a tail that gives this end of its product with `factor`. */
LB_INLINE double end_for(lb_bounds tail, double factor, double side) {
    return side < 0 ? (factor < 0 ? tail.high : tail.low) : (factor < 0 ? tail.low : tail.high);
}

/* The tail is the heads' rounding, plus a's head times b's tail, plus a's tail times all of b. That
 * is taken at its low end, and its width joins the margin. There are four roundings. */
LB_INLINE double end_of_product(lb_estimate a, lb_estimate b, double rounding, double side) {
    double of_a = end_for(a.tail, b.head, side), of_b = end_for(b.tail, a.head, side);
    double width = fma(fabs(b.head), 0x1p-50, b.tail.high - b.tail.low);
    double margin =
        fma(fabs(of_a), width,
            fma(fabs(of_b), fabs(a.head) * 0x1p-50, fma(fabs(rounding), 0x1p-50, LB_LEAST_BOUND)));
    return fma(a.head, of_b, fma(of_a, b.head + b.tail.low, rounding)) +
           side * lb_only_if(fabs(of_a) + fabs(of_b) != 0, margin);
}

LB_INLINE lb_estimate quick_product(lb_estimate a, lb_estimate b) {
    lb_estimate it = lb_product_of_heads(a, b);
    return (lb_estimate){
        it.head, {end_of_product(a, b, it.tail.low, -1), end_of_product(a, b, it.tail.low, 1)}};
}

/* The tail is the remainder, plus a's tail, less the quotient times b's tail, over all of b. There
 * are six roundings, and the numerator may underflow too. */
LB_INLINE double end_of_quotient(lb_estimate a, lb_estimate b, double quotient, double side) {
    double of_a = end_for(a.tail, b.head, side), of_b = end_for(b.tail, a.head, -side);
    double rest = fma(-quotient, b.head, a.head), per_b = 1 / (b.head + b.tail.low);
    double share = fma(b.tail.high - b.tail.low, 1.001 * fabs(per_b), 0x1p-50);
    double size = fabs(rest) + fabs(of_a);
    double margin = fma(fma(fma(fabs(quotient), fabs(of_b), size), share, 0x1p-1000), fabs(per_b),
                        LB_LEAST_BOUND);
    return fma(-quotient, of_b, rest + of_a) * per_b +
           side * lb_only_if(size + fabs(of_b) != 0, margin);
}

LB_INLINE lb_estimate quick_quotient(lb_estimate a, lb_estimate b) {
    double quotient = a.head / b.head;
    return (lb_estimate){quotient,
                         {end_of_quotient(a, b, quotient, -1), end_of_quotient(a, b, quotient, 1)}};
}

LB_INLINE bool is_good_sum_of_heads(lb_estimate a) {
    double size = fabs(a.head);
    return ((size >= LB_LEAST_HEAD) & (size <= 1 / LB_LEAST_HEAD)) | (size == 0);
}

/* A head in range shows that both factors were ordinary. The margin may have hidden the side of a
 * tiny tail. */
LB_INLINE bool is_good_product(lb_estimate a) {
    double overlap = lb_smaller(-a.tail.low, a.tail.high);
    return lb_is_ordinary(a) & ((overlap <= 0) | (overlap > 2 * LB_LEAST_BOUND));
}

/* Each returns the lanes that are not done. */
#define LANE_LOOP(name, operation, is_done)                                                        \
    LB_VECTORIZED(lb_lane_set, name, (out, a, b), lb_column *restrict out, const lb_column *a,     \
                  const lb_column *b) {                                                            \
        lb_lane_set odd = 0, tails = 0;                                                            \
        for (uint64_t i = 0; i < LB_LANES; i++) {                                                  \
            lb_estimate it = operation(lb_lane(a, i), lb_lane(b, i));                              \
            lb_set_lane(out, i, it);                                                               \
            odd |= (lb_lane_set)!is_done(it) << i;                                                 \
            tails |= bits_of_tail(it);                                                             \
        }                                                                                          \
        out->tails = tails << 1 != 0;                                                              \
        return odd;                                                                                \
    }

LANE_LOOP(add_heads, lb_sum_of_heads, is_good_sum_of_heads)
LANE_LOOP(add, quick_sum, lb_is_ordinary)
LANE_LOOP(multiply_heads, lb_product_of_heads, lb_is_ordinary)
LANE_LOOP(multiply, quick_product, is_good_product)
LANE_LOOP(divide_heads, lb_quotient_of_heads, lb_is_ordinary)
LANE_LOOP(divide, quick_quotient, is_good_product)

LB_VECTORIZED(void, negate, (out, a), lb_column *restrict out, const lb_column *a) {
    for (size_t i = 0; i < LB_LANES; i++)
        lb_set_lane(out, i, lb_negated(lb_lane(a, i)));
}

lb_lane_set lb_column_neg(lb_column *restrict out, const lb_column *a, const lb_column *b,
                          lb_lane_set need) {
    (void)b, (void)need;
    negate(out, a);
    out->tails = a->tails;
    return 0;
}

lb_lane_set lb_column_add(lb_column *restrict out, const lb_column *a, const lb_column *b,
                          lb_lane_set need) {
    lb_lane_set odd = (a->tails || b->tails ? add : add_heads)(out, a, b) & need;
    return odd ? lb_column_tidy(out, odd) : 0;
}

/* A factor by its sign and its size alone. */
typedef struct {
    double stand_in; /* a zero, an infinity or NaN itself; else its side */
    double near, far;
    bool special;
} factor;

LB_INLINE factor factor_of(lb_estimate a) {
    lb_bounds value = {a.head + a.tail.low, a.head + a.tail.high};
    double far = lb_larger(-value.low, value.high);
    bool special = !(fabs(a.head) < INFINITY) | (far == 0);
    return (factor){special ? a.head : lb_side_of(value),
                    lb_smaller(fabs(value.low), fabs(value.high)), far, special};
}

/* Of the lanes `odd`, it mends those with a special operand, and those whose result is a wide tail
 * alone. It returns the others. */
LB_INLINE lb_lane_set mend_by_sizes(lb_column *restrict out, const lb_column *a, const lb_column *b,
                                    lb_lane_set odd, bool divides) {
    lb_lane_set mended = 0, tails = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        factor x = factor_of(lb_lane(a, i)), y = factor_of(lb_lane(b, i));
        double sign = divides ? x.stand_in / y.stand_in : x.stand_in * y.stand_in;
        double near = (divides ? x.near / y.far : x.near * y.near) * (1 - 0x1p-50);
        double far = (divides ? x.far / y.near : x.far * y.far) * (1 + 0x1p-50);
        bool faint = (divides ? x.far : lb_smaller(x.far, y.far)) < LB_LEAST_BOUND;
        bool special = x.special | y.special;
        near = lb_only_if(!special & (near >= 2 * LB_LEAST_BOUND),
                          lb_smaller(near, 1 / LB_LEAST_BOUND));
        far = lb_only_if(!special, lb_larger(far, faint ? LB_LEAST_FAINT : LB_LEAST_BOUND));
        bool known = isunordered(x.stand_in, y.stand_in) |
                     ((x.special | (x.stand_in != 0)) & (y.special | (y.stand_in != 0)) &
                      (near <= 0.999 * far));
        uint64_t mends = (uint64_t)known & odd >> i;
        lb_estimate old = lb_lane(out, i), it = {lb_only_if(special, sign),
                                                 {sign < 0 ? -far : near, sign < 0 ? -near : far}};
        it = (lb_estimate){lb_pick(mends, it.head, old.head),
                           {lb_pick(mends, it.tail.low, old.tail.low),
                            lb_pick(mends, it.tail.high, old.tail.high)}};
        lb_set_lane(out, i, it);
        mended |= mends << i;
        tails |= bits_of_tail(it);
    }
    out->tails = tails << 1 != 0;
    return odd & ~mended;
}

LB_VECTORIZED(lb_lane_set, mend_coarsely, (out, a, b, odd, divides), lb_column *restrict out,
              const lb_column *a, const lb_column *b, lb_lane_set odd, bool divides) {
    return divides ? mend_by_sizes(out, a, b, odd, true) : mend_by_sizes(out, a, b, odd, false);
}

static lb_lane_set mend_products(lb_column *out, const lb_column *a, const lb_column *b,
                                 lb_lane_set odd, bool divides) {
    lb_lane_set doubt = 0;
    LB_EACH_LANE(i, odd ? mend_coarsely(out, a, b, odd, divides) : 0) {
        lb_estimate x = lb_lane(a, i), y = lb_lane(b, i);
        /* Only as the first factor is a tail alone the whole product, which keeps its sign. */
        lb_estimate it = divides       ? lb_quotient_of(x, y)
                         : y.head == 0 ? lb_product_of(y, x)
                                       : lb_product_of(x, y);
        if (x.head != 0 && y.head != 0 && !lb_is_ordinary((lb_estimate){.head = it.head}))
            it = (lb_estimate){0, lb_times(lb_value_of(x),
                                           divides ? lb_one_over(lb_value_of(y)) : lb_value_of(y))};
        bool known = !lb_is_special(x) && !lb_is_special(y) &&
                     (!divides || factor_of(y).stand_in != 0) && lb_tidy(&it);
        doubt |= known ? 0 : LB_LANE(i);
        lb_set_lane(out, i, it);
        out->tails |= lb_has_tail(it);
    }
    return doubt;
}

lb_lane_set lb_column_mul(lb_column *restrict out, const lb_column *a, const lb_column *b,
                          lb_lane_set need) {
    lb_lane_set odd = (a->tails || b->tails ? multiply : multiply_heads)(out, a, b);
    return mend_products(out, a, b, odd & need, false);
}

lb_lane_set lb_column_div(lb_column *restrict out, const lb_column *a, const lb_column *b,
                          lb_lane_set need) {
    lb_lane_set odd = (a->tails || b->tails ? divide : divide_heads)(out, a, b);
    return mend_products(out, a, b, odd & need, true);
}

/* Whether the tails might change the order of the heads in some lane. */
LB_INLINE bool are_close(const lb_column *a, const lb_column *b) {
    uint64_t close = 0;
    for (size_t i = 0; i < LB_LANES; i++) {
        double tails = (fabs(a->low[i]) + fabs(a->high[i])) + (fabs(b->low[i]) + fabs(b->high[i]));
        close |= (fabs(a->head[i] - b->head[i]) <= 2 * tails) & (tails > 0);
    }
    return close;
}

/* `order` is the sign of a - b that makes a lane true. `out` has never had a tail. */
LB_VECTORIZED(lb_lane_set, compare, (out, a, b, order), lb_column *restrict out, const lb_column *a,
              const lb_column *b, double order) {
    lb_lane_set doubt = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double x = a->head[i], y = b->head[i];
        out->head[i] = (order < 0 ? x < y : x == y) ? 1 : 0;
    }
    for (uint64_t i = 0, end = a != b && (a->tails || b->tails) && are_close(a, b) ? LB_LANES : 0;
         i < end; i++) {
        lb_bounds apart = lb_value_of(lb_sum_of(lb_lane(a, i), lb_negated(lb_lane(b, i))));
        bool finite = fabs(a->head[i]) + fabs(b->head[i]) < INFINITY;
        out->head[i] = lb_only_if(!finite, out->head[i]) +
                       lb_only_if(finite & (lb_side_of(apart) == order), 1);
        doubt |= (lb_lane_set)(finite & (apart.low < 0) & (apart.high > 0)) << i;
    }
    return doubt;
}

lb_lane_set lb_column_less(lb_column *restrict out, const lb_column *a, const lb_column *b,
                           lb_lane_set need) {
    return compare(out, a, b, -1) & need;
}

lb_lane_set lb_column_equal(lb_column *restrict out, const lb_column *a, const lb_column *b,
                            lb_lane_set need) {
    return compare(out, a, b, 0) & need;
}

/* With s the head's root and r = h - s^2 + t, sqrt(h + t) is s + r / 2s, less under r^2 / 4s^3. For
 * an ordinary estimate, r is under 2^-29 s^2. */
LB_INLINE lb_estimate root_of(lb_estimate a, lb_estimate unused) {
    double root = sqrt(a.head), per_root = 0.5 / root;
    lb_bounds rise = lb_scaled(per_root, lb_plus(lb_exactly(fma(-root, root, a.head)), a.tail));
    double share = 0x1p-51 + 4 * per_root * lb_larger(-rise.low, rise.high);
    return (void)unused,
           (lb_estimate){
               root, {rise.low - share * fabs(rise.low), rise.high + 0x1p-51 * fabs(rise.high)}};
}

LANE_LOOP(take_root, root_of, lb_is_ordinary)

lb_lane_set lb_column_sqrt(lb_column *restrict out, const lb_column *a, const lb_column *b,
                           lb_lane_set need) {
    lb_lane_set doubt = 0;
    LB_EACH_LANE(i, take_root(out, a, b) & need) {
        double stand_in = factor_of(lb_lane(a, i)).stand_in;
        lb_estimate x = lb_lane(a, i), root = {.head = sqrt(stand_in)};
        lb_bounds value = lb_value_of(x);
        if (!lb_is_special(x) && stand_in > 0)
            root = (lb_estimate){0, lb_outward(sqrt(value.low), sqrt(value.high))};
        doubt |= (lb_is_special(x) || stand_in != 0) && lb_tidy(&root) ? 0 : LB_LANE(i);
        lb_set_lane(out, i, root);
        out->tails |= lb_has_tail(root);
    }
    return doubt;
}

LB_VECTORIZED(void, floor_heads, (out, a), lb_column *restrict out, const lb_column *a) {
    for (size_t i = 0; i < LB_LANES; i++)
        lb_set_lane(out, i, (lb_estimate){.head = floor(a->head[i])});
}

/* Where a double holds no fraction, it is enough that the floor is within one of the number. */
lb_lane_set lb_column_floor(lb_column *restrict out, const lb_column *a, const lb_column *b,
                            lb_lane_set need) {
    lb_lane_set doubt = 0;
    (void)b;
    floor_heads(out, a);
    LB_EACH_LANE(i, a->tails ? need : 0) {
        lb_estimate x = lb_lane(a, i), whole = {.head = rint(x.head)};
        if (!lb_has_tail(x))
            continue;
        lb_bounds rest =
            x.head == whole.head ? x.tail : lb_plus(lb_exactly(x.head - whole.head), x.tail);
        double below = floor(rest.low);
        if (rest.low == rest.high || (fabs(below) < 0x1p51 && rest.high <= below + 1))
            whole = lb_sum_of_heads(whole, (lb_estimate){.head = below + 0});
        else if (fabs(x.head) > 0x1p52 || rest.low > 0x1p52 || rest.high < -0x1p52)
            whole.tail = lb_plus(rest, (lb_bounds){-2, 1});
        else
            doubt |= LB_LANE(i);
        lb_set_lane(out, i, whole);
    }
    return doubt | lb_column_tidy(out, need & ~doubt);
}

LB_VECTORIZED(lb_lane_set, unknown, (column), const lb_column *column) {
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < LB_LANES; i++)
        set |= (lb_lane_set)lb_is_unknown(lb_lane(column, i)) << i;
    return set;
}

lb_lane_set lb_column_unknown(const lb_column *column) {
    return column->tails ? unknown(column) : 0;
}

LB_VECTORIZED(lb_lane_set, truth, (column), const lb_column *column) {
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < LB_LANES; i++)
        set |= (lb_lane_set)(column->head[i] != 0) << i;
    return set;
}

lb_lane_set lb_column_truth(const lb_column *column) {
    return truth(column);
}

LB_VECTORIZED(void, blend, (out, a, b, first), double *restrict out, const double *a,
              const double *b, lb_lane_set first) {
    for (uint64_t i = 0; i < LB_LANES; i++)
        out[i] = lb_pick(first >> i & 1, a[i], b[i]);
}

void lb_column_blend(lb_column *restrict out, const lb_column *a, const lb_column *b,
                     lb_lane_set first) {
    blend(out->head, a->head, b->head, first);
    if (a->tails || b->tails || out->tails) {
        blend(out->low, a->low, b->low, first);
        blend(out->high, a->high, b->high, first);
    }
    out->tails = a->tails || b->tails;
}

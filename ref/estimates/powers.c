#include "ref/estimates/powers.h"

#include <stdlib.h>

#include "ref/estimates/expansions.h"
#include "ref/estimates/reductions.h"

enum { MOST_PLAIN = 390, MOST_POWER = 1 << 28 }; /* exponents */

#define PLAIN_ARGUMENT 256.0 /* of exp */

static int power_in(const lb_powers *powers, size_t i) {
    return powers->far >> i & 1 ? powers->exponent[i] : 0;
}

static void set_power(lb_powers *powers, size_t i, int exponent) {
    powers->exponent[i] = exponent;
    powers->far = (powers->far & ~LB_LANE(i)) | (exponent ? LB_LANE(i) : 0);
}

void lb_copy_powers(lb_powers *to, const lb_powers *from, lb_lane_set lanes) {
    LB_EACH_LANE(i, from->far & lanes)
    set_power(to, i, from->exponent[i]);
}

/* It never underflows to 0. */
static double bound_shifted(double bound, int by) {
    return bound == 0 ? 0 : copysign(fmax(fabs(ldexp(bound, by)), DBL_MIN), bound);
}

/* a 2^by */
static lb_estimate shifted(lb_estimate a, int by) {
    if (!by || lb_is_special(a))
        return a;
    lb_estimate it = {.head = ldexp(a.head, by)};
    bool ordinary = lb_is_ordinary(it);
    if (ordinary && !lb_has_tail(a))
        return it;
    lb_bounds tail = ordinary ? a.tail : lb_value_of(a);
    tail = (lb_bounds){bound_shifted(tail.low, by), bound_shifted(tail.high, by)};
    bool exact = ordinary && tail.low == tail.high && fabs(tail.low) >= LB_LEAST_BOUND;
    return (lb_estimate){ordinary ? it.head : 0, exact ? tail : lb_outward(tail.low, tail.high)};
}

/* The lanes whose heads are finite, not 0, and not between these sizes. */
LB_VECTORIZED(lb_lane_set, find_outside, (column, least, most), const lb_column *column,
              double least, double most) {
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < LB_LANES; i++) {
        double size = fabs(column->head[i]);
        set |= (lb_lane_set)(((size > 0) & (size < least)) | ((size > most) & (size < INFINITY)))
               << i;
    }
    return set;
}

lb_lane_set lb_rescale(lb_column *column, lb_powers *powers, lb_lane_set need) {
    lb_lane_set doubt = 0;
    powers->far &= need;
    LB_EACH_LANE(i, powers->far | (need & find_outside(column, ldexp(1, -MOST_PLAIN),
                                                       ldexp(1, MOST_PLAIN)))) {
        lb_estimate it = lb_lane(column, i);
        int had = power_in(powers, i);
        int exponent = lb_is_special(it) ? 0 : had + (it.head == 0 ? 0 : ilogb(it.head));
        int power = abs(exponent) > MOST_PLAIN ? exponent : 0;
        it = shifted(it, had - power);
        lb_set_lane(column, i, it);
        column->tails |= lb_has_tail(it);
        doubt |= abs(power) > MOST_POWER || (it.tail.low == -INFINITY && it.tail.high == INFINITY)
                     ? LB_LANE(i)
                     : 0;
        set_power(powers, i, power);
    }
    return doubt;
}

/* exp(x) is 2^power exp(x - power log 2). Far out, a bound is enough, and exp gives only that for
 * an argument of 600. */
static int reduce_exponent(lb_estimate *x) {
    enum { FAR_OUT = 8192 };
    lb_bounds value = lb_value_of(*x);
    if (isfinite(x->head) && (value.low > FAR_OUT || value.high < -FAR_OUT)) {
        *x = (lb_estimate){.head = copysign(600, value.low)};
        return value.low > 0 ? FAR_OUT : -FAR_OUT;
    }
    if (!isfinite(x->head) || fabs(x->head) <= PLAIN_ARGUMENT)
        return 0;
    int power = (int)(x->head / M_LN2);
    *x = lb_sum_of(*x, lb_log_of_power(-power));
    lb_tidy(x);
    return power;
}

/* The power of a step's result, for x 2^p and y 2^q. The operands are changed to suit it. */
static int take_power(lb_step_kind kind, lb_estimate *x, int p, lb_estimate *y, int q) {
    int common = 0;
    switch (kind) {
    case LB_STEP_NEG:
        return p;
    case LB_STEP_MUL:
        return p + q;
    case LB_STEP_DIV:
        return p - q;
    case LB_STEP_LOG:
        return 0;
    case LB_STEP_SQRT:
        *x = shifted(*x, p % 2);
        return p / 2;
    case LB_STEP_EXP:
        *x = shifted(*x, p);
        return reduce_exponent(x);
    case LB_STEP_TURN:
        if (p > 0)
            *x = p < DBL_MAX_EXP && !lb_has_tail(*x) ? (lb_estimate){.head = ldexp(x->head, p)}
                                                     : shifted(*x, p);
        return p > 0 ? 0 : p;
    case LB_STEP_ADD:
    case LB_STEP_LESS:
    case LB_STEP_EQUAL:
        common = lb_is_special(*x) || (q > p && !lb_is_special(*y)) ? q : p;
        break;
    default:
        break;
    }
    *x = shifted(*x, p - common);
    *y = shifted(*y, q - common);
    return kind == LB_STEP_ADD ? common : 0;
}

bool lb_take_powers(lb_step_kind kind, lb_far_column a, lb_far_column b, lb_lane_set need,
                    lb_column plain[2], lb_powers *powers) {
    need &= a.powers->far | b.powers->far |
            (kind == LB_STEP_EXP ? find_outside(a.column, 0, PLAIN_ARGUMENT) : 0);
    if (!need)
        return false;
    plain[0] = *a.column;
    plain[1] = *b.column;
    LB_EACH_LANE(i, need) {
        lb_estimate x = lb_lane(a.column, i), y = lb_lane(b.column, i);
        set_power(powers, i,
                  take_power(kind, &x, power_in(a.powers, i), &y, power_in(b.powers, i)));
        lb_set_lane(&plain[0], i, x);
        lb_set_lane(&plain[1], i, y);
        plain[0].tails |= lb_has_tail(x);
        plain[1].tails |= lb_has_tail(y);
    }
    return true;
}

lb_lane_set lb_give_powers(lb_step_kind kind, lb_far_column a, const lb_estimate *slope,
                           lb_lane_set need, lb_column *out, lb_powers *powers) {
    lb_lane_set changed = 0;
    LB_EACH_LANE(i, kind == LB_STEP_LOG || slope ? a.powers->far & need : 0) {
        int power = a.powers->exponent[i];
        lb_estimate x = lb_lane(a.column, i);
        if (kind == LB_STEP_LOG && isfinite(out->head[i])) {
            lb_set_lane(out, i, lb_sum_of(lb_lane(out, i), lb_log_of_power(power)));
        } else if (slope && x.head != 0 && power < LB_LINEAR_BELOW) {
            lb_set_lane(out, i, lb_product_of(x, *slope));
            set_power(powers, i, power);
        } else {
            continue;
        }
        changed |= LB_LANE(i);
    }
    lb_lane_set doubt = changed ? lb_column_tidy(out, changed) : 0;
    return doubt | lb_rescale(out, powers, need & ~doubt);
}

/* A subnormal is rounded in its units, which are the last place of a sum with 2^52. */
void lb_settle_far(lb_far_column a, lb_lane_set need, lb_settled *out) {
    const int least_place = DBL_MIN_EXP - DBL_MANT_DIG;
    const lb_estimate rounder = {.head = 0x1p52};
    lb_column near = *a.column;
    lb_lane_set subnormal = 0;
    LB_EACH_LANE(i, a.powers->far & need) {
        lb_estimate x = lb_lane(a.column, i);
        lb_bounds value = lb_value_of(x);
        double side = lb_side_of(value);
        int power = a.powers->exponent[i];
        if (side == 0 || !(ldexp(fmax(-value.low, value.high), power) < DBL_MIN))
            continue;
        x = shifted(side < 0 ? lb_negated(x) : x, power - least_place);
        lb_set_lane(&near, i, lb_has_tail(x) ? lb_sum_of(rounder, x) : lb_sum_of_heads(rounder, x));
        subnormal |= lb_is_ordinary(lb_lane(&near, i)) ? LB_LANE(i) : 0;
        if (!(subnormal >> i & 1))
            lb_set_lane(&near, i, lb_lane(a.column, i));
    }
    lb_settle_floats(LB_F64, &near, need, out);
    LB_EACH_LANE(i, a.powers->far & need) {
        lb_bounds value = lb_value_of(lb_lane(a.column, i));
        int power = a.powers->exponent[i];
        double side = lb_side_of(value), want = ldexp(lb_double_of(out->bits[i]), power);
        if (subnormal >> i & 1) {
            want = side * lb_double_of(out->bits[i] - lb_bits_of(rounder.head));
        } else if (side != 0 && isinf(ldexp(fmin(fabs(value.low), fabs(value.high)), power))) {
            want = side * INFINITY;
            out->offset[i] = out->radius[i] = 0;
            out->mark[i] = LB_PLAIN;
        } else if (!(fabs(want) > DBL_MIN && isfinite(want))) {
            out->mark[i] = LB_IN_DOUBT;
        }
        out->bits[i] = lb_bits_of(want);
    }
}

#include "ref/estimates/wholes.h"

#include "ref/exact/interval.h"

bool lb_estimate_whole(lb_estimate a, __int128 *n) {
    if (!(fabs(a.head) < 0x1p126) || a.tail.low != a.tail.high || a.head != rint(a.head) ||
        a.tail.low != rint(a.tail.low))
        return false;
    *n = fabs(a.head) < 0x1p53 ? (int64_t)a.head : (__int128)a.head + (__int128)a.tail.low;
    return a.tail.low == 0 || fabs(a.head) >= 0x1p53;
}

/* Exact up to 106 bits. */
static lb_estimate from_whole(__int128 n) {
    double head = (double)n;
    return (lb_estimate){head, lb_exactly((double)(n - (__int128)head))};
}

lb_lane_set lb_column_whole(lb_whole_function *f, lb_column *restrict out, const lb_column *a,
                            const lb_column *b, lb_lane_set need) {
    lb_lane_set doubt = 0;
    LB_EACH_LANE(i, need) {
        __int128 m, n;
        if (fabs(a->head[i]) < 0x1p64 && fabs(b->head[i]) < 0x1p64 &&
            lb_estimate_whole(lb_lane(a, i), &m) && lb_estimate_whole(lb_lane(b, i), &n))
            lb_set_lane(out, i, from_whole(f(m, n)));
        else
            doubt |= LB_LANE(i);
    }
    return doubt | lb_column_tidy(out, need & ~doubt);
}

/* By long division. */
static double remainder_of(double x, double y) {
    const lb_type_info *f64 = &lb_types[LB_F64];
    lb_split top = lb_split_magnitude(f64, lb_bits_of(x)),
             bottom = lb_split_magnitude(f64, lb_bits_of(y));
    if (fabs(x) < fabs(y))
        return x;
    uint64_t rest = top.significand % bottom.significand;
    for (int left = top.exponent - bottom.exponent; left > 0; left -= 64)
        rest =
            (uint64_t)(((unsigned __int128)rest << (left < 64 ? left : 64)) % bottom.significand);
    return copysign(ldexp((double)rest, bottom.exponent), x);
}

lb_lane_set lb_column_remainder(lb_column *restrict out, const lb_column *a, const lb_column *b,
                                lb_lane_set need) {
    lb_lane_set left_out = 0;
    LB_EACH_LANE(i, need) {
        lb_estimate x = lb_lane(a, i), y = lb_lane(b, i);
        if (lb_has_tail(x) || lb_has_tail(y) || lb_is_special(x) || lb_is_special(y))
            left_out |= LB_LANE(i);
        else
            lb_set_lane(out, i, (lb_estimate){.head = remainder_of(x.head, y.head)});
    }
    return left_out | lb_column_tidy(out, need & ~left_out);
}

enum { LEAST_EXPONENT = -52, EXPONENTS = 1024, RATE_WORDS = 3 };

/* The fraction of a turn in 2^exponent radians, less under 2^-191. Its highest word is first. */
static const uint64_t *rate_of(int exponent) {
    static uint64_t rates[EXPONENTS][RATE_WORDS];
    uint64_t *rate = rates[exponent - LEAST_EXPONENT];
    if (rate[0])
        return rate;
    LB_REAL(turns, EXPONENTS + 2 * 64 * RATE_WORDS);
    mpfr_const_pi(turns, MPFR_RNDU);
    mpfr_ui_div(turns, 1, turns, MPFR_RNDD);
    mpfr_mul_2si(turns, turns, exponent - 1, MPFR_RNDD);
    for (int word = 0; word < RATE_WORDS; word++) {
        mpfr_frac(turns, turns, MPFR_RNDD);
        mpfr_mul_2ui(turns, turns, 64, MPFR_RNDD);
        rate[word] = mpfr_get_uj(turns, MPFR_RNDD);
    }
    return rate;
}

/* The fraction of a turn in |x| radians, from -1/2 to 1/2. The significand's product with the rate
 * gives it to within 2^-127, and two doubles hold all but the last 22 bits of that. */
static lb_estimate turns_in(double x) {
    lb_split split = lb_split_magnitude(&lb_types[LB_F64], lb_bits_of(x));
    const uint64_t *rate = rate_of(split.exponent);
    unsigned __int128 wide = split.significand;
    __int128 bits = (__int128)((wide * rate[0] << 64) + wide * rate[1] + (wide * rate[2] >> 64));
    uint64_t second = (uint64_t)(bits >> 22) & (((uint64_t)1 << 53) - 1);
    lb_estimate it = lb_sum_of_heads((lb_estimate){.head = (double)(int64_t)(bits >> 75) * 0x1p-53},
                                     (lb_estimate){.head = (double)(int64_t)second * 0x1p-106});
    return (lb_estimate){it.head, {it.tail.low - 0x1p-105, it.tail.low + 0x1p-105}};
}

lb_lane_set lb_column_turn(lb_column *restrict out, const lb_column *a, const lb_column *b,
                           lb_lane_set need) {
    static const lb_estimate two_pi = {0x1.921fb54442d18p2,
                                       {0x1.1a62633145c06p-52, 0x1.1a62633145c08p-52}};
    lb_column turns = {0}, whole_turn = {.tails = true}, angle, kept = *a;
    lb_lane_set large = 0;
    (void)b;
    LB_EACH_LANE(i, need) {
        double x = a->head[i];
        if (!(fabs(x) >= 8 && fabs(x) < INFINITY))
            continue;
        large |= LB_LANE(i);
        lb_set_lane(&turns, i, x < 0 ? lb_negated(turns_in(x)) : turns_in(x));
        lb_set_lane(&whole_turn, i, two_pi);
        kept.head[i] = 0;
    }
    if (!large) {
        *out = *a;
        return 0;
    }
    lb_lane_set doubt = lb_column_tidy(&turns, large);
    doubt |= lb_column_mul(&angle, &turns, &whole_turn, large & ~doubt);
    doubt |= lb_column_add(&turns, &angle, &kept, large & ~doubt);
    lb_column_blend(out, &turns, a, large);
    return doubt;
}

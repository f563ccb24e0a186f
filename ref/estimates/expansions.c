#include "ref/estimates/expansions.h"

#include <stdlib.h>

#include "ref/estimates/reductions.h"
#include "ref/formulas/number.h"
#include "ref/ops/functions.h"

/* With d = x - centre and t = d / reach, f(x) = value + d (slope + t P(t)). P has the other terms.
 * The first two are estimates, so a result that is exact at the centre is exact, and one beside it
 * has an error relative to d.
 *
 * P's first terms are summed in pairs of doubles. Its error bound adds up Lagrange's remainder,
 * what its doubles miss of the coefficients, the rounding in Horner's rule (as in
 * ref/screens/taylor_model.c), and the doubt in t. */

enum { BENDS = LB_MAX_TERMS - 3, MOST_PAIRS = 4 };
enum { FIRST_BITS = 4, BITS_STEP = 2, LAST_BITS = 24, SLOT_BITS = 16 };

enum { MOST_AT_ZERO = -6, LEAST_AT_ZERO = -10 }; /* the exponent of the reach there */

#define EXP_RANGE                                                                                  \
    500.0 /* beyond it, exp of a tail is only known to be under 2^-720, or over 2^720 */

typedef struct {
    double target; /* of the function's size near the centre */
    int pairs;
    double most_centre; /* and its reciprocal. Beyond, an expansion would serve too few to pay. */
} accuracy;

static const accuracy usual_accuracy = {0x1p-65, 1, INFINITY},
                      fine_accuracy = {0x1p-85, MOST_PAIRS, 0x1p32};

typedef struct {
    uint64_t key; /* the centre's bits, plus their number; 0 in an empty slot */
    bool good;
    double centre, per_reach;
    lb_estimate value, slope;
    double bend[BENDS], bend_rest[MOST_PAIRS];
    double error, error_per_t, error_per_doubt;
} expansion;

struct lb_expansions {
    const lb_reference *f;
    accuracy accuracy;
    expansion at_zero;
    lb_estimate slope_at_zero;
    lb_estimate special[4]; /* at 0, infinity, -0 and -infinity */
    size_t count;
    expansion slot[1 << SLOT_BITS];
};

/* Takes from c the nearest double, unless that is too small. */
static double take_double(mpfi_ptr c) {
    double nearest = mpfi_get_d(c);
    nearest = fabs(nearest) < LB_LEAST_BOUND ? 0 : nearest;
    mpfi_sub_d(c, c, nearest);
    return nearest;
}

/* In doubles, each step rounds a term once, and leaves out the rest of t. In pairs, a step has five
 * roundings of rests, which stay under 2^-49 of the terms. */
static void bound_errors(expansion *it, int pairs, mpfi_t *at_centre, mpfi_srcptr remainder,
                         int reach) {
    it->error_per_t = lb_upper_bound(remainder, (long)(LB_MAX_TERMS - 2) * reach);
    it->error_per_doubt = 0;
    for (int k = 0; k < BENDS; k++) {
        mpfi_ptr c = at_centre[k + 2];
        mpfi_mul_2si(c, c, (long)(k + 1) * reach);
        it->bend[k] = take_double(c);
        if (k < pairs)
            it->bend_rest[k] = take_double(c);
        double rounding = 0x1p-96 + (k < pairs ? 0 : (2 * (k - pairs) + 1) * 0x1p-53);
        double error = lb_upper_bound(c, 0) + rounding * fabs(it->bend[k]);
        if (k == 0)
            it->error = error;
        else
            it->error_per_t += error;
        it->error_per_doubt += k * fabs(it->bend[k]);
    }
}

/* The reach is a power of two. Arguments may lie a little past it, so the enclosure does too. */
static void build(const lb_expansions *all, expansion *it, double centre, double reach) {
    const lb_reference *f = all->f;
    lb_frame frame = {.precision = LB_FIRST_PRECISION};
    LB_INTERVAL(x, frame.precision);
    LB_JET(at_centre);
    LB_JET(over_all);
    it->good = false;
    it->centre = centre;
    it->per_reach = 1 / reach;
    mpfi_interv_d(x, centre - reach * (1 + 0x1p-10), centre + reach * (1 + 0x1p-10));
    if (!(mpfr_cmp_d(&x->left, f->domain[0]) > 0 && mpfr_cmp_d(&x->right, f->domain[1]) < 0))
        return;
    lb_jet_grow(&(lb_frame){.precision = 64}, &over_all, LB_MAX_TERMS);
    f->series(f, over_all.c, LB_MAX_TERMS, x);
    double allowed = all->accuracy.target * lb_upper_bound(over_all.c[0], 0);
    if (!(lb_upper_bound(over_all.c[LB_MAX_TERMS - 1], (long)(LB_MAX_TERMS - 1) * ilogb(reach)) <=
          allowed / 2) ||
        !isfinite(allowed))
        return;
    mpfi_set_d(x, centre);
    lb_jet_grow(&frame, &at_centre, LB_MAX_TERMS);
    f->series(f, at_centre.c, LB_MAX_TERMS - 1, x);
    bound_errors(it, all->accuracy.pairs, at_centre.c, over_all.c[LB_MAX_TERMS - 1], ilogb(reach));
    it->good = (it->error + it->error_per_t) * reach <= allowed &&
               lb_is_ordinary((lb_estimate){.head = it->per_reach}) &&
               mpfi_bounded_p(at_centre.c[0]) && mpfi_bounded_p(at_centre.c[1]);
    if (it->good) {
        it->value = lb_estimate_from(NULL, at_centre.c[0]);
        it->slope = lb_estimate_from(NULL, at_centre.c[1]);
    }
}

lb_expansions *lb_expansions_new(const lb_reference *f, bool fine) {
    static const double specials[] = {0.0, INFINITY, -0.0, -INFINITY};
    lb_expansions *all = calloc(1, sizeof *all);
    if (!all)
        return NULL;
    all->f = f;
    all->accuracy = fine ? fine_accuracy : usual_accuracy;
    for (int power = MOST_AT_ZERO; power >= LEAST_AT_ZERO && !all->at_zero.good; power--)
        build(all, &all->at_zero, 0, ldexp(1, power));
    const expansion *it = &all->at_zero;
    double bend = ldexp(fabs(it->bend[0]) + it->error + it->error_per_t + it->error_per_doubt,
                        LB_LINEAR_BELOW - LEAST_AT_ZERO + 1);
    if (it->good && lb_is_special(it->value))
        all->slope_at_zero = lb_sum_of(it->slope, (lb_estimate){0, {-bend, bend}});
    for (size_t i = 0; i < LB_COUNT(specials); i++) {
        LB_NUMBER(x);
        LB_NUMBER(y);
        lb_number_special(&x, specials[i]);
        if (f->value || specials[i] == 0 || specials[i] < f->domain[0] ||
            specials[i] > f->domain[1])
            lb_number_smooth(&(lb_frame){LB_FIRST_PRECISION, 1, NULL}, &y, f, &x);
        all->special[i] = lb_estimate_number(&y);
    }
    return all;
}

const lb_estimate *lb_slope_at_zero(const lb_expansions *expansions) {
    return lb_is_ordinary(expansions->slope_at_zero) ? &expansions->slope_at_zero : NULL;
}

void lb_expansions_free(lb_expansions *expansions) {
    free(expansions);
}

static const expansion *with_bits(lb_expansions *all, double x, int bits) {
    uint64_t half = (uint64_t)1 << (51 - bits), centre = (lb_bits_of(x) + half) & ~(2 * half - 1);
    uint64_t key = centre | (uint64_t)bits, place = key * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
    while (all->slot[place].key && all->slot[place].key != key)
        place = (place + 1) % LB_COUNT(all->slot);
    if (all->slot[place].key)
        return &all->slot[place];
    if (++all->count > LB_COUNT(all->slot) / 4 * 3) { /* an expansion is the same if built again */
        memset(all->slot, 0, sizeof all->slot);
        all->count = 1;
        place = key * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
    }
    all->slot[place].key = key;
    build(all, &all->slot[place], lb_double_of(centre),
          ldexp(lb_binade(lb_double_of(centre)), -bits - 1));
    return &all->slot[place];
}

/* Null if there is none. */
LB_INLINE const expansion *expansion_at(lb_expansions *all, double x) {
    if (fabs(x) * all->at_zero.per_reach < 1 && all->at_zero.good)
        return &all->at_zero;
    if (fabs(x) > all->accuracy.most_centre || fabs(x) * all->accuracy.most_centre < 1)
        return NULL;
    for (int bits = FIRST_BITS; bits <= LAST_BITS && x != 0; bits += BITS_STEP) {
        const expansion *it = with_bits(all, x, bits);
        if (it->good)
            return it;
    }
    return NULL;
}

/* The value where it needs no expansion. */
LB_INLINE bool is_plain(const lb_expansions *all, lb_estimate x, lb_estimate *value) {
    if (fabs(x.head) < EXP_RANGE / 2 && x.head > all->f->domain[0] && x.head < all->f->domain[1] &&
        x.head != 0)
        return false;
    lb_bounds range = lb_value_of(x);
    if (isnan(x.head) ||
        (!lb_is_special(x) && (range.high <= all->f->domain[0] || range.low >= all->f->domain[1])))
        *value = (lb_estimate){.head = NAN};
    else if (lb_is_special(x))
        *value = all->special[(x.head != 0) + 2 * !!signbit(x.head)];
    else if (all->f == &lb_ref_exp && (range.high < -EXP_RANGE || range.low > EXP_RANGE))
        *value = (lb_estimate){0, range.low > 0 ? (lb_bounds){0x1p720, INFINITY}
                                                : (lb_bounds){0, 0x1p-720}};
    else
        return false;
    return true;
}

/* The parts of the formula above. */
typedef struct {
    lb_column value, slope, d, per_reach, sum;
} parts;

/* Horner's rule at t + t_rest. The result is a head and an exact tail. */
LB_INLINE lb_estimate polynomial(const expansion *it, int pairs, double t, double t_rest) {
    double sum = it->bend[BENDS - 1], rest = 0;
    for (int k = BENDS - 2; k >= pairs; k--)
        sum = fma(sum, t, it->bend[k]);
    for (int k = pairs - 1; k >= 0; k--) {
        lb_estimate product =
            lb_product_of_heads((lb_estimate){.head = sum}, (lb_estimate){.head = t});
        lb_estimate next = lb_sum_of_heads(product, (lb_estimate){.head = it->bend[k]});
        rest = next.tail.low + fma(rest, t, fma(sum, t_rest, product.tail.low + it->bend_rest[k]));
        sum = next.head;
    }
    return (lb_estimate){sum, lb_exactly(rest)};
}

/* False if the argument is out of the expansion's reach. */
LB_INLINE bool expand(const expansion *it, int pairs, lb_estimate x, parts *restrict out,
                      size_t i) {
    lb_estimate d = {x.head - it->centre, x.tail};
    lb_estimate start = lb_sum_of_heads(d, (lb_estimate){.head = d.tail.low});
    double t = start.head * it->per_reach, doubt = (d.tail.high - d.tail.low) * it->per_reach;
    double most = fabs(t) + doubt;
    lb_estimate sum = polynomial(it, pairs, t, start.tail.low * it->per_reach);
    double error =
        1.02 * (it->error + it->error_per_t * most + it->error_per_doubt * doubt) + LB_LEAST_BOUND;
    lb_set_lane(&out->value, i, it->value);
    lb_set_lane(&out->slope, i, it->slope);
    lb_set_lane(&out->d, i, d);
    lb_set_lane(&out->sum, i,
                (lb_estimate){sum.head, {sum.tail.low - error, sum.tail.low + error}});
    out->per_reach.head[i] = it->per_reach;
    return most <= 1 + 0x1p-11;
}

/* Gives each lane its parts or else a plain value, and returns those that get neither. */
LB_VECTORIZED(lb_lane_set, find_parts, (all, a, need, p, plain, expanded), lb_expansions *all,
              const lb_column *a, lb_lane_set need, parts *restrict p, lb_column *restrict plain,
              lb_lane_set *expanded) {
    lb_lane_set doubt = 0;
    LB_EACH_LANE(i, need) {
        lb_estimate x = lb_lane(a, i), value;
        const expansion *it;
        if (is_plain(all, x, &value)) {
            lb_set_lane(plain, i, value);
            doubt |= value.tail.low > -INFINITY ? 0 : LB_LANE(i);
        } else if ((it = expansion_at(all, x.head)) &&
                   (all->accuracy.pairs == 1 ? expand(it, 1, x, p, i)
                                             : expand(it, MOST_PAIRS, x, p, i))) {
            *expanded |= LB_LANE(i);
        } else {
            doubt |= LB_LANE(i);
        }
    }
    return doubt;
}

static lb_lane_set apply(lb_expansions *all, lb_column *restrict out, const lb_column *a,
                         lb_lane_set need) {
    parts p;
    lb_column plain, one, other;
    memset(&p, 0, sizeof p);
    memset(&plain, 0, sizeof plain);
    lb_lane_set expanded = 0, doubt = find_parts(all, a, need, &p, &plain, &expanded);
    plain.tails = p.value.tails = p.slope.tails = true;
    if (!expanded) {
        *out = plain;
        return doubt;
    }
    doubt |= lb_column_tidy(&p.d, expanded) | lb_column_tidy(&p.sum, expanded);
    doubt |= lb_column_mul(&one, &p.d, &p.per_reach, expanded & ~doubt);
    doubt |= lb_column_mul(&other, &one, &p.sum, expanded & ~doubt);
    doubt |= lb_column_add(&one, &p.slope, &other, expanded & ~doubt);
    doubt |= lb_column_mul(&other, &p.d, &one, expanded & ~doubt);
    doubt |= lb_column_add(need == expanded ? out : &one, &p.value, &other, expanded & ~doubt);
    if (need != expanded)
        lb_column_blend(out, &one, &plain, expanded);
    return doubt;
}

lb_lane_set lb_column_apply(lb_expansions *expansions, lb_column *restrict out, const lb_column *a,
                            lb_lane_set need) {
    lb_column first, second, third;
    if (expansions->f == &lb_ref_log) {
        lb_split_for_log(&first, &second, a);
        lb_lane_set doubt = apply(expansions, &third, &first, need);
        return doubt | lb_column_add(out, &third, &second, need & ~doubt);
    }
    if (expansions->f != &lb_ref_exp)
        return apply(expansions, out, a, need);
    lb_lane_set rest = lb_column_exp(out, a) & need;
    if (!rest)
        return 0;
    first = *out;
    lb_lane_set doubt = apply(expansions, &second, a, rest);
    lb_column_blend(out, &second, &first, rest);
    return doubt;
}

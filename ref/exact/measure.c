#include "ref/exact/measure.h"

#include <math.h>
#include <stdlib.h>

#include "ref/exact/interval.h"
#include "ref/exact/reference.h"

/* Intervals that all have the oracle's precision. */
typedef struct {
    mpfi_t largest; /* part of |y - z| */
    mpfi_t abs, size, part, work;
    long unit;
    bool below, from_zero;
} distances;

/* Moves a z that is so close to a value out to that distance, which a precision can resolve. */
static void keep_apart(mpfi_ptr z, const lb_type_info *type, uint64_t bits) {
    MPFR_DECL_INIT(value, 64);
    LB_INTERVAL(gap, mpfi_get_prec(z));
    lb_set_extended(value, type, bits);
    mpfi_sub_fr(gap, z, value);
    int side = (mpfr_sgn(&gap->right) > 0) - (mpfr_sgn(&gap->left) < 0);
    if (side == 0 || lb_upper_bound(gap, LB_CLOSE) >= 1)
        return;
    mpfi_set_si(gap, side);
    mpfi_div_2ui(gap, gap, LB_CLOSE);
    mpfi_add_fr(z, gap, value);
}

static void subtract(distances *d, lb_oracle *oracle, lb_value got) {
    const lb_type_info *type = lb_part_of(oracle->params.to);
    MPFR_DECL_INIT(y, 64);
    d->from_zero = lb_is_zero(type, got.part[0]) && lb_is_zero(type, got.part[1]);
    mpfi_set_ui(d->largest, 0);
    mpfi_set_ui(d->abs, 0);
    mpfi_set_ui(d->size, 0);
    d->unit = lb_least_place(type);
    for (int part = 0; part < lb_part_count(oracle->params.to); part++) {
        lb_enclosure *z = &oracle->z[part];
        bool beyond = oracle->answer.beyond[part];
        if (beyond && lb_is_same(type, got.part[part], oracle->answer.want.part[part]))
            continue;
        long unit = beyond ? lb_last_place(type, type->emax) : lb_unit_exponent(type, z);
        d->unit = unit > d->unit ? unit : d->unit;
        mpfi_interv_fr(d->part, z->low, z->high);
        /* Under a directed mode, z may be close to a neighbour of `want` instead. */
        int reach = oracle->params.rounding != LB_RINT;
        if (oracle->precision > LB_FIRST_PRECISION && !oracle->rational && !lb_is_point(z))
            for (int step = -reach; step <= reach; step++)
                keep_apart(d->part, type, lb_step_from(type, oracle->answer.want.part[part], step));
        mpfi_abs(d->work, d->part);
        if (part == 0)
            mpfi_set(d->size, d->work);
        else
            mpfi_hypot(d->size, d->size, d->work);
        if (lb_is_infinite(type, got.part[part]) &&
            got.part[part] == oracle->answer.want.part[part])
            continue;
        lb_set_extended(y, type, got.part[part]);
        mpfi_sub_fr(d->part, d->part, y);
        bool below = mpfr_sgn(&d->part->right) > 0;
        mpfi_abs(d->part, d->part);
        if (mpfr_greater_p(&d->part->left, &d->largest->right) || part == 0)
            d->below = below;
        mpfr_max(&d->largest->left, &d->largest->left, &d->part->left, MPFR_RNDD);
        mpfr_max(&d->largest->right, &d->largest->right, &d->part->right, MPFR_RNDU);
        if (part == 0)
            mpfi_set(d->abs, d->part);
        else
            mpfi_hypot(d->abs, d->abs, d->part);
    }
    mpfi_div_2si(d->largest, d->largest, d->unit);
}

/* Overwrites `error`. A product that needs rounding is rounded outward, which only adds doubt. */
static lb_ulps figure_of(mpfr_ptr error, mpfr_rnd_t outward) {
    if (mpfr_cmp_ui(error, 1000) < 0) {
        mpfr_mul_ui(error, error, 1000000, outward);
        return mpfr_get_sj(error, MPFR_RNDN);
    }
    char digits[16];
    mpfr_exp_t exponent;
    mpfr_get_str(digits, &exponent, 10, 9, error, MPFR_RNDN);
    return lb_ulps_of(strtoll(digits, NULL, 10), (int)exponent - 3);
}

static bool same_six_digits(long double low, long double high) {
    return high - low <= high * 0x1p-56L ||
           (high - low <= high * 0x1p-30L && lb_six_digits(low) == lb_six_digits(high));
}

/* `last`: what is still undecided lies exactly on its boundary. */
static bool how_far(distances *d, lb_oracle *oracle, bool last, void *distance) {
    lb_distance *out = distance;
    long double least = lb_least_error(oracle->params.to);
    long double abs_high = mpfr_get_ld(&d->abs->right, MPFR_RNDU);
    long double size = mpfr_get_ld(&d->size->left, MPFR_RNDN) + LB_REL_FLOOR;
    *out = (lb_distance){.below = d->below,
                         .error = mpfr_get_ld(&d->largest->right, MPFR_RNDN),
                         .abs = mpfr_get_ld(&d->abs->left, MPFR_RNDD)};
    out->rel = out->abs / size;
    out->unit = ldexpl(1, (int)d->unit);
    out->size = mpfr_get_ld(&d->size->left, MPFR_RNDN);
    out->radius = out->error * 0x1p-28L + least / out->unit;
    if (abs_high < least)
        out->abs = out->rel = out->error = 0;
    else if (out->abs < least || !same_six_digits(out->abs, abs_high) ||
             !same_six_digits(out->rel, abs_high / size))
        return false;
    lb_ulps low = figure_of(&d->largest->left, MPFR_RNDD);
    lb_ulps high = figure_of(&d->largest->right, MPFR_RNDU);
    out->ulps = low % 2 ? high : low;
    /* An error that no precision parts from a tie of its last digit is printed as that tie is. Its
     * bounds are weighed against the error itself. */
    return low == high || last || oracle->precision == LB_LAST_PRECISION;
}

/* Says whether the distances settle a question. `last`: what is undecided lies on its boundary. */
typedef bool question(distances *d, lb_oracle *oracle, bool last, void *context);

/* Raises the precision until they do. A z that was assumed is exact already. */
static bool settle(lb_oracle *oracle, lb_value got, question *ask, void *context, lb_error *error) {
    bool assumed = oracle->assumed;
    for (mpfr_prec_t precision = oracle->precision;; precision *= 2) {
        if (precision > oracle->precision && !assumed && !lb_oracle_refine(oracle, error))
            return false;
        distances d = {.below = false};
        mpfi_ptr all[] = {d.largest, d.abs, d.size, d.part, d.work};
        for (size_t i = 0; i < LB_COUNT(all); i++)
            mpfi_init2(all[i], precision);
        subtract(&d, oracle, got);
        bool last = precision >= LB_LAST_PRECISION && (assumed || oracle->rational);
        bool decided = ask(&d, oracle, last, context);
        for (size_t i = 0; i < LB_COUNT(all); i++)
            mpfi_clear(all[i]);
        if (decided)
            return true;
        if (last)
            return lb_oracle_undecided(oracle, error);
    }
}

bool lb_oracle_measure(lb_oracle *oracle, lb_value got, lb_distance *distance, lb_error *error) {
    return settle(oracle, got, how_far, distance, error);
}

typedef struct {
    const lb_limit *limit;
    const lb_value *in;
    lb_value got;
    bool within;
} comparing;

static bool has_smaller_gap_below(const lb_oracle *oracle) {
    const lb_enclosure *z = &oracle->z[0];
    return lb_is_point(z) && mpfr_regular_p(z->low) && mpfr_min_prec(z->low) == 1 &&
           mpfr_get_exp(z->low) - 1 > lb_part_of(oracle->params.to)->emin &&
           !oracle->answer.beyond[0];
}

static uint64_t steps_from_want(const lb_oracle *oracle, lb_value got) {
    return lb_steps_between(lb_part_of(oracle->params.to), got.part[0],
                            oracle->answer.want.part[0]);
}

/* Whether z lies strictly between `want` and a result that is next to it. */
static bool is_beside(distances *d, lb_oracle *oracle, bool last, void *context) {
    (void)d;
    comparing *it = context;
    const lb_type_info *type = lb_part_of(oracle->params.to);
    const lb_enclosure *z = &oracle->z[0];
    MPFR_DECL_INIT(y, 64);
    MPFR_DECL_INIT(want, 64);
    lb_set_extended(y, type, it->got.part[0]);
    lb_set_extended(want, type, oracle->answer.want.part[0]);
    bool above = mpfr_greater_p(z->high, want), below = mpfr_less_p(z->low, want);
    bool may_be = steps_from_want(oracle, it->got) == 1 &&
                  (it->limit->manner.scale == LB_BESIDE || mpfr_cmpabs(y, want) < 0);
    it->within = may_be && above != below && above == mpfr_greater_p(y, want);
    return !may_be || !(above && below) || last;
}

static bool is_within(distances *d, lb_oracle *oracle, bool last, void *context) {
    comparing *it = context;
    const lb_limit *limit = it->limit;
    const lb_manner *manner = &limit->manner;
    mpfi_ptr error = manner->scale <= LB_IN_GAPS ? d->largest : d->abs, bound = d->work;
    bool rational = true;
    mpfi_set_d(bound, limit->number);
    if (limit->size && !limit->size(limit->context, it->in, bound, &rational))
        return false;
    it->within = false;
    if (manner->from_one && mpfr_cmp_ui(&bound->left, 1) < 0)
        return mpfr_cmp_ui(&bound->right, 1) < 0;
    if (manner->scale == LB_IN_STEPS)
        mpfi_set_ui(error, steps_from_want(oracle, it->got));
    if (manner->scale == LB_IN_GAPS && has_smaller_gap_below(oracle))
        mpfi_mul_2ui(error, error, 1);
    /* For y = 0 the error is |z| itself, which no enclosure could show. */
    if (manner->scale == LB_RELATIVE && d->from_zero && !mpfi_is_zero(d->size) &&
        (manner->plus == 0 || mpfr_cmp_ui(&bound->left, 1) >= 0)) {
        mpfi_set_ui(error, 1);
    } else if (manner->scale == LB_RELATIVE && mpfr_cmp_ui_2exp(&d->size->left, 1, LB_CLOSE) > 0) {
        /* Far past the range, where z may have no upper end, the error is a hair less than z. */
        mpfi_set_ui(error, 1);
        mpfr_nextbelow(&error->left);
        mpfr_nextbelow(&error->right);
    } else if (manner->scale == LB_RELATIVE) {
        mpfi_mul(bound, bound, d->size);
        mpfi_add_d(bound, bound, manner->plus);
    }
    bool points = lb_is_one_point(error) && lb_is_one_point(bound);
    bool equal = points && mpfr_equal_p(&error->left, &bound->left);
    bool under = !equal && mpfr_less_p(&error->right, &bound->left);
    bool over = mpfi_nan_p(bound) || (!equal && mpfr_greater_p(&error->left, &bound->right));
    it->within = under || (!over && !manner->strict);
    return under || over || equal || (last && rational);
}

bool lb_oracle_within(lb_oracle *oracle, const lb_value *in, lb_value got, const lb_limit *limit,
                      bool *within, lb_error *error) {
    comparing it = {limit, in, got, false};
    bool decided =
        settle(oracle, got, limit->manner.scale < LB_BESIDE ? is_within : is_beside, &it, error);
    *within = it.within;
    return decided;
}

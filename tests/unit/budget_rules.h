/* The rules of docs/budgets.md, the clauses of docs/suites.md and the error of docs/reports.md, for
 * float results. It is written from those pages, and must share nothing with the judge. */
#ifndef LB_TESTS_BUDGET_RULES_H
#define LB_TESTS_BUDGET_RULES_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

#include "core/value.h"

typedef struct {
    const char *name;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    bool by_rule; /* its exact value is `want` */
} function;

typedef struct {
    const function *f;
    const lb_type_info *in, *out;
    mpfr_rnd_t mode;
} question;

/* An inexact z is rounded to odd, far past any digit that a bound has. */
typedef struct {
    double x[2], want;
    bool overflows, is_tiny, is_ratio;
    mpfr_t z;
} truth;

typedef struct {
    bool given, is_figure;
    double size, slope; /* size + slope * |x| */
} bound;

typedef enum { ULP, GAP, STEPS } ulp_unit;

typedef struct {
    char test; /* '<', '>' or '=' of an input and `edge`; 0 takes the rest */
    int input;
    double edge;
    bool any, strict, either, trunc;
    ulp_unit unit;
    bound ulp, abs, rel;
} region;

typedef enum {
    FLUSH_INPUTS,
    FLUSH_OUTPUTS,
    FLUSHED_SIGN,
    NEAR_SUBNORMAL,
    ZERO_SIGN,
    INPUT_ZERO_SIGN,
    OVERFLOW_INF,
    OVERFLOW_ANY,
    OVERFLOW_LARGEST,
    NEAR_LARGEST,
    PAST_LARGEST,
    NONFINITE,
    HALVES,
    TWO_SUBNORMALS,
    CLAUSES
} clause;

enum { MOST_REGIONS = 3, FAR = 5000 /* binades, past which no bound tells sizes apart */ };

typedef struct {
    int regions; /* with none, a tolerance decides alone. The one after them has no bound. */
    region region[MOST_REGIONS + 1];
    bool has[CLAUSES], has_tolerance;
    double rtol, atol, share;
} rules;

typedef struct {
    int region;
    bool allowed, misrounded, special, measured, over, missed;
    long double ulps;
} ruling;

static inline double least_normal(const lb_type_info *type) {
    return ldexp(1, type->emin);
}

static inline double largest(const lb_type_info *type) {
    return ldexp(2 - ldexp(1, -type->fraction_bits), type->emax);
}

static inline bool is_subnormal(const lb_type_info *type, double x) {
    return x != 0 && fabs(x) < least_normal(type);
}

static inline bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* The logarithm of the ULP at z. A gap is that just below z. */
static inline long place_at(const lb_type_info *type, mpfr_srcptr z, ulp_unit unit) {
    long power = mpfr_regular_p(z) ? mpfr_get_exp(z) - 1 : type->emin;
    power -= unit == GAP && mpfr_min_prec(z) == 1;
    power = power < type->emin ? type->emin : power > type->emax ? type->emax : power;
    return power - type->fraction_bits;
}

static inline bool rounds_outward(mpfr_rnd_t mode, mpfr_srcptr z) {
    return mode == (mpfr_signbit(z) ? MPFR_RNDD : MPFR_RNDU);
}

static inline int compute(const question *q, const double x[2], mpfr_ptr z, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    mpfr_set_d(a, x[0], MPFR_RNDN);
    mpfr_set_d(b, x[1], MPFR_RNDN);
    return q->f->unary ? q->f->unary(z, a, mode) : q->f->binary(z, a, b, mode);
}

/* The caller clears z. */
static inline void find_truth(const question *q, const double x[2], truth *t) {
    int power[2] = {0};
    for (int i = 0; i < 2; i++)
        power[i] = isfinite(x[i]) && x[i] != 0 ? ilogb(x[i]) : 0;
    int depth = q->f->binary ? abs(power[0] - power[1]) : power[0] < 0 ? -4 * power[0] : 0;
    mpfr_init2(t->z, 64 + 2 * q->out->fraction_bits + depth);
    memcpy(t->x, x, sizeof t->x);
    bool inexact = compute(q, x, t->z, MPFR_RNDZ);
    if (inexact && mpfr_min_prec(t->z) < mpfr_get_prec(t->z))
        (mpfr_signbit(t->z) ? mpfr_nextbelow : mpfr_nextabove)(t->z);
    t->is_ratio = inexact && q->f->binary;
    if (mpfr_regular_p(t->z) && labs(mpfr_get_exp(t->z)) > FAR)
        mpfr_set_exp(t->z, mpfr_get_exp(t->z) < 0 ? -FAR : FAR);
    if (mpfr_zero_p(t->z)) /* the sign of x - x depends on the mode */
        compute(q, x, t->z, q->mode);

    MPFR_DECL_INIT(whole, 64);
    long place = place_at(q->out, t->z, ULP);
    mpfr_t scaled;
    mpfr_init2(scaled, mpfr_get_prec(t->z));
    mpfr_mul_2si(scaled, t->z, -place, MPFR_RNDZ);
    mpfr_rint(whole, scaled, q->mode);
    mpfr_clear(scaled);
    t->want = ldexp(mpfr_get_d(whole, MPFR_RNDN), (int)place);
    t->overflows = mpfr_number_p(t->z) && fabs(t->want) > largest(q->out);

    if (t->overflows)
        t->want = copysign(q->mode == MPFR_RNDN || rounds_outward(q->mode, t->z) ? INFINITY
                                                                                 : largest(q->out),
                           t->want);
    if (q->f->by_rule)
        mpfr_set_d(t->z, t->want, MPFR_RNDN);
    t->is_tiny = fabs(mpfr_get_d(t->z, MPFR_RNDZ)) < least_normal(q->out);
}

static inline long double as_number(const lb_type_info *type, double y) {
    return isinf(y) ? copysignl(ldexpl(1, type->emax + 1), y) : y;
}

/* The sign of |y - z| - (plus + size * unit), exactly. A quotient such as 1/3 may make it 0, and
 * then only its own last bits are left. */
static inline int excess(const truth *t, long double y, mpfr_srcptr z, mpfr_srcptr size,
                         mpfr_srcptr unit, double plus) {
    MPFR_DECL_INIT(result, 64);
    MPFR_DECL_INIT(more, 53);
    MPFR_DECL_INIT(sum, 2);
    mpfr_t exact, room;
    mpfr_init2(exact, mpfr_get_prec(z));
    mpfr_init2(room, mpfr_get_prec(size) + mpfr_get_prec(unit));
    mpfr_set_ld(result, y, MPFR_RNDN);
    mpfr_set(exact, z, MPFR_RNDN);
    mpfr_ptr lesser = mpfr_less_p(result, exact) ? result : exact;
    mpfr_neg(lesser, lesser, MPFR_RNDN);
    mpfr_mul(room, size, unit, MPFR_RNDA);
    mpfr_setsign(room, room, true, MPFR_RNDN);
    mpfr_set_d(more, -plus, MPFR_RNDN);
    mpfr_sum(sum, (mpfr_ptr[]){result, exact, room, more}, 4, MPFR_RNDA);
    int sign = mpfr_nan_p(sum) ? 1 : mpfr_sgn(sum);
    if (t->is_ratio && z == t->z && mpfr_regular_p(sum) && ilogbl(y) > mpfr_get_exp(z) - 64 &&
        mpfr_get_exp(sum) < fmax(mpfr_get_exp(z), ilogbl(y)) - mpfr_get_prec(z) + 4)
        sign = 0;
    mpfr_clears(exact, room, (mpfr_ptr)NULL);
    return sign;
}

static inline bool is_within(const bound *b, bool strict, const truth *t, long double y,
                             mpfr_srcptr z, mpfr_srcptr unit) {
    MPFR_DECL_INIT(size, 1200);
    mpfr_set_d(size, b->slope ? fabs(t->x[0]) : 0, MPFR_RNDN);
    mpfr_mul_d(size, size, b->slope, MPFR_RNDN);
    mpfr_add_d(size, size, b->size, MPFR_RNDN);
    if (b->is_figure) { /* up to the next figure's half, with ties to even */
        long millionths = lround(b->size * 1e6);
        mpfr_set_si(size, 2 * millionths + 1, MPFR_RNDN);
        mpfr_div_ui(size, size, 2000000, MPFR_RNDN);
        strict = millionths % 2;
    }
    return excess(t, y, z, size, unit, 0) < !strict;
}

static inline int64_t ordinal(const lb_type_info *type, double y) {
    return (signbit(y) ? -1 : 1) * (int64_t)lb_nearest_float(type, fabs(y));
}

static inline bool keeps_max_ulp(const question *q, const region *r, const truth *t, double y) {
    double size = r->ulp.size + (r->ulp.slope ? r->ulp.slope * fabs(t->x[0]) : 0);
    bool is_lost = y == 0 && t->want != 0 && rounds_outward(q->mode, t->z);
    if (is_lost || (q->mode != MPFR_RNDN && r->unit != STEPS && size < 1))
        return false;
    MPFR_DECL_INIT(unit, 2);
    MPFR_DECL_INIT(steps, 64);
    mpfr_set_ui_2exp(unit, 1, r->unit == STEPS ? 0 : place_at(q->out, t->z, r->unit), MPFR_RNDN);
    mpfr_set_sj(steps, ordinal(q->out, t->want), MPFR_RNDN);
    return r->unit == STEPS ? is_within(&r->ulp, r->strict, t, ordinal(q->out, y), steps, unit)
                            : is_within(&r->ulp, r->strict, t, as_number(q->out, y), t->z, unit);
}

static inline bool is_beside(const question *q, const region *r, const truth *t, double y) {
    return (r->either || (r->trunc && fabs(y) < fabs(t->want))) &&
           fabsl((long double)ordinal(q->out, y) - ordinal(q->out, t->want)) == 1 &&
           mpfr_cmp_ld(t->z, as_number(q->out, fmin(y, t->want))) > 0 &&
           mpfr_cmp_ld(t->z, as_number(q->out, fmax(y, t->want))) < 0;
}

static inline bool is_near(const question *q, const region *r, const truth *t, double y) {
    MPFR_DECL_INIT(one, 2);
    mpfr_set_ui(one, 1, MPFR_RNDN);
    return (r->ulp.given && keeps_max_ulp(q, r, t, y)) ||
           (r->abs.given && isfinite(y) && is_within(&r->abs, r->strict, t, y, t->z, one)) ||
           (r->rel.given && isfinite(y) && is_within(&r->rel, r->strict, t, y, t->z, t->z));
}

static inline bool keeps_a_bound(const question *q, const region *r, const truth *t, double y) {
    return is_beside(q, r, t, y) || is_near(q, r, t, y);
}

static inline bool misses(const rules *terms, const truth *t, double y) {
    MPFR_DECL_INIT(rtol, 53);
    mpfr_set_d(rtol, terms->rtol, MPFR_RNDN);
    return terms->has_tolerance && (isinf(y) || excess(t, y, t->z, rtol, t->z, terms->atol) > 0);
}

static inline bool holds(const region *r, const double x[2]) {
    double it = x[r->input];
    return r->test == '<'   ? it < r->edge
           : r->test == '>' ? it > r->edge
                            : !r->test || it == r->edge;
}

/* As if there were no contract. */
static inline ruling weigh(const question *q, const rules *terms, const truth *t, double y) {
    ruling it = {.misrounded = !is_same(y, t->want)};
    while (!holds(&terms->region[it.region], t->x))
        it.region++;
    const region *r = &terms->region[it.region];
    if (r->any)
        return (ruling){it.region, .allowed = true};
    bool is_past = !mpfr_number_p(t->z) || (t->overflows && mpfr_get_exp(t->z) > q->out->emax + 1);
    it.special = it.misrounded && (isnan(y) || is_past || y == t->want);
    it.measured = !it.special && mpfr_number_p(t->z) && (!is_past || isinf(y));
    if (it.measured && (it.misrounded || isfinite(y))) {
        MPFR_DECL_INIT(error, 64);
        mpfr_set_ld(error, as_number(q->out, y), MPFR_RNDN);
        mpfr_sub(error, error, t->z, MPFR_RNDN);
        mpfr_mul_2si(error, error, -place_at(q->out, t->z, ULP), MPFR_RNDN);
        it.ulps = fabsl(mpfr_get_ld(error, MPFR_RNDN));
    }
    it.over = it.measured && it.misrounded && terms->regions && !keeps_a_bound(q, r, t, y);
    it.missed = it.measured && it.misrounded && misses(terms, t, y);
    return it;
}

static inline bool fails(ruling it) {
    return it.special || it.over || it.missed;
}

/* By the clauses about results. */
static inline bool is_excused(const question *q, const rules *terms, const truth *t, double y,
                              ruling it) {
    const bool *has = terms->has;
    const region *r = &terms->region[it.region];
    region by_distance = *r;
    by_distance.ulp.given &= r->unit != STEPS;
    double least = least_normal(q->out), most = copysign(largest(q->out), t->want);
    double below = copysign(least - ldexp(least, -q->out->fraction_bits), t->want);
    bool is_sized = r->ulp.given || r->abs.given || r->rel.given;
    bool has_sign = !signbit(y) == !signbit(t->want);
    bool is_flushed = y == 0 && (has_sign || has[FLUSHED_SIGN] || has[ZERO_SIGN]);
    bool is_least = fabs(t->want) >= least && fabs(t->want) < 2 * least;
    bool is_top = isfinite(t->want) && !t->overflows && ilogb(t->want) == q->out->emax;
    return (has[FLUSH_OUTPUTS] && is_flushed && t->is_tiny && !mpfr_zero_p(t->z)) ||
           (has[ZERO_SIGN] && y == 0 && t->want == 0) ||
           (has[NEAR_SUBNORMAL] && is_flushed && is_least && fails(it) && is_sized &&
            keeps_a_bound(q, r, t, below)) ||
           (has[OVERFLOW_INF] && t->overflows && isinf(y) && has_sign) ||
           (has[OVERFLOW_ANY] && t->overflows) ||
           (has[OVERFLOW_LARGEST] && t->overflows && y == most) ||
           (has[NEAR_LARGEST] && is_top && fails(it) &&
            (has[OVERFLOW_ANY] || (isinf(y) && has_sign)) && is_sized &&
            keeps_a_bound(q, r, t, most)) ||
           (has[PAST_LARGEST] && it.special && t->overflows && isfinite(y) && has_sign &&
            is_near(q, &by_distance, t, y)) ||
           (has[NONFINITE] &&
            !(isfinite(t->x[0]) && isfinite(t->x[1]) && (mpfr_number_p(t->z) || t->overflows))) ||
           (has[HALVES] && fabs(t->x[0] - trunc(t->x[0])) == 0.5 &&
            (is_same(y, floor(t->x[0])) || is_same(y, ceil(t->x[0])))) ||
           (has[TWO_SUBNORMALS] && is_subnormal(q->in, t->x[0]) && is_subnormal(q->in, t->x[1]) &&
            (y == t->x[0] || y == t->x[1]));
}

static inline long double as_printed(long double ulps) {
    char text[32];
    snprintf(text, sizeof text, ulps < 1000 ? "%.6Lf" : "%.8Le", ulps);
    return strtold(text, NULL);
}

/* By the clauses about inputs. Each input stays, or becomes a zero of its sign or of the other. */
static inline bool suits_other_inputs(const question *q, const rules *terms, const truth *t,
                                      double y, ruling it) {
    const bool *has = terms->has;
    bool suits = false;
    for (int way = 1; way < (q->f->unary ? 3 : 9) && !suits; way++) {
        double x[2];
        bool may = true;
        for (int i = 0; i < 2; i++) {
            int change = i ? way / 3 : way % 3;
            bool flushes = has[FLUSH_INPUTS] && is_subnormal(q->in, t->x[i]);
            x[i] = change ? copysign(0, change == 1 ? t->x[i] : -t->x[i]) : t->x[i];
            if (change == 1)
                may &= flushes;
            if (change == 2)
                may &= fails(it) && (flushes ? has[FLUSHED_SIGN] || has[INPUT_ZERO_SIGN]
                                             : t->x[i] == 0 && has[INPUT_ZERO_SIGN]);
        }
        if (!may)
            continue;
        truth other;
        find_truth(q, x, &other);
        memcpy(other.x, t->x, sizeof x); /* its region and its bounds stay */
        ruling then = weigh(q, terms, &other, y);
        suits = (then.misrounded && is_excused(q, terms, &other, y, then)) ||
                (!fails(then) &&
                 (fails(it) || !then.misrounded || as_printed(then.ulps) < as_printed(it.ulps)));
        mpfr_clear(other.z);
    }
    return suits;
}

static inline ruling rule(const question *q, const rules *terms, const truth *t, double y) {
    ruling it = weigh(q, terms, t, y);
    if (it.misrounded && (is_excused(q, terms, t, y, it) || suits_other_inputs(q, terms, t, y, it)))
        return (ruling){it.region, .allowed = true};
    return it;
}

#endif

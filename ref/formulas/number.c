#include "ref/formulas/number.h"

#include <math.h>
#include <stdlib.h>

#include "ref/ops/functions.h"

/* NOLINTBEGIN(misc-no-recursion): removing a scale is arithmetic on numbers that have none */

enum {
    MOST_POWER = 16,      /* of x, in an exact part */
    SMALL_SCALE = 3,      /* below 2^SMALL_SCALE, a scale is not worth a sum's exact head */
    WIDEST_WAVE = 1 << 14 /* a larger argument would need too many digits of pi */
};

void lb_number_init(lb_number *number) {
    mpq_inits(number->scale.q, number->head.q, NULL);
    number->kind = LB_UNKNOWN;
    number->scale.k = number->head.k = number->tail.length = 0;
}

void lb_number_clear(lb_number *number) {
    mpq_clears(number->scale.q, number->head.q, NULL);
    lb_jet_clear(&number->tail);
}

static void drop(lb_monomial *m) {
    mpq_set_ui(m->q, 0, 1);
    m->k = 0;
}

static void copy(lb_monomial *to, const lb_monomial *from) {
    mpq_set(to->q, from->q);
    to->k = from->k;
}

void lb_number_reset(lb_number *number) {
    number->kind = LB_UNKNOWN;
    drop(&number->scale);
    drop(&number->head);
    lb_jet_clear(&number->tail);
}

void lb_number_special(lb_number *out, double special) {
    lb_number_reset(out);
    out->kind = LB_SPECIAL_VALUE;
    out->special = special;
}

void lb_number_fraction(lb_number *out, mpq_srcptr q) {
    lb_number_special(out, 0);
    mpq_set(out->head.q, q);
    out->kind = lb_has_head(out) ? LB_FINITE : out->kind;
}

void lb_number_whole(lb_number *out, long n) {
    mpq_set_si(out->head.q, n, 1);
    out->special = 0;
    out->kind = n ? LB_FINITE : LB_SPECIAL_VALUE;
}

void lb_number_real(const lb_frame *frame, lb_number *out, mpfr_srcptr x) {
    if (!mpfr_regular_p(x)) {
        lb_number_special(out, mpfr_get_d(x, MPFR_RNDN));
        return;
    }
    out->kind = LB_FINITE;
    if (labs(mpfr_get_exp(x)) + 2 * mpfr_min_prec(x) < LB_MOST_HEIGHT) {
        mpfr_get_q(out->head.q, x);
        mpq_canonicalize(out->head.q);
        return;
    }
    lb_jet_grow(frame, &out->tail, 1);
    mpfi_set_fr(out->tail.c[0], x);
}

void lb_number_interval(const lb_frame *frame, lb_number *out, mpfi_srcptr x) {
    if (lb_is_one_point(x)) {
        lb_number_real(frame, out, &x->left);
        return;
    }
    lb_jet_grow(frame, &out->tail, 1);
    mpfi_set(out->tail.c[0], x);
    lb_number_tidy(frame, out);
}

void lb_number_copy(const lb_frame *frame, lb_number *out, const lb_number *a) {
    out->kind = a->kind;
    out->special = a->kind == LB_SPECIAL_VALUE ? a->special : 0;
    copy(&out->scale, &a->scale);
    copy(&out->head, &a->head);
    lb_jet_add(frame, &out->tail, &a->tail);
}

static void add_monomial(const lb_frame *frame, lb_jet *sum, const lb_monomial *m) {
    lb_jet_add_power(frame, sum, m->q, m->k);
}

/* Its value to a few digits, which is enough to choose between two ways that are both right. */
static void gauge(const lb_frame *frame, mpfr_ptr out, const lb_monomial *m) {
    MPFR_DECL_INIT(power, 53);
    mpfr_set_q(out, m->q, MPFR_RNDN);
    if (m->k) {
        mpfr_pow_si(power, &frame->x->left, m->k, MPFR_RNDN);
        mpfr_mul(out, out, power, MPFR_RNDN);
    }
}

/* Compares two by `order`, which is of their values or of their sizes. */
static int compare(const lb_frame *frame, int (*order)(mpfr_srcptr, mpfr_srcptr),
                   const lb_monomial *a, const lb_monomial *b) {
    MPFR_DECL_INIT(first, 128);
    MPFR_DECL_INIT(second, 128);
    gauge(frame, first, a);
    gauge(frame, second, b);
    return order(first, second);
}

static bool is_too_long(const lb_monomial *m) {
    return lb_height(m->q) > LB_MOST_HEIGHT || abs(m->k) > MOST_POWER;
}

/* False, with `sum` left at 0, if the sum is no monomial or is too long. */
static bool add_exactly(lb_monomial *sum, const lb_monomial *a, const lb_monomial *b) {
    if (a->k != b->k && mpq_sgn(a->q) && mpq_sgn(b->q))
        return false;
    mpq_add(sum->q, a->q, b->q);
    sum->k = !mpq_sgn(sum->q) ? 0 : mpq_sgn(a->q) ? a->k : b->k;
    if (!is_too_long(sum))
        return true;
    drop(sum);
    return false;
}

static bool head_leads(const lb_frame *frame, const lb_number *a) {
    LB_JET(head);
    MPFR_DECL_INIT(least, 64);
    MPFR_DECL_INIT(most, 64);
    add_monomial(&(lb_frame){64, 1, frame->x}, &head, &a->head);
    mpfi_mig(least, head.c[0]);
    mpfi_mag(most, a->tail.c[0]);
    mpfr_mul_2ui(most, most, 1, MPFR_RNDU);
    return mpfr_less_p(most, least);
}

void lb_number_tidy(const lb_frame *frame, lb_number *number) {
    lb_jet *tail = &number->tail;
    number->kind = LB_FINITE;
    if (lb_has_head(number) &&
        (is_too_long(&number->head) || (tail->length && !head_leads(frame, number)))) {
        add_monomial(frame, tail, &number->head);
        drop(&number->head);
    }
    while (tail->length && mpfr_zero_p(&tail->c[tail->length - 1]->left) &&
           mpfr_zero_p(&tail->c[tail->length - 1]->right))
        mpfi_clear(tail->c[--tail->length]);
    if (!tail->length && !lb_has_head(number))
        lb_number_special(number, 0);
    else if (tail->length && mpfi_nan_p(tail->c[0]))
        lb_number_reset(number);
}

int lb_number_sign(const lb_frame *frame, const lb_number *a) {
    if (!lb_has_head(a))
        return lb_jet_sign(&a->tail);
    return mpq_sgn(a->head.q) * (a->head.k % 2 ? mpfr_sgn(&frame->x->left) : 1);
}

void lb_number_jet(const lb_frame *frame, lb_jet *out, const lb_number *a) {
    lb_jet_add(frame, out, &a->tail);
    add_monomial(frame, out, &a->head);
    lb_jet_grow(frame, out, 1);
}

void lb_number_neg(const lb_frame *frame, lb_number *out, const lb_number *a) {
    lb_number_copy(frame, out, a);
    out->special = -out->special;
    mpq_neg(out->head.q, out->head.q);
    lb_jet_negate(&out->tail);
}

static void set_monomial(lb_number *out, const lb_monomial *m) {
    lb_number_fraction(out, m->q);
    out->head.k = m->k;
}

/* a over exp(scale), with no scale of its own. */
static void rescale(const lb_frame *frame, lb_number *out, const lb_number *a,
                    const lb_monomial *scale) {
    LB_NUMBER(own);
    LB_NUMBER(other);
    LB_NUMBER(shift);
    LB_NUMBER(factor);
    set_monomial(&own, &a->scale);
    if (scale)
        set_monomial(&other, scale);
    else
        lb_number_special(&other, 0);
    mpq_neg(other.head.q, other.head.q);
    lb_number_add(frame, &shift, &own, &other);
    lb_number_smooth(frame, &factor, &lb_ref_exp, &shift);
    lb_number_reset(&own);
    lb_number_copy(frame, &own, a);
    drop(&own.scale);
    lb_number_mul(frame, out, &own, &factor);
}

void lb_number_unscale(const lb_frame *frame, lb_number *out, const lb_number *a) {
    if (lb_has_scale(a))
        rescale(frame, out, a, NULL);
    else
        lb_number_copy(frame, out, a);
}

/* The scale of `lead` becomes that of the sum. */
static void add_in_scale(const lb_frame *frame, lb_number *out, const lb_number *lead,
                         const lb_number *b) {
    if (b->kind != LB_FINITE)
        return;
    copy(&out->scale, &lead->scale);
    lb_jet_add(frame, &out->tail, &lead->tail);
    lb_jet_add(frame, &out->tail, &b->tail);
    if (!add_exactly(&out->head, &lead->head, &b->head)) {
        bool first = compare(frame, mpfr_cmpabs, &lead->head, &b->head) >= 0;
        copy(&out->head, first ? &lead->head : &b->head);
        add_monomial(frame, &out->tail, first ? &b->head : &lead->head);
    }
    lb_number_tidy(frame, out);
}

static bool has_small_scale(const lb_frame *frame, const lb_number *a) {
    MPFR_DECL_INIT(size, 53);
    gauge(frame, size, &a->scale);
    return mpfr_cmp_ui(size, 1 << SMALL_SCALE) < 0;
}

static bool is_not_finite(const lb_number *a) {
    return a->kind == LB_SPECIAL_VALUE && a->special != 0;
}

void lb_number_add(const lb_frame *frame, lb_number *out, const lb_number *a, const lb_number *b) {
    if (a->kind == LB_UNKNOWN || b->kind == LB_UNKNOWN)
        return;
    if (a->kind != LB_FINITE && b->kind != LB_FINITE) {
        lb_number_special(out, a->special + b->special);
    } else if (a->kind != LB_FINITE || b->kind != LB_FINITE) {
        lb_number_copy(frame, out,
                       is_not_finite(a) || (a->kind == LB_FINITE && !is_not_finite(b)) ? a : b);
    } else if (a->scale.k == b->scale.k && mpq_equal(a->scale.q, b->scale.q)) {
        add_in_scale(frame, out, a, b);
    } else {
        bool first = !lb_has_scale(a)   ? has_small_scale(frame, b)
                     : !lb_has_scale(b) ? !has_small_scale(frame, a)
                                        : compare(frame, mpfr_cmp, &a->scale, &b->scale) > 0;
        LB_NUMBER(other);
        rescale(frame, &other, first ? b : a, &(first ? a : b)->scale);
        add_in_scale(frame, out, first ? a : b, &other);
    }
}

/* Beside a zero or an infinity, only a factor's sign matters. */
static void multiply_specials(const lb_frame *frame, lb_number *out, const lb_number *a,
                              const lb_number *b) {
    const lb_number *special = a->kind == LB_FINITE ? b : a, *other = a->kind == LB_FINITE ? a : b;
    double factor = other->kind == LB_FINITE ? lb_number_sign(frame, other) : other->special;
    if (other->kind != LB_FINITE || factor != 0 || isnan(special->special))
        lb_number_special(out, special->special * factor);
    else if (special->special == 0 && !frame->x) /* a zero of unknown sign, which `other` holds */
        lb_number_copy(frame, out, other);
}

void lb_number_mul(const lb_frame *frame, lb_number *out, const lb_number *a, const lb_number *b) {
    if (a->kind == LB_UNKNOWN || b->kind == LB_UNKNOWN)
        return;
    if (a->kind != LB_FINITE || b->kind != LB_FINITE) {
        multiply_specials(frame, out, a, b);
        return;
    }
    if (!add_exactly(&out->scale, &a->scale, &b->scale)) {
        bool first = compare(frame, mpfr_cmpabs, &a->scale, &b->scale) >= 0;
        LB_NUMBER(other);
        lb_number_unscale(frame, &other, first ? b : a);
        lb_number_mul(frame, out, first ? a : b, &other);
        return;
    }
    mpq_mul(out->head.q, a->head.q, b->head.q);
    out->head.k = lb_has_head(out) ? a->head.k + b->head.k : 0;
    if (!lb_has_head(b)) { /* then one product is the whole, and keeps its sign */
        const lb_number *other = a;
        a = b;
        b = other;
    }
    LB_JET(factor);
    if (b->tail.length)
        add_monomial(frame, &factor, &a->head);
    lb_jet_add_product(frame, &out->tail, &factor, &b->tail);
    lb_jet_clear(&factor);
    if (a->tail.length)
        lb_number_jet(frame, &factor, b);
    lb_jet_add_product(frame, &out->tail, &a->tail, &factor);
    lb_number_tidy(frame, out);
}

/* 1 / (h + t) is 1/h - (t/h) / (h + t). */
static void invert(const lb_frame *frame, lb_number *out, const lb_number *a) {
    if (a->kind == LB_SPECIAL_VALUE)
        lb_number_special(out, 1 / a->special);
    if (a->kind != LB_FINITE || !lb_number_sign(frame, a))
        return;
    LB_JET(top);
    LB_JET(bottom);
    copy(&out->scale, &a->scale);
    mpq_neg(out->scale.q, out->scale.q);
    if (lb_has_head(a)) {
        mpq_inv(out->head.q, a->head.q);
        out->head.k = -a->head.k;
        if (a->tail.length)
            add_monomial(frame, &bottom, &out->head);
        lb_jet_add_product(frame, &top, &bottom, &a->tail);
        lb_jet_negate(&top);
        lb_jet_clear(&bottom);
    } else {
        lb_jet_grow(frame, &top, 1);
        mpfi_set_ui(top.c[0], 1);
    }
    if (top.length) {
        lb_number_jet(frame, &bottom, a);
        lb_jet_divide(frame, &out->tail, &top, &bottom);
    }
    lb_number_tidy(frame, out);
}

void lb_number_div(const lb_frame *frame, lb_number *out, const lb_number *a, const lb_number *b) {
    LB_NUMBER(inverse);
    invert(frame, &inverse, b);
    lb_number_mul(frame, out, a, &inverse);
}

/* f at a number that MPFR holds exactly. Only functions with a `value` are given an infinity. */
static void apply_at(const lb_frame *frame, lb_number *out, const lb_reference *f, mpfr_srcptr x) {
    LB_INTERVAL(point, mpfr_get_prec(x));
    LB_JET(value);
    if (mpfr_nan_p(x) || mpfr_cmp_d(x, f->domain[0]) < 0 || mpfr_cmp_d(x, f->domain[1]) > 0) {
        lb_number_special(out, NAN);
        return;
    }
    if (f->value) {
        LB_INTERVAL(exact, frame->precision);
        lb_enclose_at(exact, f->value, x); /* this keeps the sign of a zero */
        if (mpfr_nan_p(&exact->left))
            lb_number_special(out, NAN);
        else
            lb_number_interval(frame, out, exact);
        return;
    }
    mpfi_set_fr(point, x);
    lb_jet_apply(frame, &value, f, &(lb_jet){0}, point, NULL);
    lb_number_interval(frame, out, value.c[0]);
}

/* The same for a fraction. False if its denominator is no power of two. */
static bool apply_at_fraction(const lb_frame *frame, lb_number *out, const lb_reference *f,
                              mpq_srcptr q) {
    LB_REAL(x, (mpfr_prec_t)mpz_sizeinbase(mpq_numref(q), 2));
    bool exact = mpz_popcount(mpq_denref(q)) == 1 && mpfr_set_q(x, q, MPFR_RNDN) == 0;
    if (exact)
        apply_at(frame, out, f, x);
    return exact;
}

/* f(h + d), for a constant h and a d too small for this precision, is f(h) + d f'(somewhere
 * between). Where f(h) is exact, that keeps the side of it that the result is on. */
static bool apply_beside(const lb_frame *frame, lb_number *out, const lb_reference *f,
                         const lb_number *a, const lb_jet *whole) {
    bool from_head = lb_has_head(a) && !a->head.k;
    mpfi_srcptr d = from_head && a->tail.length ? a->tail.c[0] : whole->c[0];
    LB_NUMBER(anchor);
    LB_NUMBER(value);
    if (from_head && a->tail.length)
        mpq_set(anchor.head.q, a->head.q);
    if (!lb_is_below(d, 24 - frame->precision) ||
        !apply_at_fraction(frame, &value, f, anchor.head.q) || !lb_is_fraction(&value))
        return false;
    LB_INTERVAL(between, frame->precision);
    LB_INTERVAL(slope, frame->precision);
    mpfi_set(between, whole->c[0]);
    mpfi_put_q(between, anchor.head.q);
    if (mpfr_cmp_d(&between->left, f->domain[0]) <= 0 ||
        mpfr_cmp_d(&between->right, f->domain[1]) >= 0)
        return false;
    lb_jet_apply(frame, &out->tail, f, whole, between, slope);
    if (!mpfi_bounded_p(slope)) {
        lb_jet_clear(&out->tail);
        return false;
    }
    mpfi_mul(out->tail.c[0], slope, d);
    mpq_set(out->head.q, value.head.q);
    lb_number_tidy(frame, out);
    return true;
}

void lb_number_smooth(const lb_frame *frame, lb_number *out, const lb_reference *f,
                      const lb_number *a) {
    if (a->kind == LB_SPECIAL_VALUE) {
        MPFR_DECL_INIT(x, 2);
        mpfr_set_d(x, a->special, MPFR_RNDN);
        apply_at(frame, out, f, x);
    }
    if (a->kind != LB_FINITE || (lb_is_fraction(a) && apply_at_fraction(frame, out, f, a->head.q)))
        return;
    LB_JET(whole);
    lb_number_jet(frame, &whole, a);
    mpfr_srcptr low = &whole.c[0]->left, high = &whole.c[0]->right;
    int above = mpfr_cmp_d(low, f->domain[0]), below = -mpfr_cmp_d(high, f->domain[1]);
    if (lb_is_one_point(whole.c[0]) && (!above || !below))
        return; /* otherwise the ends themselves are not among its values */
    if (mpfr_cmp_d(high, f->domain[0]) <= 0 || mpfr_cmp_d(low, f->domain[1]) >= 0) {
        lb_number_special(out, NAN);
    } else if (above >= 0 && below >= 0 && (!f->wave || lb_is_below(whole.c[0], WIDEST_WAVE)) &&
               !apply_beside(frame, out, f, a, &whole)) {
        lb_jet_apply(frame, &out->tail, f, &whole, whole.c[0], NULL);
        lb_number_tidy(frame, out);
    }
}

/* NOLINTEND(misc-no-recursion) */

#include "ref/formulas/outline.h"

#include <float.h>
#include <math.h>

#include "ref/formulas/near_zero.h"

enum { NEAR_ZERO = -8, HAIR = -500 /* under half of lb_least_error */ };

/* `open` gets x with its ends moved out, since a jet's interval holds its numbers strictly. */
static void work_out(lb_evaluator *evaluator, lb_number *out, mpfi_srcptr x, mpfi_ptr open,
                     mpfr_prec_t precision, int terms) {
    lb_frame frame = {precision, terms, open};
    mpfi_set(open, x);
    if (!lb_is_one_point(open) && !mpfi_nan_p(open)) {
        mpfr_nextbelow(&open->left);
        mpfr_nextabove(&open->right);
    }
    lb_evaluator_restart(evaluator, frame);
    for (int i = 0; evaluator->program->step[evaluator->program->result].reads >> i; i++) {
        lb_number *input = &evaluator->input[i];
        if (mpfi_nan_p(x)) {
            lb_number_special(input, NAN);
        } else if (mpfi_bounded_p(x) && !mpfi_has_zero(x)) {
            lb_number_whole(input, 1);
            input->head.k = 1;
        }
    }
    lb_number_unscale(&frame, out, lb_evaluate(evaluator, evaluator->program->result));
}

/* Whether the tail is so small beside the head, and so well known, that more precision would only
 * be spent on writing down their sum. */
static bool has_sharp_tail(const lb_frame *frame, const lb_number *value) {
    MPFR_DECL_INIT(size, 64);
    LB_JET(whole);
    if (value->kind != LB_FINITE || !lb_has_head(value) || !lb_jet_sign(&value->tail))
        return false;
    mpfi_diam_rel(size, value->tail.c[0]);
    lb_number_jet(frame, &whole, value);
    return mpfr_cmp_ui_2exp(size, 1, -80) < 0 && mpfr_regular_p(&whole.c[0]->left) &&
           lb_is_below(value->tail.c[0], mpfr_get_exp(&whole.c[0]->left) - 60);
}

void lb_formula_series(lb_evaluator *evaluator, mpfi_t *c, int terms, mpfi_srcptr x) {
    LB_INTERVAL(open, mpfi_get_prec(x));
    LB_NUMBER(value);
    LB_JET(jet);
    lb_frame frame = {mpfi_get_prec(c[0]), terms, open};
    if (frame.precision > LB_FIRST_PRECISION)
        work_out(evaluator, &value, x, open, LB_FIRST_PRECISION, terms);
    if (!has_sharp_tail(&frame, &value)) {
        lb_number_reset(&value);
        work_out(evaluator, &value, x, open, frame.precision, terms);
    }
    if (value.kind != LB_FINITE) {
        for (int k = 0; k < terms; k++)
            mpfi_set_d(c[k], NAN);
        return;
    }
    lb_number_jet(&frame, &jet, &value);
    lb_jet_store(&jet, c, terms);
    if (!lb_is_one_point(x) && lb_is_below(x, NEAR_ZERO))
        lb_narrow_near_zero(evaluator, c, terms);
}

/* The head's factor, if a right result has no error from it: an f32, or for x a power of two. */
static bool has_exact_factor(const lb_monomial *head, double *factor) {
    MPFR_DECL_INIT(q, 24);
    bool exact = mpfr_set_q(q, head->q, MPFR_RNDN) == 0;
    *factor = mpfr_get_d(q, MPFR_RNDN);
    return exact && fabs(*factor) >= FLT_MIN && fabs(*factor) <= FLT_MAX &&
           (head->k == 0 || (head->k == 1 && mpfr_min_prec(q) == 1));
}

lb_outline lb_formula_outline(lb_evaluator *evaluator, mpfi_srcptr x) {
    LB_INTERVAL(open, mpfi_get_prec(x));
    LB_NUMBER(value);
    LB_JET(whole);
    work_out(evaluator, &value, x, open, 64, 1);
    if (value.kind != LB_FINITE || mpfi_nan_p(x))
        return (lb_outline){value.kind == LB_UNKNOWN ? LB_UNCLEAR : LB_LEVEL, .factor = NAN};
    lb_number_jet(&evaluator->frame, &whole, &value);
    int sign = lb_number_sign(&evaluator->frame, &value);
    if (lb_is_above(whole.c[0], FLT_MAX_EXP))
        return (lb_outline){LB_LEVEL, .factor = NAN};
    if (sign && lb_is_below(whole.c[0], HAIR))
        return (lb_outline){LB_LEVEL, 1, lb_upper_bound(whole.c[0], 0), sign * 0.0};
    lb_outline it = {value.head.k ? LB_LINE : LB_LEVEL, lb_jet_sign(&value.tail) * sign,
                     value.tail.length ? lb_upper_bound(value.tail.c[0], 0) : 0, 0};
    bool has_hair = value.tail.length && lb_is_below(value.tail.c[0], HAIR);
    return (has_hair || !value.tail.length) && has_exact_factor(&value.head, &it.factor)
               ? it
               : (lb_outline){.kind = LB_SMOOTH};
}

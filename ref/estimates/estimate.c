#include "ref/estimates/estimate.h"

#include "ref/exact/interval.h"

bool lb_tidy(lb_estimate *a) {
    if (lb_is_ordinary(*a) || lb_is_special(*a))
        return true;
    double middle = (a->tail.low + a->tail.high) / 2;
    lb_estimate sum = lb_sum_of_heads(*a, (lb_estimate){.head = middle});
    if (a->tail.low != a->tail.high)
        sum.tail = lb_plus(sum.tail, lb_plus(a->tail, lb_exactly(-middle)));
    *a = lb_is_ordinary(sum) ? sum : (lb_estimate){0, lb_value_of(*a)};
    return a->tail.low > -INFINITY || a->tail.high < INFINITY;
}

lb_estimate lb_estimate_from(mpq_srcptr head, mpfi_srcptr tail) {
    LB_INTERVAL(rest, mpfi_get_prec(tail));
    mpq_t part;
    mpq_init(part);
    if (head)
        mpq_set(part, head);
    mpfi_add_q(rest, tail, part);
    lb_estimate out = {.head = mpfi_get_d(rest)};
    bool in_range = lb_is_ordinary(out);
    if (in_range) {
        mpq_set_d(part, -out.head);
        if (head)
            mpq_add(part, part, head);
        mpfi_add_q(rest, tail, part);
    }
    mpq_clear(part);
    out = (lb_estimate){in_range ? out.head : 0, lb_outward(mpfr_get_d(&rest->left, MPFR_RNDD),
                                                            mpfr_get_d(&rest->right, MPFR_RNDU))};
    return lb_is_ordinary(out) ? out : (lb_estimate){0, lb_value_of(out)};
}

lb_estimate lb_estimate_number(const lb_number *number) {
    if (number->kind != LB_FINITE)
        return number->kind == LB_UNKNOWN ? LB_NO_ESTIMATE : (lb_estimate){.head = number->special};
    LB_INTERVAL(none, LB_FIRST_PRECISION);
    mpfi_set_ui(none, 0);
    return lb_estimate_from(number->head.q, number->tail.length ? number->tail.c[0] : none);
}

#include "ref/exact/explain.h"

#include <string.h>

#include "ref/exact/reference.h"

enum { DIGITS = 30, PRECISION = 2 * LB_FIRST_PRECISION };

static uint64_t neighbour(const lb_oracle *oracle, mpfr_ptr z, lb_mode mode) {
    lb_params params = oracle->params;
    params.mode = mode;
    params.sat = false;
    lb_mark mark;
    bool out_of_range;
    if (oracle->reference->rule && !oracle->reference->floors)
        return oracle->reference->rule(&params, z, &mark);
    return lb_round_bits(lb_part_of(params.to), z, mode, &out_of_range);
}

static void print_digits(lb_enclosure *z, lb_explanation *out) {
    mpfr_srcptr near = lb_near_end(z), far = lb_far_end(z);
    if (!lb_is_point(z) && mpfr_zero_p(near))
        mpfr_snprintf(out->digits, sizeof out->digits, "between 0 and %.2RYe", far);
    else if (!lb_is_point(z) && mpfr_inf_p(far))
        mpfr_snprintf(out->digits, sizeof out->digits, "finite, and beyond %.2RZe", near);
    else
        mpfr_snprintf(out->digits, sizeof out->digits, "%.*Rg", DIGITS, z->low);
}

/* Digits that spell a whole number must not pass for it, as those of tanh(100) would for 1. */
static void mark_near_whole(lb_enclosure *z, lb_explanation *out) {
    MPFR_DECL_INIT(shown, PRECISION);
    char *end;
    mpfr_strtofr(shown, out->digits, &end, 10, MPFR_RNDN);
    if (*end || lb_is_point(z) || strpbrk(out->digits, ".e"))
        return;
    if (mpfr_lessequal_p(z->high, shown) || mpfr_lessequal_p(shown, z->low))
        mpfr_snprintf(out->digits, sizeof out->digits, "just %s %.*Rg",
                      mpfr_lessequal_p(shown, z->low) ? "above" : "below", DIGITS, shown);
}

/* z has no neighbours to show if its enclosure holds a value of the type. */
static bool print_near_value(const lb_oracle *oracle, lb_enclosure *z, lb_explanation *out) {
    MPFR_DECL_INIT(value, 64);
    MPFR_DECL_INIT(width, 64);
    lb_set_extended(value, lb_part_of(oracle->params.to), neighbour(oracle, z->high, LB_FLOOR));
    if (!lb_surrounds(z, value))
        return false;
    mpfr_sub(width, z->high, z->low, MPFR_RNDU);
    mpfr_snprintf(out->digits, sizeof out->digits, "%.*Rg, to within %.0RUe", DIGITS, value, width);
    return true;
}

static void explain_part(const lb_oracle *oracle, lb_enclosure *z, lb_explanation *out) {
    const lb_type_info *type = lb_part_of(oracle->params.to);
    MPFR_DECL_INIT(below, 128);
    MPFR_DECL_INIT(above, 128);
    *out = (lb_explanation){.has_neighbours =
                                mpfr_number_p(lb_near_end(z)) && !oracle->answer.by_class};
    out->reduced = oracle->reduced;
    print_digits(z, out);
    mark_near_whole(z, out);
    out->has_neighbours = out->has_neighbours && !print_near_value(oracle, z, out);
    if (!out->has_neighbours)
        return;
    out->below = neighbour(oracle, z->low, LB_FLOOR);
    bool under_all = type->traits & LB_POSITIVE && mpfr_sgn(z->high) <= 0;
    out->above = under_all ? lb_with_sign(type, false, 1) : neighbour(oracle, z->high, LB_CEIL);
    lb_set_extended(below, type, out->below);
    lb_set_extended(above, type, out->above);
    bool unbounded = type->traits & LB_HAS_INFINITY;
    out->has_below = unbounded || (!lb_is_nan(type, out->below) && mpfr_lessequal_p(below, z->low));
    out->has_above =
        unbounded || (!lb_is_nan(type, out->above) && mpfr_lessequal_p(z->high, above));
    if (!out->has_below || !out->has_above)
        return;
    mpfr_add(below, below, above, MPFR_RNDN);
    mpfr_div_2ui(below, below, 1, MPFR_RNDN);
    out->tie = !oracle->reference->floors && out->below != out->above && lb_is_point(z) &&
               mpfr_equal_p(below, z->low);
}

bool lb_oracle_explain(lb_oracle *oracle, const lb_value *in, lb_explanation parts[2],
                       lb_error *error) {
    lb_answer answer;
    if (!lb_oracle_ask(oracle, in, &answer, error))
        return false;
    /* Enclosing again also brings back the number that a rule replaced with its result. */
    while (oracle->precision < PRECISION)
        if (!lb_oracle_refine(oracle, error))
            return false;
    for (int part = 0; part < lb_part_count(oracle->params.to); part++)
        explain_part(oracle, &oracle->z[part], &parts[part]);
    return true;
}

/* Raises the precision of an enclosure until the right result is certain, and so is z's binade, or
 * else no precision parts z from that result. */
#include "ref/exact/oracle.h"

#include <stdlib.h>

#include "ref/exact/limbs.h"
#include "ref/exact/reference.h"

bool lb_is_rule(const lb_reference *reference) {
    return !reference || reference->rule;
}

bool lb_is_smooth(const lb_reference *reference) {
    return reference->series;
}

static int input_count(const lb_oracle *oracle) {
    return oracle->reference ? oracle->reference->inputs : 1;
}

lb_oracle *lb_oracle_new(const lb_reference *reference, const lb_params *params) {
    lb_recycle_limbs();
    lb_oracle *oracle = calloc(1, sizeof *oracle);
    if (!oracle)
        return NULL;
    oracle->reference =
        reference && reference->open ? reference->open(reference, params) : reference;
    if (reference && !oracle->reference) {
        free(oracle);
        return NULL;
    }
    oracle->params = *params;
    oracle->precision = LB_FIRST_PRECISION;
    oracle->supposed = LB_SIDE_UNKNOWN;
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < input_count(oracle); i++)
            mpfr_init2(oracle->x[i][part], 64);
        mpfr_inits2(LB_FIRST_PRECISION, oracle->z[part].low, oracle->z[part].high, NULL);
    }
    return oracle;
}

void lb_oracle_free(lb_oracle *oracle) {
    if (!oracle)
        return;
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < input_count(oracle); i++)
            mpfr_clear(oracle->x[i][part]);
        mpfr_clears(oracle->z[part].low, oracle->z[part].high, NULL);
    }
    if (oracle->kept)
        oracle->reference->forget(oracle->kept);
    if (oracle->reference && oracle->reference->close)
        oracle->reference->close(oracle->reference);
    free(oracle);
}

uint64_t lb_oracle_calls(const lb_oracle *oracle) {
    return oracle->calls;
}

void lb_oracle_aim(lb_oracle *oracle, uint64_t position) {
    oracle->position = position;
}

static void set_precision(lb_oracle *oracle, mpfr_prec_t precision) {
    for (int part = 0; part < 2 && precision != oracle->precision; part++) {
        mpfr_set_prec(oracle->z[part].low, precision);
        mpfr_set_prec(oracle->z[part].high, precision);
    }
    oracle->precision = precision;
}

bool lb_oracle_undecided(const lb_oracle *oracle, lb_error *error) {
    int inputs = input_count(oracle);
    if (!inputs)
        return lb_fail(error, "the exact value at position %s cannot be decided",
                       lb_format_count(oracle->position).text);
    return lb_fail(error, "the exact value at input %s (%s) cannot be decided within %d bits",
                   lb_format_inputs(oracle->params.in, inputs, oracle->in).text,
                   lb_format_input_values(oracle->params.in, inputs, oracle->in).text,
                   LB_LAST_PRECISION);
}

void lb_oracle_suppose(lb_oracle *oracle, lb_side side) {
    oracle->supposed = side;
}

/* z is proved to be within 2^-LB_CLOSE of `want`, so one point stands for each side. */
static bool enclose_supposed(lb_oracle *oracle) {
    MPFR_DECL_INIT(want, 64);
    MPFR_DECL_INIT(hair, 2);
    lb_set_extended(want, &lb_types[oracle->params.to], oracle->answer.want.part[0]);
    mpfr_set_si_2exp(hair, mpfr_signbit(want) ? -oracle->supposed : oracle->supposed, -LB_CLOSE,
                     MPFR_RNDN);
    lb_enclose_truncated(&oracle->z[0], mpfr_add(oracle->z[0].low, want, hair, MPFR_RNDZ));
    oracle->rational = oracle->supposed == LB_EXACTLY;
    return true;
}

static bool enclose(lb_oracle *oracle, mpfr_prec_t precision, lb_error *error) {
    if (precision <= LB_LAST_PRECISION) {
        set_precision(oracle, precision);
        oracle->rational = oracle->reference->rational;
        if ((oracle->supposed == LB_SIDE_UNKNOWN ? oracle->reference->enclose
                                                 : enclose_supposed)(oracle))
            return true;
    }
    return lb_oracle_undecided(oracle, error);
}

bool lb_oracle_refine(lb_oracle *oracle, lb_error *error) {
    return enclose(oracle, 2 * oracle->precision, error);
}

/* Whether z is in the binade of the near end. The far end may be the next power of two. All that
 * is far below every type's range counts as one binade, and so does all that is far above. */
static bool in_one_binade(lb_enclosure *z) {
    mpfr_srcptr near = lb_near_end(z), far = lb_far_end(z);
    if (lb_is_point(z))
        return true;
    if (!mpfr_number_p(near) || mpfr_signbit(near) != mpfr_signbit(far))
        return false;
    if (mpfr_regular_p(far) && mpfr_get_exp(far) <= -LB_FAR)
        return true;
    if (mpfr_zero_p(near) || mpfr_get_exp(near) > LB_FAR)
        return !mpfr_zero_p(near);
    int sign = mpfr_sgn(near);
    return sign * mpfr_cmp_si_2exp(far, sign, mpfr_get_exp(near)) <= 0;
}

/* No figure and no class depends on the binade of a z that is all under the least size of a float,
 * past the value after its largest, or of a sign that it lacks. */
static bool is_outside(const lb_type_info *type, lb_enclosure *z) {
    MPFR_DECL_INIT(least, 64);
    MPFR_DECL_INIT(end, 64);
    lb_set_extended(least, type, lb_with_sign(type, false, 1));
    lb_split past = lb_split_of(type, type->infinity);
    mpfr_set_uj_2exp(end, past.significand, past.exponent, MPFR_RNDN);
    return mpfr_cmpabs(lb_far_end(z), least) < 0 || mpfr_cmpabs(lb_near_end(z), end) > 0 ||
           (type->traits & LB_POSITIVE && mpfr_sgn(z->high) < 0);
}

static uint64_t result_for(const lb_oracle *oracle, mpfr_ptr z, lb_mark *mark) {
    const lb_type_info *type = lb_part_of(oracle->params.to);
    bool out_of_range;
    if (oracle->reference->rule)
        return oracle->reference->rule(&oracle->params, z, mark);
    uint64_t bits = lb_round_bits(type, z, oracle->params.rounding, &out_of_range);
    *mark = out_of_range && !(type->traits & LB_HAS_INFINITY) ? LB_OUT_OF_RANGE : LB_PLAIN;
    return bits;
}

/* For an enclosure that holds 0. Rounding is monotonic, so all of it has one result if its ends do;
 * but a truth has another at 0 itself. A float's zeros count as one, once no precision is left to
 * find the sign. */
static bool decide_at_zero(lb_oracle *oracle, lb_enclosure *z) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    lb_answer *answer = &oracle->answer;
    MPFR_DECL_INIT(zero, 2);
    mpfr_set_zero(zero, 1);
    answer->want.part[0] = result_for(oracle, zero, &answer->mark);
    answer->sideless = !oracle->reference->rule;
    lb_mark marks[2];
    return type->kind != LB_COMPLEX && oracle->precision == LB_LAST_PRECISION &&
           lb_is_zero(type, result_for(oracle, z->low, &marks[0])) &&
           lb_is_zero(type, result_for(oracle, z->high, &marks[1])) && marks[0] == answer->mark &&
           marks[1] == answer->mark;
}

/* For an enclosure of one sign and one result. Its side of that result gives the unit at a power of
 * two, and at a subnormal it says whether there is an underflow. */
static bool decide_binade(lb_oracle *oracle, lb_enclosure *z, bool seeks_side) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    uint64_t bits = oracle->answer.want.part[0];
    if (type->kind != LB_FLOAT)
        return in_one_binade(z);
    if (oracle->answer.mark == LB_OUT_OF_RANGE || is_outside(type, z))
        return true;
    MPFR_DECL_INIT(want, 64);
    MPFR_DECL_INIT(width, 64);
    lb_set_extended(want, type, bits);
    if (!lb_surrounds(z, want) || (in_one_binade(z) && !lb_is_subnormal(type, bits)))
        return in_one_binade(z);
    oracle->answer.sideless = true;
    mpfr_sub(width, z->high, z->low, MPFR_RNDU);
    return seeks_side ? oracle->precision == LB_LAST_PRECISION
                      : mpfr_cmp_ld(width, lb_least_error(oracle->params.to) / 2) < 0;
}

static bool decide(lb_oracle *oracle, bool seeks_side) {
    lb_answer *answer = &oracle->answer;
    answer->sideless = false;
    for (int part = 0; part < lb_part_count(oracle->params.to); part++) {
        lb_enclosure *z = &oracle->z[part];
        if (lb_is_point(z)) {
            answer->want.part[part] = result_for(oracle, z->low, &answer->mark);
            continue;
        }
        if (mpfr_sgn(z->low) < 0 && mpfr_sgn(z->high) > 0)
            return decide_at_zero(oracle, z);
        LB_REAL(end, oracle->precision + 1);
        lb_set_inside(end, z, false);
        lb_mark other;
        answer->want.part[part] = result_for(oracle, end, &answer->mark);
        lb_set_inside(end, z, true);
        if (result_for(oracle, end, &other) != answer->want.part[part] || other != answer->mark ||
            !(oracle->reference->rule || decide_binade(oracle, z, seeks_side)))
            return false;
    }
    return true;
}

/* In a type with no infinity, or no zero, nothing can be measured against a z outside its range. */
static bool is_unheld(const lb_type_info *type, const lb_answer *answer, mpfr_srcptr z) {
    return (!(type->traits & LB_HAS_INFINITY) && answer->mark == LB_OUT_OF_RANGE) ||
           (type->traits & LB_POSITIVE && mpfr_cmp_ui_2exp(z, 1, type->emin) < 0);
}

static void classify(lb_oracle *oracle) {
    const lb_type_info *type = lb_part_of(oracle->params.to);
    lb_answer *answer = &oracle->answer;
    lb_split end = lb_split_of(type, type->infinity);
    answer->finite = true;
    for (int part = 0; part < lb_part_count(oracle->params.to) && type->kind == LB_FLOAT; part++) {
        mpfr_srcptr z = lb_near_end(&oracle->z[part]);
        bool held = mpfr_number_p(z) && !is_unheld(type, answer, z);
        long sign = mpfr_signbit(z) ? -1 : 1;
        answer->beyond[part] =
            !held || sign * mpfr_cmp_si_2exp(z, sign * (long)end.significand, end.exponent) >= 0;
        answer->finite &=
            held && !(answer->beyond[part] && lb_is_finite(type, answer->want.part[part]));
        answer->overflows |=
            mpfr_number_p(z) &&
            (answer->beyond[part] || lb_is_infinite(type, answer->want.part[part])) &&
            mpfr_cmpabs_ui(z, 1) > 0;
        answer->tiny[part] = mpfr_zero_p(z) || (mpfr_regular_p(z) && mpfr_get_exp(z) <= type->emin);
    }
}

void lb_oracle_assume(lb_oracle *oracle, lb_value want) {
    oracle->answer = (lb_answer){.want = want};
    oracle->assumed = true;
    set_precision(oracle, LB_FIRST_PRECISION);
    for (int part = 0; part < lb_part_count(oracle->params.to); part++) {
        lb_set_bits(oracle->z[part].low, lb_part_of(oracle->params.to), want.part[part]);
        lb_enclose_truncated(&oracle->z[part], 0);
    }
    classify(oracle);
}

static bool is_value(const lb_oracle *oracle) {
    MPFR_DECL_INIT(want, 64);
    lb_set_bits(want, lb_part_of(oracle->params.to), oracle->answer.want.part[0]);
    return mpfr_equal_p(want, oracle->z[0].low);
}

static bool ask(lb_oracle *oracle, const lb_value *in, bool seeks_side, lb_answer *answer,
                lb_error *error) {
    const lb_type *types = oracle->params.in;
    bool supposing = oracle->supposed != LB_SIDE_UNKNOWN;
    oracle->calls++;
    oracle->reduced = oracle->assumed = false;
    oracle->answer = supposing ? (lb_answer){.want = oracle->answer.want, .sideless = true}
                               : (lb_answer){.mark = LB_PLAIN};
    memcpy(oracle->in, in, (size_t)oracle->reference->inputs * sizeof *in);
    for (int i = 0; i < oracle->reference->inputs; i++)
        for (int part = 0; part < lb_part_count(types[i]); part++)
            lb_set_bits(oracle->x[i][part], lb_part_of(types[i]), in[i].part[part]);
    if (!enclose(oracle, LB_FIRST_PRECISION, error))
        return false;
    while (!supposing && !decide(oracle, seeks_side))
        if (!lb_oracle_refine(oracle, error))
            return false;
    lb_mark mark = oracle->answer.mark;
    if (oracle->reference->rule)
        lb_oracle_assume(oracle, oracle->answer.want);
    else
        classify(oracle);
    oracle->answer.exact = lb_is_point(&oracle->z[0]) && is_value(oracle);
    oracle->answer.mark = mark;
    *answer = oracle->answer;
    return true;
}

/* A result over rows is too costly to follow to the last precision. */
bool lb_oracle_ask(lb_oracle *oracle, const lb_value *in, lb_answer *answer, lb_error *error) {
    return ask(oracle, in, !oracle->params.signature, answer, error);
}

bool lb_oracle_glance(lb_oracle *oracle, const lb_value *in, lb_answer *answer, lb_error *error) {
    return ask(oracle, in, false, answer, error);
}

bool lb_oracle_estimate(lb_oracle *oracle, const lb_value *in, double *z, lb_error *error) {
    if (!lb_oracle_ask(oracle, in, &(lb_answer){0}, error))
        return false;
    LB_REAL(inside, oracle->precision + 1);
    lb_set_inside(inside, &oracle->z[0], false);
    *z = mpfr_get_d(inside, MPFR_RNDZ);
    *z = lb_double_of(lb_bits_of(*z) | (mpfr_regular_p(inside) && mpfr_cmp_d(inside, *z) != 0));
    return true;
}

bool lb_screen_serves(const lb_reference *reference, const lb_params *params, uint64_t count) {
    return reference && reference->screen &&
           (!reference->screen_serves || reference->screen_serves(params, count));
}

bool lb_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
               lb_error *error) {
    return oracle->reference->screen(oracle, in, count, truth, error);
}

bool lb_screen_serves_complex(const lb_reference *reference, const lb_params *params) {
    return reference && reference->screen_complex && params->in[0] == params->to &&
           params->in[1] == params->to && lb_types[params->to].size <= sizeof(uint64_t) &&
           params->rounding == LB_RINT;
}

bool lb_screen_complex(const lb_oracle *oracle, const lb_value *in, lb_complex_truth *truth) {
    return lb_screen_serves_complex(oracle->reference, &oracle->params) &&
           oracle->reference->screen_complex(&oracle->params, in, truth);
}

bool lb_screen_describes(const lb_oracle *oracle) {
    return oracle->reference->describe && lb_types[oracle->params.in[0]].size == sizeof(uint32_t);
}

bool lb_describe(lb_oracle *oracle, lb_piece *piece, lb_error *error) {
    piece->form = LB_NO_FORMULA;
    piece->offset = piece->radius = 0;
    return oracle->reference->describe(oracle, piece, error);
}

const char *lb_mpfr_version(void) {
    return mpfr_get_version();
}

const char *lb_mpfi_version(void) {
    return mpfi_get_version();
}

const char *lb_gmp_version(void) {
    return gmp_version;
}

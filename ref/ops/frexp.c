#include "ref/ops/frexp.h"

#include <math.h>

/* MPFR's exponent is that of frexp. */
static bool enclose_fraction(lb_oracle *oracle) {
    mpfr_ptr z = oracle->z[0].low;
    mpfr_set(z, oracle->x[0][0], MPFR_RNDZ);
    if (mpfr_regular_p(z))
        mpfr_set_exp(z, 0);
    lb_enclose_truncated(&oracle->z[0], 0);
    return true;
}

static bool enclose_exponent(lb_oracle *oracle) {
    mpfr_srcptr x = oracle->x[0][0];
    if (mpfr_number_p(x))
        mpfr_set_si(oracle->z[0].low, mpfr_zero_p(x) ? 0 : mpfr_get_exp(x), MPFR_RNDZ);
    else
        mpfr_set_nan(oracle->z[0].low);
    lb_enclose_truncated(&oracle->z[0], 0);
    return true;
}

static uint64_t as_integer(const lb_params *params, mpfr_ptr z, lb_mark *mark) {
    bool out_of_range;
    uint64_t bits = lb_round_bits(&lb_types[params->to], z, LB_RINT, &out_of_range);
    *mark = out_of_range ? LB_OUT_OF_RANGE : LB_PLAIN;
    return bits;
}

static bool is_regular(const lb_type_info *type, uint64_t bits) {
    return lb_is_finite(type, bits) && !lb_is_zero(type, bits);
}

static int length_of(lb_split split) {
    return 64 - __builtin_clzll(split.significand);
}

static bool screen_fraction(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                            lb_error *error) {
    (void)error;
    const lb_type_info *type = &lb_types[oracle->params.to];
    int digits = type->fraction_bits + 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = lb_load_bits(in[0], type->size, i);
        truth->offset[i] = lb_is_finite(type, bits) ? 0 : NAN;
        truth->radius[i] = 0;
        if (is_regular(type, bits)) {
            lb_split split = lb_split_magnitude(type, bits);
            split = (lb_split){split.significand << (digits - length_of(split)), -digits};
            bits = lb_signed_like(type, lb_join_magnitude(type, split), bits);
        }
        lb_store_bits(truth->want, type->size, i, lb_is_nan(type, bits) ? type->nan : bits);
    }
    memset(truth->mark, LB_PLAIN, count);
    return true;
}

static bool screen_exponent(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                            lb_error *error) {
    (void)error;
    const lb_type_info *type = &lb_types[oracle->params.in[0]];
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = lb_load_bits(in[0], type->size, i);
        lb_split split = lb_split_magnitude(type, bits);
        int exponent = is_regular(type, bits) ? split.exponent + length_of(split) : 0;
        lb_store_bits(truth->want, sizeof(int32_t), i, (uint32_t)exponent);
        truth->mark[i] = lb_is_finite(type, bits) ? LB_PLAIN : LB_OUT_OF_RANGE;
    }
    return true;
}

const lb_reference lb_ref_frexp_fraction = {
    .inputs = 1, .enclose = enclose_fraction, .rational = true, .screen = screen_fraction};
const lb_reference lb_ref_frexp_exponent = {
    .inputs = 1, .enclose = enclose_exponent, .rule = as_integer, .screen = screen_exponent};

#include "ref/ops/cast.h"

#include "ref/screens/cast_piece.h"
#include "ref/screens/cast_screen.h"

static bool enclose(lb_oracle *oracle) {
    lb_enclosure *z = &oracle->z[0];
    lb_enclose_truncated(z, mpfr_set(z->low, oracle->x[0][0], MPFR_RNDZ));
    return true;
}

static uint64_t cast(const lb_params *params, mpfr_ptr x, lb_mark *mark) {
    const lb_type_info *to = &lb_types[params->to];
    bool out_of_range;
    uint64_t bits = lb_round_bits(to, x, params->mode, &out_of_range);
    bool saturates = lb_saturates(params);
    *mark = out_of_range && !saturates ? LB_OUT_OF_RANGE : LB_PLAIN;
    if (!saturates)
        return bits;
    return lb_is_nan(to, bits)        ? 0
           : lb_is_infinite(to, bits) ? lb_signed_like(to, to->largest, bits)
                                      : bits;
}

static uint64_t round_integral(const lb_params *params, mpfr_ptr x, lb_mark *mark) {
    MPFR_DECL_INIT(whole, 64);
    bool out_of_range;
    *mark = LB_PLAIN;
    lb_round_whole(whole, x, params->mode);
    return lb_round_bits(&lb_types[params->to], whole, LB_RINT, &out_of_range);
}

const lb_reference lb_ref_cast = {.inputs = 1,
                                  .enclose = enclose,
                                  .rule = cast,
                                  .screen_serves = lb_cast_serves,
                                  .screen = lb_cast_screen,
                                  .describe = lb_describe_cast};

const lb_reference lb_ref_round = {.inputs = 1,
                                   .enclose = enclose,
                                   .rule = round_integral,
                                   .screen_serves = lb_cast_serves,
                                   .screen = lb_round_screen,
                                   .describe = lb_describe_rounding};
